/* All that the load tester counts and measures, each declared once with its name in the JSON.
 * A tally belongs to one thread. */
#pragma once

#include "client/load/stats/histogram.h"
#include "common/base/numbers.h"
#include "proto/spate.pb.h"

typedef enum {
    SP_TALLY_PLAYERS,
    SP_TALLY_SPECTATORS,
    SP_TALLY_ROOMS,
    SP_TALLY_CONNECTED,
    SP_TALLY_FAILED,
    SP_TALLY_DECODING,
    SP_TALLY_SLOW,
    SP_TALLY_STALLING,
    SP_TALLY_CHURNING,
    SP_TALLY_SEATLESS,
    SP_TALLY_STARVED,
    SP_TALLY_RETURNS,
    SP_TALLY_ANSWERED,
    SP_TALLY_UNANSWERED,
    SP_TALLY_CUT_SHORT,
    SP_TALLY_FRAMES,
    SP_TALLY_DECODED,
    SP_TALLY_SKIPPED,
    SP_TALLY_SKIPPED_IMPAIRED,
    SP_TALLY_DETAIL_1,
    SP_TALLY_DETAIL_2,
    SP_TALLY_DETAIL_4,
    SP_TALLY_DETAIL_8,
    SP_TALLY_BYTES,
    SP_TALLY_TICKS,          /* this and the next three are summed over the clients */
    SP_TALLY_MILLITICKS_DUE, /* at the room's rule */
    SP_TALLY_PLAY_MICROSECONDS,
    SP_TALLY_ONLINE_MICROSECONDS,
    SP_TALLY_GENERATOR_CPU_MICROSECONDS,
    SP_TALLY_SERVER_CPU_MICROSECONDS,
    SP_TALLY_COUNTERS,
} sp_counter;

typedef enum {
    SP_INPUT_LATENCY,
    SP_FRAME_GAP,
    SP_JOIN_TIME,
    SP_CLIENT_BYTES,
    SP_CLIENT_SKIPS,
    SP_PLAYER_LAG,
    SP_SPECTATOR_LAG,
    SP_MEASURES,
} sp_measure;

/* Why a connection ended: a `spate_Reason` from the server, or one of these. */
enum {
    SP_ENDED_UNREACHABLE = spate_REASON_SHUTTING_DOWN + 1,
    SP_ENDED_LOST,
    SP_ENDED_CONFUSED,
    SP_ENDED_JOIN_TIMEOUT,
    SP_ENDED_SYSTEM_LIMIT,
    SP_ENDED_CHURN,
    SP_ENDINGS,
};

typedef struct {
    const char *name, *title, *unit;
    int scale; /* values in the histogram to one unit */
} sp_measure_info;

extern const char *const SP_COUNTER_NAMES[SP_TALLY_COUNTERS];
extern const char *const SP_DISCONNECT_NAMES[SP_ENDINGS];
extern const sp_measure_info SP_MEASURE_INFO[SP_MEASURES];

/* Starts zeroed. It is a quarter of a megabyte, so keep it off the stack. */
typedef struct {
    int64_t counts[SP_TALLY_COUNTERS];
    int64_t disconnects[SP_ENDINGS];
    char first_words[SP_ENDINGS][200]; /* what the first of each was told */
    sp_histogram measures[SP_MEASURES];
} sp_tally;

void sp_tally_add(sp_tally *to, const sp_tally *from);

/* Where a thread writes down what happens. All of it goes in `recent`, for the plots; what happens
 * from `from` and before `until` also goes in `measured`, as does all that happens at SP_ALWAYS. */
typedef struct {
    sp_time from, until;
    sp_tally measured, recent;
} sp_books;

#define SP_ALWAYS INT64_MIN

static inline bool sp_books_cover(const sp_books *books, sp_time when) {
    return when == SP_ALWAYS || (when >= books->from && when < books->until);
}

static inline void sp_books_count(sp_books *books, sp_counter counter, int64_t amount,
                                  sp_time when) {
    books->recent.counts[counter] += amount;
    if (sp_books_cover(books, when)) books->measured.counts[counter] += amount;
}

/* A duration is given in nanoseconds. */
void sp_books_time(sp_books *books, sp_measure measure, sp_time duration, int64_t times,
                   sp_time when);
void sp_books_disconnect(sp_books *books, int ending, const char *words);
