/* The line that tells how a run is going: redrawn on a terminal, and else a line now and then. */
#pragma once

#include "client/load/stats/time_series.h"

#include <stdio.h>

typedef struct {
    FILE *out; /* NULL says nothing */
    bool drawn;
    int64_t next_line;
} sp_progress;

/* `second` counts from 1. */
void sp_progress_show(sp_progress *progress, const char *stage, int64_t second,
                      const sp_sample *sample, int failed);

/* Makes way for other output. */
void sp_progress_clear(sp_progress *progress);
