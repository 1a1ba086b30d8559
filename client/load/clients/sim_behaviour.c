#include "client/load/clients/sim_behaviour.h"

#include <math.h>
#include <string.h>

static bool is_between_matches(const spate_Room *room) {
    return room->phase == spate_PHASE_LOBBY || room->phase == spate_PHASE_RESULT;
}

void sp_sim_behaviour_start_match(sp_link *link) {
    const spate_Room *room = &link->room;
    if (!is_between_matches(room)) return;
    if (room->host == link->joined.member)
        sp_link_send(link, &(spate_ClientMessage){.which_kind = spate_ClientMessage_start_tag});
    else if (link->team >= 0 && !room->seats[link->team].ready)
        sp_link_send(link, &(spate_ClientMessage){.which_kind = spate_ClientMessage_ready_tag,
                                                  .kind.ready = {true}});
}

void sp_sim_behaviour_seek_seat(sp_link *link, uint32_t random) {
    const spate_Room *room = &link->room;
    for (uint32_t i = 0; i < room->seats_count; i++) {
        uint32_t team = (random + i) % room->seats_count;
        bool beaten = room->phase == spate_PHASE_PLAYING && !link->frame.teams[team].army &&
                      !link->frame.teams[team].respawn;
        if (room->seats[team].member || beaten) continue;
        sp_link_send(link, &(spate_ClientMessage){.which_kind = spate_ClientMessage_take_seat_tag,
                                                  .kind.take_seat = {team}});
        return;
    }
}

static const spate_Team *next_enemy(const sp_link *link) {
    const spate_Frame *frame = &link->frame;
    for (int step = 1; step < frame->teams_count; step++) {
        const spate_Team *other = &frame->teams[(link->team + step) % frame->teams_count];
        if (other->army) return other;
    }
    return &frame->teams[link->team];
}

/* It needs no picture, since an army lies round its cursor. Armies that only chase each other jam
 * in the middle and stand still, which costs a server far less than real play. So each player
 * sweeps the map on a curve of its own, at its particles' speed, leaning to the next enemy. The
 * curves differ from room to room, or a server could reuse far more fields than it can for people.
 */
void sp_sim_behaviour_steer(sp_link *link, int room, uint32_t sequence, int rate) {
    const spate_Team *enemy = next_enemy(link);
    double width = link->view.map_width;
    double height = link->view.map_height;
    double angle = (link->team % 2 ? 110.0 : -110.0) * sequence / rate / (width + 1);
    double x = width / 2 * (1 + sin(angle + 2.4 * link->team));
    double y = height / 2 * (1 + cos(1.3 * angle + 2.4 * link->team + room));
    spate_Input input = {sequence, (int32_t)(0.8 * x + 0.2 * enemy->cursor_x),
                         (int32_t)(0.8 * y + 0.2 * enemy->cursor_y)};
    sp_link_send_input(link, input);
}

int sp_sim_behaviour_tick_rate(const spate_Room *room) {
    for (int i = 0; i < room->rules_count; i++)
        if (strcmp(room->rules[i].name, "tick-rate") == 0)
            return sp_clamp(room->rules[i].value, 1, 1000);
    return 60;
}
