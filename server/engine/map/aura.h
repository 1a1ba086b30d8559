/* What the ground does to the particles that stand on it. The numbers are the protocol's. */
#pragma once

#include <stdbool.h>

typedef enum {
    SP_AURA_NONE,
    SP_AURA_SLOW,
    SP_AURA_HASTE,
    SP_AURA_HEAL,
    SP_AURA_HURT,
    SP_AURA_STUN,
    SP_AURA_KINDS,
} sp_aura;

static inline bool sp_aura_harms(sp_aura aura) {
    return aura == SP_AURA_SLOW || aura == SP_AURA_HURT || aura == SP_AURA_STUN;
}
