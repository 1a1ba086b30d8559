#include "server/lobby/dispatch.h"

#include "common/text/text.h"
#include "server/lobby/connection.h"
#include "server/lobby/handshake.h"
#include "server/lobby/idle.h"
#include "server/lobby/listing.h"
#include "server/lobby/requests.h"
#include "server/lobby/room.h"

/* Inputs and pongs cost the server next to nothing, and after a stall many arrive at once. Any
 * other message may be passed on to a whole room. Each piece that arrives costs something too, and
 * a WebSocket can pack thousands of them into one read. */
enum {
    PIECES_A_SECOND = 2000,
    PIECE_BURST = 8000,
    MESSAGES_A_SECOND = 1000,
    MESSAGE_BURST = 4000,
    REQUESTS_A_SECOND = 10,
    REQUEST_BURST = 100
};

static void steer(sp_connection *connection, const spate_Input *input) {
    if (!connection->room->live || connection->team == SP_NO_TEAM) return;
    connection->member.has_played = true;
    sp_idle_note_activity(connection);
    sp_live_steer(connection->room->live, connection->team, input->sequence,
                  (sp_point){input->x, input->y});
}

/* Only an upload's first part counts as a request, and only it is refused to those who may not. */
static void continue_upload(sp_connection *connection, spate_ClientMessage *message) {
    if (sp_room_is_host(connection->room, connection)) sp_request_of_host(connection, message);
}

static void out_of_turn(sp_connection *connection, const char *text) {
    sp_connection_disconnect(connection, spate_REASON_OUT_OF_TURN, "%s", text);
}

static void dispatch(sp_connection *connection, spate_ClientMessage *message) {
    sp_time now = connection->lobby->now;
    pb_size_t kind = message->which_kind;
    if (kind == spate_ClientMessage_hello_tag && !connection->greeted)
        sp_handshake_hello(connection, &message->kind.hello);
    else if (kind == spate_ClientMessage_hello_tag || !connection->greeted)
        out_of_turn(connection, "Hello must be the first message, and come only once.");
    else if (kind == spate_ClientMessage_pong_tag)
        sp_connection_pong(connection, message->kind.pong.number);
    else if (kind == spate_ClientMessage_leave_tag)
        sp_connection_disconnect(connection, spate_REASON_LEFT, "Left the room.");
    else if (kind == spate_ClientMessage_input_tag && connection->room)
        steer(connection, &message->kind.input);
    else if (kind == spate_ClientMessage_upload_tag && message->kind.upload.offset &&
             connection->room)
        continue_upload(connection, message);
    else if (!sp_rate_limit_spend(&connection->requests, SP_SECOND / REQUESTS_A_SECOND,
                                  REQUEST_BURST, now))
        sp_connection_reject_request(connection, spate_REASON_TOO_FAST,
                                     "Slow down: %d requests a second.", REQUESTS_A_SECOND);
    else if (kind == spate_ClientMessage_list_rooms_tag)
        sp_listing_rooms(connection);
    else if (kind == spate_ClientMessage_list_maps_tag)
        sp_listing_maps(connection, message->kind.list_maps.skip);
    else if (kind == spate_ClientMessage_list_recordings_tag)
        sp_listing_recordings(connection, message->kind.list_recordings.skip);
    else if (kind == spate_ClientMessage_join_tag && !connection->room)
        sp_handshake_join(connection, &message->kind.join);
    else if (kind == spate_ClientMessage_join_tag || !connection->room)
        out_of_turn(connection,
                    "Join must come before anything that is done in a room, and only once.");
    else
        sp_request_of_member(connection, message);
}

static void read_message(sp_connection *connection, sp_bytes body) {
    spate_ClientMessage message;
    sp_error error;
    if (!sp_rate_limit_spend(&connection->messages, SP_SECOND / MESSAGES_A_SECOND, MESSAGE_BURST,
                             connection->lobby->now))
        sp_connection_disconnect(connection, spate_REASON_TOO_FAST,
                                 "More than the limit of %s messages a second.",
                                 sp_grouped(MESSAGES_A_SECOND).text);
    else if (!sp_message_decode(spate_ClientMessage_fields, &message, body, &error))
        sp_connection_disconnect(connection, spate_REASON_MALFORMED, "Not understood: %s",
                                 error.text);
    else if (!message.which_kind)
        sp_connection_disconnect(connection, spate_REASON_MALFORMED,
                                 "Not understood: a message is of no kind that this server knows.");
    else
        dispatch(connection, &message);
}

void sp_dispatch_receive(sp_connection *connection, sp_bytes input) {
    connection->last_heard = connection->lobby->now;
    connection->lobby->counts.bytes_received += (int64_t)input.size;
    if (!sp_rate_limit_spend(&connection->pieces, SP_SECOND / PIECES_A_SECOND, PIECE_BURST,
                             connection->lobby->now))
        sp_connection_disconnect(connection, spate_REASON_TOO_FAST,
                                 "More than the limit of %s packets or WebSocket frames a second.",
                                 sp_grouped(PIECES_A_SECOND).text);
    while (!connection->dismissed) {
        sp_bytes body;
        sp_framer_status status = sp_framer_next(&connection->framer, &input, &body);
        if (status == SP_FRAMER_WAITING) return;
        if (status == SP_FRAMER_MESSAGE)
            read_message(connection, body);
        else
            sp_connection_disconnect(connection, spate_REASON_TOO_LARGE,
                                     "A message of %s bytes is over the limit of %s.",
                                     sp_grouped((int64_t)connection->framer.size).text,
                                     sp_grouped(SP_MAX_CLIENT_MESSAGE).text);
    }
}
