/* Wraparound for the vector kernels, which take every edge for a wall. */
#pragma once

#include "server/engine/step/step.h"

/* After such a kernel has written rows `top` up to `bottom`, steps again, by the scalar rules, the
 * cells among them whose fate a join may change, and corrects `gains`. */
void sp_step_joins(const sp_step *step, int top, int bottom, int *gains);
