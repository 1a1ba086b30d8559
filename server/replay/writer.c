#include "server/replay/writer.h"

#include "server/engine/world/checkpoint.h"
#include "server/replay/container.h"
#include "server/replay/credits.h"
#include "server/replay/origin.h"
#include "server/replay/setup.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void summarise(sp_tick_summary *summary, const sp_world *world) {
    summary->tick = world->tick;
    summary->hash = sp_world_hash(world);
    memcpy(summary->armies, world->armies, (size_t)world->teams * sizeof *world->armies);
}

void sp_recorded_tick_of(sp_recorded_tick *recorded, const sp_world *world) {
    sp_tick_input_of(&recorded->input, world);
    summarise(&recorded->summary, world);
    for (int team = 0; team < world->teams; team++)
        recorded->scores[team] = sp_score(world, team);
}

static size_t summary_size(int teams) {
    return offsetof(sp_tick_summary, armies) + (size_t)teams * sizeof(int);
}

size_t sp_recorded_tick_size(int teams) {
    return sp_tick_input_size(teams) + summary_size(teams) + (size_t)teams * sizeof(uint32_t);
}

void sp_recorded_tick_pack(const sp_recorded_tick *recorded, int teams, uint8_t *bytes) {
    bytes = mempcpy(bytes, &recorded->input, sp_tick_input_size(teams));
    bytes = mempcpy(bytes, &recorded->summary, summary_size(teams));
    memcpy(bytes, recorded->scores, (size_t)teams * sizeof(uint32_t));
}

void sp_recorded_tick_unpack(sp_recorded_tick *recorded, int teams, const uint8_t *bytes) {
    memcpy(&recorded->input, bytes, sp_tick_input_size(teams));
    bytes += sp_tick_input_size(teams);
    memcpy(&recorded->summary, bytes, summary_size(teams));
    memcpy(recorded->scores, bytes + summary_size(teams), (size_t)teams * sizeof(uint32_t));
}

sp_replay_result sp_replay_result_of(const sp_world *world) {
    static const spate_Ending ENDINGS[] = {[SP_PLAYING] = spate_ENDING_ABORT,
                                           [SP_WON] = spate_ENDING_WIN,
                                           [SP_WON_ON_TIME] = spate_ENDING_TIME,
                                           [SP_TIED] = spate_ENDING_TIE};
    return (sp_replay_result){ENDINGS[world->result.ending], world->result.winners};
}

/* A crowd's ticks are slow to play and its checkpoints are large. So they come as often as this
 * many bytes a second allow, and no more often than a quick seek needs. */
enum {
    CROWD_BYTES_A_SECOND = 78000,
    SEEK_PARTICLE_STEPS = 120000000,
    MAX_GAP = 2 * SP_CHECKPOINT_TICKS
};

static void plan_checkpoint(sp_writer *writer) {
    int paid_at =
        (int)((uint64_t)writer->size * (uint64_t)writer->tick_rate / CROWD_BYTES_A_SECOND);
    int last = (int)writer->last_checkpoint;
    writer->next_checkpoint = (uint32_t)sp_clamp(paid_at, last + writer->least_gap, last + MAX_GAP);
}

static void end_chunk(sp_writer *writer, uint8_t kind) {
    writer->output.failed |= writer->body.failed || writer->run.failed;
    size_t size = SP_CHUNK_HEAD_BYTES + writer->body.size + SP_CHECKSUM_BYTES;
    writer->full |= writer->size + size > writer->max_size;
    if (!writer->full) {
        sp_chunk_write(&writer->output, &writer->chain, kind,
                       (sp_bytes){writer->body.bytes, writer->body.size});
        writer->size += size;
    }
    writer->body.size = 0;
    plan_checkpoint(writer);
}

static bool start_at(sp_writer *writer, const sp_world *world, size_t size, uint64_t chain) {
    *writer = (sp_writer){.size = size,
                          .chain = chain,
                          .last_checkpoint = world->tick,
                          .max_size = SP_MAX_REPLAY_BYTES,
                          .state_size = sp_checkpoint_size(world),
                          .map_size = {world->board.width, world->board.height},
                          .tick_rate = world->setup.rules.tick_rate,
                          .least_gap = sp_clamp(SEEK_PARTICLE_STEPS / world->particles,
                                                SP_CHECKPOINT_TICKS / 3, SP_CHECKPOINT_TICKS),
                          .teams = world->teams,
                          .crowd = sp_setup_is_crowd(&world->setup, world->teams),
                          .arena = world->setup.arena.on,
                          .scored = world->setup.rules.respawn,
                          .run_limit = sp_min(world->setup.rules.tick_rate, SP_MAX_RUN_TICKS)};
    summarise(&writer->summary, world);
    writer->state = malloc(writer->state_size);
    return writer->state;
}

bool sp_writer_resume(sp_writer *writer, const sp_world *world) {
    bool started = start_at(writer, world, writer->size, writer->chain);
    plan_checkpoint(writer);
    return started;
}

