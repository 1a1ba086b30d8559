#include "server/room/phase.h"

#include "server/room/room_state.h"

void sp_phase_enter(sp_room *room, spate_Phase phase, sp_time ends) {
    room->phase = phase;
    room->phase_ends = ends;
    /* A host must not be able to put off a start by changing the settings. */
    if (phase != spate_PHASE_LOBBY) room->idle_from = sp_room_now(room);
    if (phase == spate_PHASE_PLAYING) {
        room->match.play_began = true;
        room->match.pause.teams = SP_NO_TEAMS;
    }
    if (room->live) sp_live_pause(room->live, phase != spate_PHASE_PLAYING);
    sp_room_publish_state(room);
}

void sp_phase_set_end(sp_room *room, sp_time ends) {
    if (ends != room->phase_ends) sp_room_state_changed(room);
    room->phase_ends = ends;
}

void sp_phase_count_down(sp_room *room) {
    bool ready = sp_live_state_of(room->live) == SP_LIVE_READY;
    sp_phase_enter(room, spate_PHASE_COUNTDOWN,
                   ready ? sp_room_now(room) + SP_COUNTDOWN_TIME : SP_NEVER);
}

void sp_phase_take_back_ready(sp_room *room) {
    for (int team = 0; team < room->settings.teams; team++)
        room->seats[team].ready = false;
    sp_room_state_changed(room);
}

void sp_phase_reopen_lobby(sp_room *room) {
    sp_phase_take_back_ready(room);
    sp_phase_enter(room, spate_PHASE_LOBBY, room->phase_ends);
}
