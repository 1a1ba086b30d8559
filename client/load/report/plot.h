/* A line plot, as inline SVG in a figure. report_html.css gives it its look. */
#pragma once

#include "client/load/stats/time_series.h"

#include <stdio.h>

enum { SP_PLOT_LINES = 4, SP_PLOT_MARKS = 12 };

typedef struct {
    const char *name;
    double values[SP_TIME_SERIES_POINTS]; /* NAN leaves a gap */
} sp_plot_line;

/* Its texts go into the page as they are, so none may come from a user. */
typedef struct {
    const char *title, *unit;
    int count;                        /* of the points in each line */
    double first_x, x_step, width;    /* where they stand, on an axis from 0 to `width` */
    double shaded_from, shaded_until; /* on that axis */
    int mark_count, line_count;
    struct {
        double x;
        char text[24];
    } marks[SP_PLOT_MARKS];
    sp_plot_line lines[SP_PLOT_LINES];
} sp_plot;

/* Lines with nothing above 0 are left out, and so is a plot with no other. */
void sp_plot_write(const sp_plot *plot, FILE *out);
