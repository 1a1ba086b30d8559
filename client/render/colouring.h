/* Shares the SP_COLOURS colours out among more teams than that, so that neighbours differ.
 *
 * A team starts with the same colour on every screen. When two that look alike come near each
 * other, the smaller changes, but never one that is played here. With sides, each side has a few
 * shades of one hue, and its palest is kept for those who play here. */
#pragma once

#include "client/render/census.h"
#include "client/render/palette.h"
#include "common/base/team_set.h"

enum { SP_SIDE_COLOURS = 8 };

typedef struct {
    uint8_t colours[SP_MAX_TEAMS]; /* by team, a place in `rgb` */
    uint32_t rgb[SP_COLOURS];
    /* ---------- */
    int sides, choices;
    uint8_t likeness[SP_COLOURS][SP_COLOURS]; /* 0 for two that nobody would confuse */
    float rest[SP_MAX_TEAMS];                 /* seconds until it may change again */
} sp_colouring;

/* `sides` is 0 for none; a team's side is its number modulo that. With `colour_blind`, only the
 * colours that everybody can tell apart are used. */
void sp_colouring_start(sp_colouring *colouring, int sides, bool colour_blind);

/* `own` has the teams that are played here. Returns whether any team's colour has changed. */
bool sp_colouring_update(sp_colouring *colouring, const sp_census *census, sp_team_set own,
                         float seconds);

/* The colour that stands for a whole side, and its name. */
uint32_t sp_side_rgb(int side);
const char *sp_side_name(int side);
