#include "server/lobby/event_recorder.h"

static void start(const sp_recorder_ops *ops, const sp_room_event *event) {
    sp_recording_request request = {event->room, event->settings->map->name, event->hidden,
                                    event->payer ? event->payer->id : 0};
    sp_recording *recording = ops->record(ops->recorder, &request);
    if (recording) *event->tap = (sp_match_tap){ops->tick, ops->release_match, recording};
}

void sp_record_room_event(const sp_recorder_ops *ops, const sp_room_event *event) {
    if (event->kind == SP_ROOM_MATCH_STARTING && ops->recorder) start(ops, event);
    sp_recording *recording = event->tap->context;
    if (!recording) return;
    switch (event->kind) {
    case SP_ROOM_CHAT: ops->chat(recording, event->team, event->name, event->text); break;
    case SP_ROOM_TEAM_NAMED: ops->name(recording, event->team, event->name); break;
    case SP_ROOM_MATCH_UPDATED: event->tap->failure = ops->failure(recording); break;
    case SP_ROOM_MATCH_FINISHED: ops->finish(recording, event->result); break;
    case SP_ROOM_MATCH_RELEASED: ops->release(recording); break;
    default: break;
    }
}
