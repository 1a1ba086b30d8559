/* The line plots of a report's page, as inline SVG. report_html.css gives them their look. */
#pragma once

#include "client/load/report/report.h"

#include <stdio.h>

void sp_charts_over_time(const sp_report *report, FILE *out);
void sp_charts_of_percentiles(const sp_report *report, FILE *out);
