/* A run, second by second, for the plots. Its size is bounded: when it is full, neighbouring points
 * are folded into one. Folding adds up the counts, and keeps the worst of the percentiles. */
#pragma once

#include "client/load/stats/stats.h"

typedef enum {
    /* Counts. */
    SP_COLUMN_FRAMES,
    SP_COLUMN_SKIPPED,
    SP_COLUMN_DETAIL_1,
    SP_COLUMN_DETAIL_2,
    SP_COLUMN_DETAIL_4,
    SP_COLUMN_DETAIL_8,
    SP_COLUMN_BYTES,
    SP_COLUMN_TICKS,
    SP_COLUMN_PLAY,
    SP_COLUMN_DISCONNECTS,
    SP_COLUMN_GENERATOR_CPU,
    SP_COLUMN_SERVER_CPU,
    /* Levels: those of generators add up, but those of seconds do not. */
    SP_COLUMN_CLIENTS,
    SP_COLUMN_SERVER_MEMORY,
    /* Percentiles, in microseconds; 0 where there was no sample. */
    SP_COLUMN_LATENCY_P50,
    SP_COLUMN_LATENCY_P99,
    SP_COLUMN_LATENCY_MAX,
    SP_COLUMN_GAP_P50,
    SP_COLUMN_GAP_P99,
    SP_COLUMN_GAP_MAX,
    SP_COLUMN_PLAYER_LAG,
    SP_COLUMN_SPECTATOR_LAG,
    SP_COLUMNS,
} sp_column;

extern const char *const SP_COLUMN_NAMES[SP_COLUMNS];

enum { SP_CHRONICLE_POINTS = 512 };

typedef struct {
    int64_t values[SP_COLUMNS];
} sp_moment;

/* Starts zeroed. */
typedef struct {
    int64_t seconds;
    sp_moment points[SP_CHRONICLE_POINTS];
} sp_chronicle;

/* The columns that a second's tally can fill. */
sp_moment sp_moment_of(const sp_tally *second);

/* How many seconds make a point, and how many points there are. */
int64_t sp_chronicle_step(const sp_chronicle *chronicle);
int sp_chronicle_count(const sp_chronicle *chronicle);

void sp_chronicle_append(sp_chronicle *chronicle, const sp_moment *second);

/* Lets the last point show the percentiles of the part of a second that came after it. */
void sp_chronicle_amend(sp_chronicle *chronicle, sp_moment rest);

/* Adds another generator's, which began `offset` seconds later. */
void sp_chronicle_add(sp_chronicle *to, const sp_chronicle *from, int64_t offset);
