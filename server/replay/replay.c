#include "server/replay/replay.h"

#include "common/os/file.h"
#include "common/os/path.h"
#include "common/text/text.h"
#include "server/replay/container.h"
#include "server/replay/credits.h"
#include "server/replay/index.h"
#include "server/replay/origin.h"
#include "server/replay/setup.h"

#include <stdlib.h>
#include <string.h>

int sp_index_entries_until(const sp_index_entries *entries, uint32_t tick) {
    int low = 0;
    for (int high = entries->count; low < high;) {
        int middle = low + (high - low) / 2;
        if (sp_index_entry_at(entries, middle)->tick <= tick)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

sp_tick_summary sp_index_entry_summary(const sp_index_entry *entry, int teams) {
    return sp_tick_summary_read(&(sp_byte_reader){.rest = entry->body}, teams);
}

static bool add_entry(sp_replay *replay, sp_index_entries *entries, const sp_tick_summary *summary,
                      sp_bytes body, sp_bytes scores) {
    sp_put_bytes(&entries->buffer, &(sp_index_entry){summary->tick, body, scores},
                 sizeof(sp_index_entry));
    if (entries->buffer.failed) return false;
    entries->count++;
    replay->ticks = summary->tick;
    replay->state_hash = summary->hash;
    memcpy(replay->armies, summary->armies, sizeof replay->armies);
    for (int team = 0; !replay->setup.rules.respawn && team < replay->teams; team++)
        replay->scores[team] = (uint32_t)replay->armies[team];
    return true;
}

/* A crowd's ticks are packed, so only a player finds what is wrong with them. */
static void pass_over_ticks(sp_byte_reader *reader, const sp_replay *replay, int count) {
    if (sp_replay_is_crowd(replay)) {
        sp_take_number(reader, sp_max_run_bytes(replay->teams));
        sp_take_packed(reader);
        return;
    }
    sp_tick_input input = {0};
    for (int i = 0; i < count; i++)
        sp_tick_read(reader, &input, replay->teams, false);
}

static bool read_run(sp_replay *replay, sp_bytes body) {
    const sp_rules *rules = &replay->setup.rules;
    sp_byte_reader reader = {.rest = body};
    sp_tick_summary summary = sp_tick_summary_read(&reader, replay->teams);
    int count = sp_take_int(&reader, SP_MAX_RUN_TICKS);
    pass_over_ticks(&reader, replay, count);
    sp_bytes score_bytes = rules->respawn ? reader.rest : (sp_bytes){0};
    uint32_t scores[SP_MAX_TEAMS] = {0};
    if (rules->respawn) sp_scores_read(&reader, scores, replay->teams);
    bool valid = !reader.failed && count && summary.tick == replay->ticks + count &&
                 summary.tick <= (uint32_t)(rules->time_limit * rules->tick_rate) &&
                 add_entry(replay, &replay->index->runs, &summary, body, score_bytes);
    if (valid && rules->respawn) memcpy(replay->scores, scores, sizeof scores);
    return valid;
}

static bool read_checkpoint(sp_replay *replay, sp_bytes body) {
    sp_index_entries *checkpoints = &replay->index->checkpoints;
    sp_byte_reader reader = {.rest = body};
    sp_tick_summary summary = sp_tick_summary_read(&reader, replay->teams);
    bool follows = !checkpoints->count ||
                   (summary.tick > sp_index_entry_at(checkpoints, checkpoints->count - 1)->tick &&
                    summary.hash == replay->state_hash);
    return !reader.failed && follows && summary.tick == replay->ticks &&
           add_entry(replay, checkpoints, &summary, body, (sp_bytes){0});
}

static bool read_event(sp_replay *replay, sp_bytes body, bool chat) {
    sp_byte_reader reader = {.rest = body};
    sp_replay_event event = {.kind = chat ? SP_REPLAY_EVENT_CHAT : SP_REPLAY_EVENT_NAME};
    event.tick = (uint32_t)sp_take_int(&reader, INT32_MAX);
    int64_t team = sp_take_signed(&reader);
    event.team = (int)team;
    event.name = sp_take_text(&reader, SP_LABEL_BYTES);
    event.text = chat ? sp_take_text(&reader, SP_CHAT_BYTES) : "";
    if (reader.failed || team < (chat ? -1 : 0) || team >= replay->teams) return false;
    if (replay->event_count && event.tick < replay->events[replay->event_count - 1].tick)
        return false;
    sp_byte_buffer *events = &replay->index->events;
    sp_put_bytes(events, &event, sizeof event);
    replay->events = (sp_replay_event *)(void *)events->bytes;
    replay->event_count += !events->failed;
    return !events->failed;
}

static bool read_result(sp_replay *replay, sp_bytes body) {
    sp_byte_reader reader = {.rest = body};
    sp_replay_result result = {.ending = sp_take_int(&reader, _spate_Ending_MAX)};
    result.winners = sp_take_teams(&reader, replay->teams);
    if (reader.failed || result.ending == spate_ENDING_UNKNOWN) return false;
    replay->result = result;
    return true;
}

static bool read_file_name(sp_replay *replay, sp_bytes body) {
    sp_byte_reader reader = {.rest = body};
    SP_TEXT_SET(replay->given_name, sp_take_text(&reader, SP_LABEL_BYTES));
    return !reader.failed;
}

static bool read_chunk(sp_replay *replay, sp_chunk chunk) {
    bool begun = replay->index->checkpoints.count;
    switch (chunk.kind) {
    case SP_CHUNK_CHECKPOINT: return read_checkpoint(replay, chunk.body);
    case SP_CHUNK_TICKS: return begun && read_run(replay, chunk.body);
    case SP_CHUNK_RESULT: return begun && read_result(replay, chunk.body);
    case SP_CHUNK_NAME: return read_event(replay, chunk.body, false);
    case SP_CHUNK_CHAT: return read_event(replay, chunk.body, true);
    case SP_CHUNK_ORIGIN:
        replay->has_origin = true;
        return sp_origin_read(chunk.body, &replay->label.origin);
    case SP_CHUNK_FILE_NAME: return read_file_name(replay, chunk.body);
    case SP_CHUNK_CREDITS:
        return !sp_replay_is_crowd(replay) &&
               sp_replay_credits_read(chunk.body, replay->teams, &replay->credits);
    default: return chunk.kind >= 'a' && chunk.kind <= 'z';
    }
}

/* Says why the file goes no further than the chunk that starts at `start`. */
static void describe_flaw(sp_replay *replay, const uint8_t *start, sp_chunk chunk) {
    char where[96] = "before its match begins";
    if (replay->index->checkpoints.count)
        snprintf(where, sizeof where, "so it stops at tick %s", sp_grouped(replay->ticks).text);
    replay->cut_short = chunk.state == SP_CHUNK_CUT;
    size_t byte = replay->cut_short ? replay->size : (size_t)(start - replay->index->file);
    static const char *const CAUSES[] = {[SP_CHUNK_VALID] = "makes no sense in the chunk at",
                                         [SP_CHUNK_CUT] = "is cut short at",
                                         [SP_CHUNK_DAMAGED] = "is damaged in the chunk at"};
    sp_error_set(&replay->flaw, "the file %s byte %s, %s.", CAUSES[chunk.state],
                 sp_grouped((int64_t)byte).text, where);
}

static bool read_file(sp_replay *replay, sp_error *error) {
    sp_byte_reader file = {.rest = {replay->index->file, replay->size}};
    uint64_t chain;
    if (!sp_preamble_read(&file, &chain, replay, error)) return false;
    for (bool going = true; going && !replay->result.ending;) {
        const uint8_t *start = file.rest.data;
        sp_chunk chunk = sp_chunk_read(&file, &chain);
        going = chunk.state == SP_CHUNK_VALID;
        if (going && !replay->teams && chunk.kind == SP_CHUNK_SETUP) {
            if (!sp_setup_read(chunk.body, replay, error)) return false;
            continue;
        }
        going = going && replay->teams && read_chunk(replay, chunk);
        if (going)
            replay->valid_size = replay->size - file.rest.size;
        else
            describe_flaw(replay, start, chunk);
    }
    if (replay->result.ending && file.rest.size)
        sp_error_set(&replay->flaw, "the file has %s stray bytes after its result, at tick %s.",
                     sp_grouped((int64_t)file.rest.size).text, sp_grouped(replay->ticks).text);
    replay->complete = !replay->flaw.text[0];
    replay->checkpoint_count = replay->index->checkpoints.count;
    replay->event_count = sp_replay_first_event(replay, replay->ticks + 1);
    if (!replay->checkpoint_count) *error = replay->flaw;
    return replay->checkpoint_count;
}

sp_replay *sp_replay_open(uint8_t *bytes, size_t size, sp_error *error) {
    sp_replay *replay = calloc(1, sizeof *replay);
    sp_replay_index *index = calloc(1, sizeof *index);
    if (!replay || !index) {
        free(replay);
        free(index);
        free(bytes);
        return sp_out_of_memory(error);
    }
    atomic_init(&index->references, 1);
    index->file = bytes;
    replay->index = index;
    replay->size = size;
    if (read_file(replay, error)) return replay;
    sp_replay_release(replay);
    return NULL;
}

sp_replay *sp_replay_load(const char *path, sp_error *error) {
    size_t size;
    uint8_t *bytes = sp_file_read(path, SP_MAX_REPLAY_BYTES, &size, error);
    sp_replay *replay = bytes ? sp_replay_open(bytes, size, error) : NULL;
    if (!replay) {
        sp_error_locate(error, path);
        return NULL;
    }
    SP_TEXT_SET(replay->file_name, sp_path_name(path));
    sp_text_clean(replay->file_name, false);
    return replay;
}

sp_replay *sp_replay_retain(sp_replay *replay) {
    replay->index->references++;
    return replay;
}

void sp_replay_release(sp_replay *replay) {
    if (!replay || --replay->index->references > 0) return;
    sp_byte_buffer_destroy(&replay->index->runs.buffer);
    sp_byte_buffer_destroy(&replay->index->checkpoints.buffer);
    sp_byte_buffer_destroy(&replay->index->events);
    free(replay->index->file);
    free(replay->index);
    sp_map_destroy(&replay->map);
    free(replay);
}

int sp_replay_first_event(const sp_replay *replay, uint32_t tick) {
    int low = 0;
    for (int high = replay->event_count; low < high;) {
        int middle = low + (high - low) / 2;
        if (replay->events[middle].tick < tick)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const char *sp_replay_name(const sp_replay *replay, int team, uint32_t tick) {
    if (tick >= replay->ticks && replay->credits.count) return replay->credits.teams[team].name;
    int count =
        tick < replay->ticks ? sp_replay_first_event(replay, tick + 1) : replay->event_count;
    for (int i = count - 1; i >= 0; i--)
        if (replay->events[i].kind == SP_REPLAY_EVENT_NAME && replay->events[i].team == team)
            return replay->events[i].name;
    return "";
}