bool sp_writer_create(sp_writer *writer, const sp_world *world, const sp_replay_label *label) {
    assert(world->tick == 0);
    if (!start_at(writer, world, SP_PREAMBLE_BYTES, 0)) return false;
    sp_preamble_write(&writer->output, &writer->chain, writer->crowd ? SP_CONTAINER_VERSION : 1,
                      world->setup.rules_version);
    sp_setup_write(&writer->body, label, &world->setup);
    end_chunk(writer, SP_CHUNK_SETUP);
    sp_origin_write(&writer->body, label->origin);
    end_chunk(writer, SP_CHUNK_ORIGIN);
    sp_checkpoint_save(world, writer->state);
    sp_writer_checkpoint(writer);
    return !writer->output.failed;
}

void sp_writer_destroy(sp_writer *writer) {
    sp_byte_buffer_destroy(&writer->output);
    sp_byte_buffer_destroy(&writer->body);
    sp_byte_buffer_destroy(&writer->run);
    free(writer->state);
    writer->state = NULL;
}

void sp_writer_flush(sp_writer *writer) {
    if (!writer->run_ticks) return;
    sp_tick_summary_write(&writer->body, &writer->summary, writer->teams);
    sp_put_number(&writer->body, (uint64_t)writer->run_ticks);
    if (writer->crowd) {
        sp_put_number(&writer->body, writer->run.size);
        sp_put_packed(&writer->body, writer->run.bytes, writer->run.size);
    } else {
        sp_put_bytes(&writer->body, writer->run.bytes, writer->run.size);
    }
    if (writer->scored) sp_scores_write(&writer->body, writer->scores, writer->teams);
    end_chunk(writer, SP_CHUNK_TICKS);
    writer->run.size = 0;
    writer->run_ticks = 0;
    memset(&writer->last, 0, sp_tick_input_size(writer->teams));
}

/* A run ends where an army does, so that the timeline has that very tick. In a crowd that is too
 * often. */
void sp_writer_tick(sp_writer *writer, const sp_recorded_tick *recorded) {
    assert(recorded->summary.tick == writer->summary.tick + 1);
    bool eliminated = false;
    for (int team = 0; !writer->crowd && team < writer->teams; team++)
        eliminated |= writer->summary.armies[team] && !recorded->summary.armies[team];
    sp_tick_write(&writer->run, &writer->last, &recorded->input, (uint16_t)recorded->summary.hash,
                  writer->teams, writer->arena);
    memcpy(&writer->last, &recorded->input, sp_tick_input_size(writer->teams));
    memcpy(&writer->summary, &recorded->summary, summary_size(writer->teams));
    memcpy(writer->scores, recorded->scores, (size_t)writer->teams * sizeof *writer->scores);
    if (++writer->run_ticks == writer->run_limit || eliminated) sp_writer_flush(writer);
}

void sp_writer_checkpoint(sp_writer *writer) {
    sp_writer_flush(writer);
    sp_tick_summary_write(&writer->body, &writer->summary, writer->teams);
    if (writer->crowd)
        sp_crowd_state_write(&writer->body, writer->state, writer->state_size, writer->map_size);
    else
        sp_state_write(&writer->body, writer->state, writer->state_size,
                       (size_t)writer->map_size.x * writer->map_size.y);
    writer->last_checkpoint = writer->summary.tick;
    end_chunk(writer, SP_CHUNK_CHECKPOINT);
}

void sp_writer_follow(sp_writer *writer, const sp_world *world) {
    sp_recorded_tick recorded;
    sp_recorded_tick_of(&recorded, world);
    sp_writer_tick(writer, &recorded);
    if (!sp_checkpoint_due(writer, world->tick)) return;
    sp_checkpoint_save(world, writer->state);
    sp_writer_checkpoint(writer);
}

void sp_writer_event(sp_writer *writer, const sp_replay_event *event) {
    bool chat = event->kind == SP_REPLAY_EVENT_CHAT;
    sp_put_number(&writer->body, event->tick);
    sp_put_signed(&writer->body, event->team);
    sp_put_text(&writer->body, event->name, SP_LABEL_BYTES);
    if (chat) sp_put_text(&writer->body, event->text, SP_CHAT_BYTES);
    end_chunk(writer, chat ? SP_CHUNK_CHAT : SP_CHUNK_NAME);
}

void sp_writer_file_name(sp_writer *writer, const char *name) {
    sp_put_text(&writer->body, name, SP_LABEL_BYTES);
    end_chunk(writer, SP_CHUNK_FILE_NAME);
}

void sp_writer_credits(sp_writer *writer, const sp_replay_credits *credits) {
    if (writer->crowd || credits->count != writer->teams) return;
    sp_writer_flush(writer);
    sp_replay_credits_write(&writer->body, credits);
    end_chunk(writer, SP_CHUNK_CREDITS);
}

void sp_writer_finish(sp_writer *writer, sp_replay_result result) {
    sp_writer_flush(writer);
    sp_put_number(&writer->body, result.ending);
    sp_put_teams(&writer->body, result.winners, writer->teams);
    end_chunk(writer, SP_CHUNK_RESULT);
}
