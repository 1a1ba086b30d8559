#pragma once
#include "client/render/text/hud.h"
