/* A set of teams. It is a value, and all zero is the empty set. */
#pragma once

#include "common/base/limits.h"
#include "common/base/numbers.h"

#include <stdbool.h>

/* It can hold any number from 0 to SP_MAX_TEAMS. */
enum { SP_TEAM_SET_WORDS = SP_MAX_TEAMS / 64 + 1 };

typedef struct {
    uint64_t words[SP_TEAM_SET_WORDS]; /* team N is bit N % 64 of word N / 64 */
} sp_team_set;

#define SP_NO_TEAMS ((sp_team_set){{0}})

static inline bool sp_team_set_has(sp_team_set set, int team) {
    return set.words[(unsigned)team / 64] >> (unsigned)team % 64 & 1;
}

static inline void sp_team_set_add(sp_team_set *set, int team) {
    set->words[(unsigned)team / 64] |= UINT64_C(1) << (unsigned)team % 64;
}

static inline void sp_team_set_remove(sp_team_set *set, int team) {
    set->words[(unsigned)team / 64] &= ~(UINT64_C(1) << (unsigned)team % 64);
}

static inline sp_team_set sp_team_set_of(int team) {
    sp_team_set set = SP_NO_TEAMS;
    sp_team_set_add(&set, team);
    return set;
}

/* The teams from 0 to `count` - 1. */
static inline sp_team_set sp_team_set_all(int count) {
    sp_team_set set;
    for (int i = 0; i < SP_TEAM_SET_WORDS; i++, count -= 64)
        set.words[i] = count >= 64 ? UINT64_MAX : (UINT64_C(1) << sp_max(count, 0)) - 1;
    return set;
}

static inline sp_team_set sp_team_set_union(sp_team_set a, sp_team_set b) {
    for (int i = 0; i < SP_TEAM_SET_WORDS; i++)
        a.words[i] |= b.words[i];
    return a;
}

static inline sp_team_set sp_team_set_intersection(sp_team_set a, sp_team_set b) {
    for (int i = 0; i < SP_TEAM_SET_WORDS; i++)
        a.words[i] &= b.words[i];
    return a;
}

/* Those of `a` that are not in `b`. */
static inline sp_team_set sp_team_set_difference(sp_team_set a, sp_team_set b) {
    for (int i = 0; i < SP_TEAM_SET_WORDS; i++)
        a.words[i] &= ~b.words[i];
    return a;
}

static inline bool sp_team_set_any(sp_team_set set) {
    uint64_t any = 0;
    for (int i = 0; i < SP_TEAM_SET_WORDS; i++)
        any |= set.words[i];
    return any;
}

static inline bool sp_team_set_equal(sp_team_set a, sp_team_set b) {
    return !sp_team_set_any(sp_team_set_difference(a, b)) &&
           !sp_team_set_any(sp_team_set_difference(b, a));
}

static inline int sp_team_set_count(sp_team_set set) {
    int count = 0;
    for (int i = 0; i < SP_TEAM_SET_WORDS; i++)
        count += __builtin_popcountll(set.words[i]);
    return count;
}

/* The lowest team that is `from` or above, or -1 if there is none. */
static inline int sp_team_set_next(sp_team_set set, int from) {
    uint64_t ahead = UINT64_MAX << (unsigned)from % 64;
    for (int i = from / 64; i < SP_TEAM_SET_WORDS; i++, ahead = UINT64_MAX)
        if (set.words[i] & ahead) return i * 64 + sp_lowest_bit(set.words[i] & ahead);
    return -1;
}

/* Declares `team`, and runs the next statement for each in rising order. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define SP_EACH_TEAM(team, set) \
    for (int team = sp_team_set_next(set, 0); team >= 0; team = sp_team_set_next(set, team + 1))
/* NOLINTEND(bugprone-macro-parentheses) */
