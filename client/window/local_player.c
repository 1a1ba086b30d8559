#include "client/window/local_player.h"

#include "common/text/text.h"

#define SEAT_TIME (120 * SP_SECOND)
#define REDIAL_TIME SP_SECOND
#define INPUT_GAP (8 * SP_MILLISECOND)
#define REPEAT_GAP (500 * SP_MILLISECOND)

void sp_local_player_leave(sp_local_player *player) {
    if (player->state == SP_LOCAL_PLAYER_DIALLED) {
        if (player->link.state == SP_LINK_IN_ROOM) SP_SEND(player, leave, 0);
        sp_transport_close(&player->dial);
    }
    sp_link_destroy(&player->link);
    player->link = (sp_link){.team = -1};
    player->state = SP_LOCAL_PLAYER_ABSENT;
    player->entered = player->aimed = false;
    player->lost_at = 0;
}

void sp_local_player_connect(sp_local_player *player, const spate_Join *join) {
    sp_local_player_leave(player);
    player->state = SP_LOCAL_PLAYER_WAITING;
    player->dial_at = (sp_time)uv_hrtime() + 1; /* not in this turn: the old socket is closing */
    player->joins = join;
    if (join) player->join = *join;
}

static void dial(sp_local_player *player, sp_time now) {
    sp_link_destroy(&player->link);
    sp_link_init(&player->link, &player->config, now);
    if (player->joins) sp_link_join(&player->link, &player->join);
    player->state = SP_LOCAL_PLAYER_DIALLED;
    player->sent_x = -1;
    sp_transport_open(&player->dial, player->loop, &player->endpoint, &player->link);
}

/* How to come back to where the link is now. A token that holds neither a seat nor the host's role
 * counts as a wrong guess. */
static void note_place(sp_local_player *player) {
    const sp_link *link = &player->link;
    player->entered = true;
    player->lost_at = 0;
    player->join.create = false;
    player->join.play = link->team >= 0;
    SP_TEXT_SET(player->join.room, link->joined.room);
    bool holds = link->team >= 0 || link->room.host == link->joined.member;
    SP_TEXT_SET(player->join.token, holds ? link->joined.token : "");
}

static void mourn(sp_local_player *player, sp_time now) {
    const sp_link *link = &player->link;
    bool by_accident = link->state == SP_LINK_LOST || link->reason == spate_REASON_STALLED ||
                       link->reason == spate_REASON_TIMED_OUT;
    if (!player->lost_at) player->lost_at = now;
    player->trouble = link->close_reason;
    player->dial_at = now + REDIAL_TIME;
    player->state = by_accident && player->entered && now - player->lost_at < SEAT_TIME
                        ? SP_LOCAL_PLAYER_WAITING
                        : SP_LOCAL_PLAYER_FAILED;
}

/* The server takes any input as a sign of life, so a place is repeated only while they steer. */
static void steer(sp_local_player *player, sp_time now) {
    int x = (int)player->aim_x;
    int y = (int)player->aim_y;
    spate_Phase phase = player->link.room.phase;
    bool known = x == player->sent_x && y == player->sent_y;
    if (!player->aimed || player->link.team < 0 || phase == spate_PHASE_LOBBY ||
        phase == spate_PHASE_RESULT || now - player->sent_at < (known ? REPEAT_GAP : INPUT_GAP) ||
        (known && !player->touched) || !sp_link_steer(&player->link, x, y))
        return;
    player->touched = false;
    player->sent_x = x;
    player->sent_y = y;
    player->sent_at = now;
    sp_transport_flush(&player->dial);
}

void sp_local_player_update(sp_local_player *player, sp_time now) {
    if (player->state == SP_LOCAL_PLAYER_WAITING && now >= player->dial_at) dial(player, now);
    if (player->state != SP_LOCAL_PLAYER_DIALLED) return;
    if (player->link.room.seats_count) note_place(player);
    if (player->dial.closed) mourn(player, now);
    if (sp_local_player_in_room(player)) steer(player, now);
}

void sp_local_player_send(sp_local_player *player, const spate_ClientMessage *message) {
    if (player->state != SP_LOCAL_PLAYER_DIALLED) return;
    sp_link_send(&player->link, message);
    sp_transport_flush(&player->dial);
}
