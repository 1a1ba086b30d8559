/* What a finished run's numbers mean: whether the generator kept up, whose fault a stall was, and
 * what was not measured at all. */
#pragma once

#include "client/load/plan.h"
#include "client/load/report/report.h"

/* Adds notes to the report, and marks it overloaded or incomplete if it is. */
void sp_diagnosis_note(sp_report *report, const sp_plan *plan);
