/* One person at this machine, and the connection that is theirs. A connection that is lost inside
 * a room is made again, with its token, for as long as a server usually keeps a seat. */
#pragma once

#include "client/connection/transport.h"

typedef enum {
    SP_LOCAL_PLAYER_ABSENT,
    SP_LOCAL_PLAYER_WAITING, /* for its time to dial */
    SP_LOCAL_PLAYER_DIALLED,
    SP_LOCAL_PLAYER_FAILED, /* for good: `trouble` and the link's reason say why */
} sp_local_player_state;

/* Starts zeroed. The caller fills in the members above the line. */
typedef struct {
    uv_loop_t *loop;
    sp_endpoint endpoint;
    sp_link_config config;
    /* ---------- */
    sp_local_player_state state;
    sp_link link; /* keeps the room while the connection is made again */
    sp_transport dial;
    bool joins, entered;
    spate_Join join;
    sp_time dial_at, lost_at; /* `lost_at` is 0 while all is well */
    sp_error trouble;

    bool aimed;         /* otherwise the cursor stays where the server has it */
    bool touched;       /* they have steered since the last input went out */
    bool idle;          /* a bot steers until they do */
    float aim_x, aim_y; /* in cells */
    int sent_x, sent_y;
    sp_time sent_at;
    int power; /* from 0: the one that its button throws */
} sp_local_player;

/* Leaves any room, and connects anew. With `join` NULL it only looks at the server. */
void sp_local_player_connect(sp_local_player *player, const spate_Join *join);

/* Gives the seat up, and hangs up. The loop must run once before the player is freed or tended. */
void sp_local_player_leave(sp_local_player *player);

/* Call it after each run of the loop. It dials, redials, and sends the aim. */
void sp_local_player_update(sp_local_player *player, sp_time now);

void sp_local_player_send(sp_local_player *player, const spate_ClientMessage *message);

#define SP_SEND(player, name, ...)                                                              \
    sp_local_player_send(player,                                                                \
                         &(spate_ClientMessage){.which_kind = spate_ClientMessage_##name##_tag, \
                                                .kind.name = {__VA_ARGS__}})

static inline bool sp_local_player_in_room(const sp_local_player *player) {
    return player->state == SP_LOCAL_PLAYER_DIALLED && player->link.state == SP_LINK_IN_ROOM &&
           player->link.room.seats_count;
}

/* Its team, or -1. */
static inline int sp_local_player_team(const sp_local_player *player) {
    return sp_local_player_in_room(player) ? player->link.team : -1;
}
