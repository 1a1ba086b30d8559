#include "client/scene/palette.h"

#include "common/base/limits.h"

static const uint32_t TEAMS[SP_MAX_TEAMS] = {
    0xff5a3c, 0x3d9bff, 0xffe14a, 0x1fd1a0, 0xf2f2ff, 0xe06fc0, 0xff9f1c, 0x7a5cff,
    0x9be84a, 0x5ae0ff, 0xd8305f, 0xb98a5a, 0x2f9e44, 0xffb3c7, 0x2f62e0, 0xc6b3ff,
    0xb8b020, 0x13949c, 0xff7ae8, 0xffd2a0, 0xa33bd6, 0xb5ffd0, 0xc2561a, 0x8fa8c8,
    0x40ff70, 0xff8c8c, 0x7d8f3a, 0xa8d8ff, 0xff2fa0, 0xe8ffa0, 0x9c6b8f, 0x7fbfa8};

sp_colour sp_team_colour(int team) {
    uint32_t code = TEAMS[team % SP_MAX_TEAMS];
    return (sp_colour){(uint8_t)(code >> 16), (uint8_t)(code >> 8), (uint8_t)code};
}

uint32_t sp_team_rgb(int team) {
    return TEAMS[(unsigned)team % SP_MAX_TEAMS];
}
