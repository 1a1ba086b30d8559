/* Turns a match into the bytes of a .spate file. It only appends, and its output so far is always a
 * replay that plays. A writer belongs to one thread at a time. */
#pragma once

#include "server/replay/replay.h"
#include "server/replay/ticks.h"

/* But for a crowd, a seek plays at most this many ticks, and checkpoints are most of a file. On the
 * standard workload this leaves each a like margin: see docs/performance.md. */
enum { SP_CHECKPOINT_TICKS = 300 };

#define SP_WRITER_FULL_TEXT "the file has reached the limit of 1 GiB"

/* All that a file needs of one tick. */
typedef struct {
    sp_tick_input input;
    sp_tick_summary summary;
    uint32_t scores[SP_MAX_TEAMS];
} sp_recorded_tick;

/* Of the tick just played. It fills in only the match's own teams. Allocates nothing. */
void sp_recorded_tick_of(sp_recorded_tick *recorded, const sp_world *world);

/* The same without the room for other teams, for a queue. */
size_t sp_recorded_tick_size(int teams);
void sp_recorded_tick_pack(const sp_recorded_tick *recorded, int teams, uint8_t *bytes);
void sp_recorded_tick_unpack(sp_recorded_tick *recorded, int teams, const uint8_t *bytes);

typedef struct {
    /* Whole chunks. The caller takes them, and sets the size to 0. If this has `failed`, memory
     * ran out and the file can go no further. */
    sp_byte_buffer output;
    /* All that has been given out, and the most that readers take. From the first chunk that would
     * pass that, the writer is `full` and gives out no more. */
    size_t size, max_size;
    bool full;
    uint8_t *state; /* room for one `sp_checkpoint_save` */
    size_t state_size;
    sp_point map_size;
    int teams, run_limit;
    bool crowd, arena;
    int tick_rate, least_gap; /* between a crowd's checkpoints */
    uint32_t last_checkpoint;
    atomic_uint next_checkpoint; /* a crowd's */
    uint64_t chain;
    sp_tick_summary summary;  /* after the newest tick */
    sp_byte_buffer body, run; /* `run` has the ticks that are not yet in a chunk */
    int run_ticks;
    sp_tick_input last; /* of those */
    bool scored;        /* runs end with `scores` */
    uint32_t scores[SP_MAX_TEAMS];
} sp_writer;

/* `world` is at tick 0. Returns false when memory runs out; destroy the writer even then. */
bool sp_writer_create(sp_writer *writer, const sp_world *world, const sp_replay_label *label);
/* The same for a writer from `sp_resume_writer`, with `world` at the file's last tick. */
bool sp_writer_resume(sp_writer *writer, const sp_world *world);
void sp_writer_destroy(sp_writer *writer);

/* Every tick, in order. They come out in runs of a second or less. */
void sp_writer_tick(sp_writer *writer, const sp_recorded_tick *recorded);

/* Any thread may ask. */
static inline bool sp_checkpoint_due(const sp_writer *writer, uint32_t tick) {
    return writer->crowd ? tick >= writer->next_checkpoint : tick % SP_CHECKPOINT_TICKS == 0;
}

/* Writes `state`, which must be that after the newest tick. Leaving one out only slows seeks. */
void sp_writer_checkpoint(sp_writer *writer);

/* Both of those, for a caller that has the world to hand after each tick. */
void sp_writer_follow(sp_writer *writer, const sp_world *world);

/* In order of tick. */
void sp_writer_event(sp_writer *writer, const sp_replay_event *event);

/* Ends the run early, so that every tick so far is in `output`. */
void sp_writer_flush(sp_writer *writer);

/* The name that the server gave the file. */
void sp_writer_file_name(sp_writer *writer, const char *name);

/* Just before the last chunk. It writes nothing for a crowd, or unless they are of the match's
 * teams. */
void sp_writer_credits(sp_writer *writer, const sp_replay_credits *credits);

/* The last chunk. */
void sp_writer_finish(sp_writer *writer, sp_replay_result result);

/* How a world has ended. If it has not, that is ENDING_ABORT. */
sp_replay_result sp_replay_result_of(const sp_world *world);
