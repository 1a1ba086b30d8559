#include "server/live/field_age.h"

#include <string.h>

/* When it is full, the newest goal takes the place of the one before. */
void sp_field_age_ask(sp_field_age *age, sp_leaf_id goal, uint32_t tick) {
    age->count += age->count < SP_REMEMBERED_GOALS;
    age->asked[age->count - 1].goal = goal;
    age->asked[age->count - 1].tick = tick;
}

void sp_field_age_take(sp_field_age *age, sp_leaf_id goal) {
    int met = age->count;
    while (met && age->asked[met - 1].goal != goal)
        met--;
    if (!met && age->count == SP_REMEMBERED_GOALS)
        met = age->count - 1; /* one of those forgotten */
    age->count -= met;
    memmove(age->asked, age->asked + met, (size_t)age->count * sizeof age->asked[0]);
}
