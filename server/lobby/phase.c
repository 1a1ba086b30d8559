#include "server/lobby/phase.h"

#include "server/lobby/room_state.h"

void sp_phase_enter(sp_room *room, spate_Phase phase, sp_time ends) {
    room->phase = phase;
    room->phase_ends = ends;
    room->idle_from = room->lobby->now;
    if (phase == spate_PHASE_PLAYING) {
        room->play_began = true;
        room->pause.teams = 0;
    }
    if (room->live) sp_live_pause(room->live, phase != spate_PHASE_PLAYING);
    sp_room_state_announce(room);
}

void sp_phase_count_down(sp_room *room) {
    bool ready = sp_live_state_of(room->live) == SP_LIVE_READY;
    sp_phase_enter(room, spate_PHASE_COUNTDOWN,
                   ready ? room->lobby->now + SP_COUNTDOWN_TIME : SP_NEVER);
}
