#include "server/replay/writer.h"

#include "server/engine/world/checkpoint.h"
#include "server/replay/container.h"
#include "server/replay/credits.h"
#include "server/replay/origin.h"
#include "server/replay/setup.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

sp_recorded_tick sp_recorded_tick_of(const sp_world *world) {
    sp_recorded_tick recorded = {sp_tick_input_of(world),
                                 {.tick = world->tick, .hash = sp_world_hash(world)}};
    memcpy(recorded.summary.armies, world->armies, sizeof recorded.summary.armies);
    for (int team = 0; team < world->teams; team++)
        recorded.scores[team] = sp_score(world, team);
    return recorded;
}

sp_replay_result sp_replay_result_of(const sp_world *world) {
    static const spate_Ending ENDINGS[] = {[SP_PLAYING] = spate_ENDING_ABORT,
                                           [SP_WON] = spate_ENDING_WIN,
                                           [SP_WON_ON_TIME] = spate_ENDING_TIME,
                                           [SP_TIED] = spate_ENDING_TIE};
    return (sp_replay_result){ENDINGS[world->result.ending], world->result.winners};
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
}

bool sp_writer_create(sp_writer *writer, const sp_world *world, const sp_replay_label *label) {
    assert(world->tick == 0);
    *writer = (sp_writer){.size = SP_PREAMBLE_BYTES,
                          .max_size = SP_MAX_REPLAY_BYTES,
                          .state_size = sp_checkpoint_size(world),
                          .cells = (size_t)world->board.width * world->board.height,
                          .teams = world->teams,
                          .scored = world->setup.rules.respawn,
                          .run_limit = sp_min(world->setup.rules.tick_rate, SP_MAX_RUN_TICKS),
                          .summary = sp_recorded_tick_of(world).summary};
    writer->state = malloc(writer->state_size);
    if (!writer->state) return false;
    sp_preamble_write(&writer->output, &writer->chain, world->setup.rules_version);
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
    sp_put_bytes(&writer->body, writer->run.bytes, writer->run.size);
    if (writer->scored) sp_scores_write(&writer->body, writer->scores, writer->teams);
    end_chunk(writer, SP_CHUNK_TICKS);
    writer->run.size = 0;
    writer->run_ticks = 0;
    writer->last = (sp_tick_input){0};
}

/* A run ends where an army does, so that the timeline has that very tick. */
void sp_writer_tick(sp_writer *writer, const sp_recorded_tick *recorded) {
    assert(recorded->summary.tick == writer->summary.tick + 1);
    bool eliminated = false;
    for (int team = 0; team < writer->teams; team++)
        eliminated |= writer->summary.armies[team] && !recorded->summary.armies[team];
    sp_tick_write(&writer->run, &writer->last, &recorded->input, (uint16_t)recorded->summary.hash,
                  writer->teams);
    writer->last = recorded->input;
    writer->summary = recorded->summary;
    memcpy(writer->scores, recorded->scores, sizeof writer->scores);
    if (++writer->run_ticks == writer->run_limit || eliminated) sp_writer_flush(writer);
}

void sp_writer_checkpoint(sp_writer *writer) {
    sp_writer_flush(writer);
    sp_tick_summary_write(&writer->body, &writer->summary, writer->teams);
    sp_state_write(&writer->body, writer->state, writer->state_size, writer->cells);
    end_chunk(writer, SP_CHUNK_CHECKPOINT);
}

void sp_writer_follow(sp_writer *writer, const sp_world *world) {
    sp_recorded_tick recorded = sp_recorded_tick_of(world);
    sp_writer_tick(writer, &recorded);
    if (!sp_checkpoint_due(world->tick)) return;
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
    if (credits->count != writer->teams) return;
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
