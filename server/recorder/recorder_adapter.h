#pragma once
#include "server/recorder/recorder.h"
