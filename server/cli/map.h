#pragma once

#include "server/maps/map_effects.h"
