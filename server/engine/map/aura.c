#include "server/engine/map/aura.h"

const char *const SP_AURA_NAMES[SP_AURA_KINDS + 1] = {"none", "slow", "haste",
                                                      "heal", "hurt", "stun"};
