/* The table of rules. To add a rule, add a member to `sp_rules` and a row here. Flags, config
 * files, maps, the protocol's messages and replays all follow from the row.
 *
 * `default` is for new matches, and may change. `frozen` is what a replay that does not name the
 * rule means. It never changes, so for a new rule it is the value that leaves the game as it was.
 * A range may widen but never narrow, since replays hold values from all of it.
 *
 * A CHOICE is typed as a word, and is its index everywhere else. In place of `min`, `max` and the
 * unit it has the default's word, the last index, the words and what they name. */
#pragma once

/* clang-format off */
/*       name               member            default  frozen  min    max       unit, help */
#define SP_RULE_TABLE(RULE, CHOICE) \
    RULE("particles",        particles,        0,      0,      0,     12000000, "N", \
         "particles of all teams together, shared equally; 0 fills a fifth of the floor") \
    RULE("attack",           attack,           12,     12,     1,     255,      "N", \
         "health that a frontal hit takes, of 255") \
    RULE("glancing-attack",  glancing_attack,  2,      2,      0,     255,      "N", \
         "health that a glancing hit takes") \
    RULE("healing",          healing,          3,      3,      0,     255,      "N", \
         "health that a particle regains in a tick when a friend pushes on it") \
    RULE("converted-health", converted_health, 64,     64,     1,     255,      "N", \
         "health of a particle that has just changed sides") \
    RULE("advantage",        advantage,        12,     12,     -1000, 1000,     "PERCENT", \
         "how fast the leader's attack grows, each minute, at an overwhelming lead; below 0 it " \
         "favours the loser") \
    RULE("cursor-speed",     cursor_speed,     360,    360,    10,    10000,    "N", \
         "cells that a cursor moves in a second") \
    RULE("tick-rate",        tick_rate,        60,     60,     10,    240,      "N", \
         "ticks a second; a particle moves at most one cell a tick") \
    RULE("time-limit",       time_limit,       300,    300,    1,     86400,    "SECONDS", \
         "when the largest army or the best score wins, if more than one side is left") \
    RULE("pace",             pace,             0,      0,      0,     100,      "PERCENT", \
         "a particle's chance to act in a tick; 0 means 100, or 70 where haste or a trait " \
         "can raise it") \
    RULE("powers",           powers,           0,      0,      0,     1,        "0|1", \
         "whether teams may throw projectiles that slow, haste, heal, hurt or stun, and use " \
         "rage, shield, sprint and escape") \
    RULE("power-cooldown",   power_cooldown,   10,     10,     1,     600,      "SECONDS", \
         "between one team's uses of a power") \
    RULE("power-radius",     power_radius,     22,     22,     2,     256,      "CELLS", \
         "of the disc that a projectile leaves") \
    RULE("power-time",       power_time,       4,      4,      1,     600,      "SECONDS", \
         "for which that disc lasts; powers on a team's own army last a part of it") \
    RULE("respawn",          respawn,          0,      0,      0,     600,      "SECONDS", \
         "until a beaten team comes back, and then score decides the match; 0 means never") \
    CHOICE("wrap",           wrap,             0,      0,      "none", 3, SP_AXES_NAMES, "AXES", \
         "which edges are joined to the opposite ones; x is left and right") \
    CHOICE("wrap-mirror",    wrap_mirror,      0,      0,      "none", 3, SP_AXES_NAMES, "AXES", \
         "which of those joins are mirrored")
/* clang-format on */
