/* Which plots a report's page has, and what goes in them. */
#pragma once

#include "client/load/report/report.h"

#include <stdio.h>

void sp_charts_over_time(const sp_report *report, FILE *out);
void sp_charts_of_percentiles(const sp_report *report, FILE *out);
