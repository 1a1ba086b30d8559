/* One number for how good a set of starts is. */
#pragma once

#include <stdint.h>

/* The way to a rival, less a toll for unevenness in that and in the floor that is nearest to each
 * team. Without the first, starts that huddle evenly would do. `strictness` multiplies the toll. */
int64_t sp_start_merit(const int *floors, const int *to_rivals, int teams, int strictness);
