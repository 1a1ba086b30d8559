/* What the ground does to the particles that stand on it. The numbers are the protocol's. */
#pragma once

typedef enum {
    SP_AURA_NONE,
    SP_AURA_SLOW,
    SP_AURA_HASTE,
    SP_AURA_HEAL,
    SP_AURA_HURT,
    SP_AURA_STUN,
    SP_AURA_KINDS,
} sp_aura;
