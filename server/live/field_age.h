/* Measures for how many ticks one team's field has been out of date. */
#pragma once

#include "server/engine/field/quadtree.h"

enum { SP_REMEMBERED_GOALS = 64 };

/* The goals asked for since that of the field in use, oldest first. Starts zeroed. */
typedef struct {
    int count;
    struct {
        sp_leaf_id goal;
        uint32_t tick;
    } asked[SP_REMEMBERED_GOALS];
} sp_field_age;

void sp_field_age_ask(sp_field_age *age, sp_leaf_id goal, uint32_t tick);
void sp_field_age_take(sp_field_age *age, sp_leaf_id goal);

static inline uint32_t sp_field_age_ticks(const sp_field_age *age, uint32_t tick) {
    return age->count ? tick - age->asked[0].tick : 0;
}
