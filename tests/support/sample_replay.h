/* Matches recorded for tests, with the truth about each beside its file. These abort if they fail.
 */
#pragma once

#include "server/engine/match/lockstep.h"
#include "server/replay/replay_player.h"
#include "server/replay/writer.h"
#include "tests/support/maps.h"

enum { MAX_SAMPLE_TICKS = 4000 };

typedef struct {
    sp_byte_buffer file;
    uint32_t ticks;
    sp_replay_result result;
    sp_tick_summary summaries[MAX_SAMPLE_TICKS + 1];
} sample_replay;

/* Gives a map one of everything that a map can have. Its layout stays good. */
void adorn_map(sp_map *map);

/* Plays a tick in which each team, at random, chases another, throws, or waits. */
void play_at_random(sp_lockstep *game, uint64_t *chance);

/* Records such ticks, up to `ticks`. The teams are Ada, Bo and so on; at tick 10 a spectator says
 * hello, and at 20 Ada becomes Zoë. `tamper` may be NULL, or may change what is written. */
sample_replay *make_sample_replay(const sp_setup *setup, uint32_t ticks,
                                  void (*tamper)(sp_recorded_tick *recorded));
void free_sample_replay(sample_replay *made);

/* Plays and records a new world from `open_any_match`, for up to `ticks`. */
sp_byte_buffer record_any_match(sp_world *world, int ticks);

/* Opens a copy of the bytes. */
sp_replay *open_copy(const uint8_t *bytes, size_t size, sp_error *error);
sp_replay *open_sample_replay(const sample_replay *made);
sp_replay_player *make_player(sp_replay *replay);

/* Requires that the file is whole and verifies. The caller releases it. */
sp_replay *load_verified(const char *path);

/* Copies a file with sound checksums, after `edit` has seen each chunk and returned its kind. */
typedef uint8_t chunk_editor(void *context, uint8_t kind, sp_byte_buffer *body);
sp_byte_buffer forge(const sp_byte_buffer *file, chunk_editor *edit, void *context);
