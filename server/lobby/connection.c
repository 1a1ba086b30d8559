#include "server/lobby/connection.h"

#include "common/text/text.h"
#include "server/lobby/write_batcher.h"

#include <stdarg.h>
#include <stdio.h>

#define STALL_TIME (10 * SP_SECOND)

/* A ping cannot be answered before what was sent ahead of it has arrived, and the kernel hides how
 * far that has come. So a large packet, such as a map, gets the time that a slow link needs. */
enum { LARGE_PACKET_BYTES = 8 << 10, SLOW_LINK_BYTES_A_SECOND = 6000 };

static void allow_time_for(sp_connection *connection, const sp_packet *packet) {
    if (packet->size < LARGE_PACKET_BYTES) return;
    if (connection->receiving_until < connection->lobby->now)
        connection->receiving_until = connection->lobby->now;
    connection->receiving_until += (sp_time)packet->size * SP_SECOND / SLOW_LINK_BYTES_A_SECOND;
    connection->last_ping_before_them = connection->pace.ping_number;
}

void sp_connection_pong(sp_connection *connection, uint32_t number) {
    if (number == connection->pace.ping_number && number != connection->last_ping_before_them)
        connection->receiving_until = 0;
    sp_flow_control_pong(&connection->pace, number, connection->lobby->now);
}

static void write_packet(sp_connection *connection, sp_packet *packet) {
    connection->lobby->counts.bytes_sent += (int64_t)packet->size;
    connection->writing = !connection->lobby->services.write(connection->socket, packet);
}

static void write_outbox(sp_connection *connection) {
    while (!connection->writing && connection->outbox.count) {
        sp_packet *packet = sp_outbox_take(&connection->outbox);
        write_packet(connection, packet);
        sp_packet_release(packet);
    }
}

bool sp_connection_send(sp_connection *connection, sp_packet *packet, sp_delivery urgency) {
    sp_lobby *lobby = connection->lobby;
    if (connection->dismissed) return false;
    if (!packet)
        return sp_connection_disconnect(connection, spate_REASON_SERVER_FULL,
                                        "The server is out of memory.");
    if (urgency == SP_SEND_RELIABLE) allow_time_for(connection, packet);
    bool held = sp_write_batcher_hold(connection);
    if (!held && !connection->writing && !connection->outbox.count) {
        write_packet(connection, packet);
        return true;
    }
    bool put = sp_outbox_put(&connection->outbox, packet, urgency, lobby->now);
    if (held && !sp_outbox_is_crowded(&connection->outbox))
        sp_write_batcher_queue(connection);
    else
        write_outbox(connection);
    if (put) return true;
    if (urgency >= SP_SEND_DROPPABLE) return false;
    return sp_connection_disconnect(connection, spate_REASON_STALLED,
                                    "Your connection fell too far behind.");
}

void sp_connection_tell(sp_connection *connection, const spate_ServerMessage *message,
                        sp_delivery urgency) {
    sp_packet *packet = sp_packet_of(message);
    sp_connection_send(connection, packet, urgency);
    sp_packet_release(packet);
}

void sp_connection_flush(sp_connection *connection) {
    connection->writing = false;
    connection->last_progress = connection->lobby->now;
    write_outbox(connection);
}

bool sp_connection_reject_request(sp_connection *connection, spate_Reason reason,
                                  const char *format, ...) {
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_notice_tag,
                                   .kind.notice.reason = reason};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message.kind.notice.text, sizeof message.kind.notice.text, format, arguments);
    va_end(arguments);
    sp_text_clean(message.kind.notice.text, true);
    sp_connection_tell(connection, &message, SP_SEND_DROPPABLE);
    return false;
}

sp_packet *sp_goodbye_packet(spate_Reason reason, const char *text) {
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_goodbye_tag,
                                   .kind.goodbye.reason = reason};
    sp_text_copy(message.kind.goodbye.text, sizeof message.kind.goodbye.text, text);
    return sp_packet_of(&message);
}

