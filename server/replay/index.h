/* Where the runs of ticks and the checkpoints are in an open replay's bytes. */
#pragma once

#include "server/replay/replay.h"
#include "server/replay/ticks.h"

/* A chunk that starts with the summary at `tick`. */
typedef struct {
    uint32_t tick;
    sp_bytes body;
    sp_bytes scores; /* the end of a run's body, for `sp_scores_read`; empty without `respawn` */
} sp_index_entry;

/* Entries in rising order of tick. */
typedef struct {
    sp_byte_buffer buffer;
    int count;
} sp_index_entries;

struct sp_replay_index {
    atomic_int references;
    uint8_t *file;
    sp_index_entries runs, checkpoints; /* there is always a checkpoint at tick 0 */
    sp_byte_buffer events;
};

static inline const sp_index_entry *sp_index_entry_at(const sp_index_entries *entries, int i) {
    return (const sp_index_entry *)(const void *)entries->buffer.bytes + i;
}

/* How many of the entries are at `tick` or before. */
int sp_index_entries_until(const sp_index_entries *entries, uint32_t tick);

sp_tick_summary sp_index_entry_summary(const sp_index_entry *entry, int teams);
