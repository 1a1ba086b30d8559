#include "tests/support/disk.h"

#include "common/text/text.h"
#include "server/replay/credits.h"
#include "server/replay/replay_player.h"
#include "server/replay/writer.h"
#include "tests/support/test.h"

#include <sys/stat.h>

typedef struct {
    disk *drive;
    sp_replay_label label;
    sp_writer writer;
    char names[SP_MAX_TEAMS][SP_NAME_BYTES];
    char file_name[32]; /* once it has one */
    uint32_t tick;
    int references;
    bool hidden, begun, stopped;
} take;

static sp_recording *record(sp_recorder *recorder, const sp_recording_request *request) {
    const char *room = request->room;
    const char *map = request->map;
    bool hidden = request->hidden;
    take *made = calloc(1, sizeof *made);
    require(made);
    made->drive = (disk *)recorder;
    made->drive->in_use++;
    made->references = 2;
    made->hidden = hidden;
    SP_TEXT_SET(made->label.room, room);
    SP_TEXT_SET(made->label.map, map);
    return (sp_recording *)made;
}

static void remark(take *self, sp_replay_event said) {
    said.tick = self->tick;
    if (self->begun && !self->stopped) sp_writer_event(&self->writer, &said);
}

static void name_team(sp_recording *recording, int team, const char *name) {
    take *self = (take *)recording;
    SP_TEXT_SET(self->names[team], name);
    remark(self,
           (sp_replay_event){.kind = SP_REPLAY_EVENT_NAME, .team = team, .name = name, .text = ""});
}

static void chat(sp_recording *recording, int team, const char *name, const char *text) {
    remark(
        (take *)recording,
        (sp_replay_event){.kind = SP_REPLAY_EVENT_CHAT, .team = team, .name = name, .text = text});
}

static void tick(void *recording, const sp_match *match) {
    take *self = recording;
    self->stopped |= self->drive->full;
    self->tick = match->world->tick;
    if (self->stopped) return;
    if (self->begun) {
        sp_writer_follow(&self->writer, match->world);
        return;
    }
    require(sp_writer_create(&self->writer, match->world, &self->label));
    self->begun = true;
    for (int team = 0; team < match->world->teams; team++)
        remark(self, (sp_replay_event){SP_REPLAY_EVENT_NAME, 0, team, self->names[team], ""});
}

static const char *name_file(take *self) {
    disk *drive = self->drive;
    if (!self->file_name[0])
        snprintf(self->file_name, sizeof self->file_name, "%s%d.spate",
                 self->hidden ? "private-" : "",
                 self->hidden ? ++drive->private_count : ++drive->count);
    return self->file_name;
}

static void finish(sp_recording *recording, spate_Result *result) {
    take *self = (take *)recording;
    sp_replay_result verdict = {.ending = result->ending};
    for (int i = 0; i < result->winners_count; i++)
        sp_team_set_add(&verdict.winners, (int)result->winners[i]);
    SP_TEXT_SET(result->recording, self->begun ? name_file(self) : "");
    if (!self->begun || self->stopped) return;
    sp_replay_credits credits = sp_replay_credits_of(result);
    sp_writer_credits(&self->writer, &credits);
    sp_writer_finish(&self->writer, verdict);
}

static void release_match(void *recording) {
    take *self = recording;
    if (--self->references) return;
    self->drive->in_use--;
    sp_writer_destroy(&self->writer);
    free(self);
}

static void release(sp_recording *recording) {
    take *self = (take *)recording;
    disk *drive = self->drive;
    spate_RecordingList *listed = &drive->listed;
    if (self->begun && !self->hidden) {
        listed->recordings_count += listed->recordings_count < SP_COUNT(listed->recordings);
        memmove(listed->recordings + 1, listed->recordings,
                (listed->recordings_count - 1) * sizeof *listed->recordings);
        char *name = listed->recordings[0].name;
        sp_text_copy(name, sizeof listed->recordings[0].name, name_file(self));
        listed->total = listed->recordings_count;
        write_scratch(&drive->folder, name, self->writer.output.bytes, self->writer.output.size);
    }
    release_match(self);
}

static const char *failure(const sp_recording *recording) {
    return ((const take *)recording)->stopped ? "the disk is full." : NULL;
}

static void list(sp_recorder *recorder, uint32_t skip, spate_RecordingList *page) {
    if (!skip) *page = ((disk *)recorder)->listed;
}

static bool find(sp_recorder *recorder, const char *name, char path[SP_PATH_BYTES]) {
    disk *drive = (disk *)recorder;
    for (int i = 0; i < drive->listed.recordings_count; i++) {
        if (strcmp(drive->listed.recordings[i].name, name) != 0) continue;
        sp_text_copy(path, SP_PATH_BYTES, scratch_path(&drive->folder, name));
        return true;
    }
    return false;
}

static sp_recording_stamp stamp(sp_recorder *recorder, const char *name) {
    char path[SP_PATH_BYTES];
    struct stat status;
    if (!find(recorder, name, path) || stat(path, &status) != 0) return (sp_recording_stamp){0};
    return (sp_recording_stamp){status.st_size,
                                status.st_ctim.tv_sec * SP_SECOND + status.st_ctim.tv_nsec};
}

sp_recorder_ops open_disk(disk *drive) {
    scratch_path(&drive->folder, "");
    return (sp_recorder_ops){.recorder = (sp_recorder *)drive,
                             .record = record,
                             .list = list,
                             .find = find,
                             .stamp = stamp,
                             .tick = tick,
                             .release_match = release_match,
                             .name = name_team,
                             .chat = chat,
                             .finish = finish,
                             .release = release,
                             .failure = failure};
}

int close_disk(disk *drive) {
    assert_int_equal(drive->in_use, 0);
    int complete = 0;
    for (int i = 0; i < drive->listed.recordings_count; i++) {
        sp_error error;
        sp_replay *replay =
            sp_replay_load(scratch_path(&drive->folder, drive->listed.recordings[i].name), &error);
        sp_replay_player *player =
            replay ? sp_replay_player_create(replay, INT32_MAX, &error) : NULL;
        if (!player) fail_msg("%s", error.text);
        require(player);
        if (!sp_replay_player_verify(player))
            fail_msg("%s", sp_replay_player_failure(player)->text);
        complete += replay->complete;
        sp_replay_player_destroy(player);
        sp_replay_release(replay);
    }
    remove_scratch(&drive->folder);
    return complete;
}
