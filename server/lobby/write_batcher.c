#include "server/lobby/write_batcher.h"

#include "server/lobby/room.h"

#define FRAME_GAP (SP_SECOND / SP_FRAMES_PER_SECOND)

/* A turn comes a little after the last frame of a batch, and not in a race with it. */
sp_time sp_write_batcher_hold(const sp_connection *connection) {
    int batch = connection->lobby->strain.batch;
    if (!batch || !connection->room || connection->team != SP_NO_TEAM ||
        sp_room_is_host(connection->room, connection))
        return 0;
    return batch * FRAME_GAP + FRAME_GAP / 4;
}

void sp_write_batcher_queue(sp_connection *connection) {
    if (connection->turn) return;
    connection->turn = connection->lobby->now + sp_write_batcher_hold(connection);
    TAILQ_INSERT_TAIL(&connection->lobby->crowd, connection, in_crowd);
}

void sp_write_batcher_forget(sp_connection *connection) {
    if (connection->turn) TAILQ_REMOVE(&connection->lobby->crowd, connection, in_crowd);
    connection->turn = 0;
}

sp_time sp_write_batcher_next_turn(const sp_lobby *lobby) {
    const sp_connection *first = TAILQ_FIRST(&lobby->crowd);
    return first ? first->turn : SP_NEVER;
}

sp_connection *sp_write_batcher_due(const sp_lobby *lobby) {
    return sp_write_batcher_next_turn(lobby) <= lobby->now ? TAILQ_FIRST(&lobby->crowd) : NULL;
}