bool sp_connection_disconnect(sp_connection *connection, spate_Reason reason, const char *format,
                              ...) {
    if (connection->dismissed) return false;
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sp_text_clean(text, false);

    sp_lobby *lobby = connection->lobby;
    connection->dismissed = true;
    connection->reason = reason;
    lobby->counts.endings[reason] += connection->last_heard != 0;
    connection->goodbye = reason == spate_REASON_UNKNOWN ? NULL : sp_goodbye_packet(reason, text);
    connection->next_dismissed = lobby->dismissed;
    lobby->dismissed = connection;
    if (connection->room)
        sp_lobby_log(lobby, SP_LOG_LEAVE, connection->room->name, "%s is gone: %s",
                     connection->member.name, text);
    else if (connection->last_heard && reason != spate_REASON_UNKNOWN &&
             reason != spate_REASON_LEFT)
        sp_lobby_log(lobby, SP_LOG_REFUSAL, NULL, "%s was turned away: %s",
                     connection->address.text, text);
    return false;
}

bool sp_connection_is_exempt(const sp_connection *connection) {
    return connection->is_operator ||
           sp_guard_exempts(&connection->lobby->config.limits, &connection->address);
}

void sp_connection_review(sp_connection *connection) {
    sp_time now = connection->lobby->now;
    sp_time oldest = connection->writing ? sp_outbox_oldest(&connection->outbox) : SP_NEVER;
    if (oldest != SP_NEVER) oldest += sp_write_batcher_hold(connection);
    bool was_behind = connection->pace.behind;
    sp_flow_control_review(&connection->pace, oldest, now);
    connection->lobby->counts.skips += connection->pace.behind && !was_behind;
    if (connection->pace.behind) sp_outbox_drop_pictures(&connection->outbox);
}

static bool wants_ping(const sp_connection *connection) {
    const sp_flow_control *pace = &connection->pace;
    sp_time now = connection->lobby->now;
    bool often = connection->team != SP_NO_TEAM ||
                 (sp_flow_control_is_settling(pace, now) && !sp_write_batcher_hold(connection));
    return sp_flow_control_ping_is_due(pace, often, now);
}

static void ping(sp_connection *connection) {
    sp_flow_control *pace = &connection->pace;
    sp_flow_control_ping(pace, connection->lobby->now);
    spate_ServerMessage message = {
        .which_kind = spate_ServerMessage_ping_tag,
        .kind.ping = {pace->ping_number, (uint32_t)(pace->last_rtt / SP_MILLISECOND)}};
    sp_connection_tell(connection, &message, SP_SEND_RELIABLE);
}

/* A ping goes last, and is timed from now, so the wait for a turn is not taken for a backlog. */
void sp_connection_take_turn(sp_connection *connection) {
    if (!connection->dismissed && wants_ping(connection)) ping(connection);
    sp_write_batcher_forget(connection);
    write_outbox(connection);
}

void sp_connection_check(sp_connection *connection) {
    const sp_limits *limits = &connection->lobby->config.limits;
    sp_time now = connection->lobby->now;
    bool receiving = now < connection->receiving_until + STALL_TIME && connection->receiving_until;
    if (!connection->greeted) {
        if (now - connection->connected > limits->handshake_time)
            sp_connection_disconnect(connection, spate_REASON_TIMED_OUT,
                                     "No hello came within %g seconds.",
                                     (double)limits->handshake_time / SP_SECOND);
    } else if (!receiving && now - connection->last_heard > limits->silence_time) {
        sp_connection_disconnect(connection, spate_REASON_TIMED_OUT,
                                 "Nothing was heard for %g seconds.",
                                 (double)limits->silence_time / SP_SECOND);
    } else if (!receiving && connection->pace.ping_sent < now - STALL_TIME &&
               connection->last_progress < now - STALL_TIME) {
        sp_connection_disconnect(connection, spate_REASON_STALLED,
                                 "A ping went unanswered for %d seconds.",
                                 (int)(STALL_TIME / SP_SECOND));
    } else {
        sp_connection_review(connection);
        if (!wants_ping(connection)) return;
        if (sp_write_batcher_hold(connection))
            sp_write_batcher_queue(connection);
        else
            ping(connection);
    }
}
