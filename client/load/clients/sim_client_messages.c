#include "client/load/clients/sim_client_messages.h"

#include "client/load/clients/sim_behaviour.h"
#include "common/text/text.h"

void sp_sim_client_mark_arrived(sp_sim_client *visitor) {
    sp_run_state *commons = visitor->quarters->commons;
    if (visitor->role.founder) commons->rooms[visitor->role.room].open = true;
    if (!visitor->arrived) commons->arrived++;
    visitor->arrived = true;
}

/* It has all that it needs to draw the room: a first frame, if a match is in play. */
static void finish_joining(sp_sim_client *visitor, sp_time now) {
    sp_load_thread_state *quarters = visitor->quarters;
    sp_windowed_stats_time(&quarters->books, SP_JOIN_TIME, now - visitor->since, 1, SP_ALWAYS);
    sp_windowed_stats_count(
        &quarters->books, visitor->joined_once ? SP_STAT_RETURNS : SP_STAT_CONNECTED, 1, SP_ALWAYS);
    visitor->state = SP_SIM_CLIENT_PRESENT;
    visitor->joined_once = true;
    visitor->next_habit = visitor->role.habit == SP_READS_SLOWLY
                              ? now
                              : now + sp_sim_client_about(visitor, quarters->commons->plan.stay);
    *visitor->due = now;
    quarters->commons->online++;
    sp_sim_client_mark_arrived(visitor);
}

/* Inputs are due while the client knows itself to be seated in a match in play. A server echoes
 * those of a beaten player too, so that one goes on, and the measure does not dry up. */
static void follow_seat(sp_sim_client *visitor, sp_time now) {
    sp_input_tracker *ledger = &visitor->ledger;
    bool steers = visitor->state == SP_SIM_CLIENT_PRESENT &&
                  visitor->phase == spate_PHASE_PLAYING && visitor->link.team >= 0;
    if (!steers) sp_input_tracker_cut_short(ledger, now, &visitor->quarters->books);
    if (!steers || ledger->running) return;
    sp_input_tracker_start(ledger, now + SP_BEAT + sp_sim_client_about(visitor, ledger->period));
    *visitor->due = now;
}

static void follow_phase(sp_sim_client *visitor, const spate_Room *room, sp_time now) {
    if (room->phase == visitor->phase && room->match == visitor->match) return;
    sp_windowed_stats *books = &visitor->quarters->books;
    bool built = room->match == visitor->match &&
                 (visitor->phase == spate_PHASE_COUNTDOWN || visitor->phase == spate_PHASE_PAUSED);
    sp_input_tracker_cut_short(&visitor->ledger, now, books);
    sp_frame_tracker_end(&visitor->gaze, now, books);
    if (room->phase == spate_PHASE_PLAYING)
        sp_frame_tracker_begin(&visitor->gaze, sp_sim_behaviour_tick_rate(room),
                               built ? now : SP_NEVER);
    visitor->phase = room->phase;
    visitor->match = room->match;
    if (room->phase == spate_PHASE_RESULT) *visitor->due = visitor->next_request = now;
}

static bool waits_for_players(const spate_Room *room) {
    bool all_bots = true;
    for (int team = 0; team < room->seats_count; team++)
        all_bots &= room->seats[team].bot[0] && !room->seats[team].member;
    return room->phase == spate_PHASE_LOBBY && !room->countdown_ms && !all_bots;
}

static void mark_played(const sp_sim_client *visitor, sp_time now) {
    sp_run_state *commons = visitor->quarters->commons;
    int room = visitor->role.room;
    if (now >= visitor->quarters->books.until) return;
    commons->rooms[room].played = true;
    commons->rooms[room].ready = true;
}

static void hear_room(sp_sim_client *visitor, const spate_Room *room, sp_time now) {
    sp_run_state *commons = visitor->quarters->commons;
    bool playing = room->phase == spate_PHASE_PLAYING;
    if (!visitor->role.room && !commons->plan.players && waits_for_players(room))
        commons->rooms[0].ready = true;
    visitor->seated_once |= visitor->link.team >= 0;
    follow_phase(visitor, room, now);
    if (visitor->state == SP_SIM_CLIENT_JOINING && !playing) finish_joining(visitor, now);
    follow_seat(visitor, now);
}

static void hear_frame(sp_sim_client *visitor, const spate_Frame *frame, sp_time now) {
    sp_windowed_stats *books = &visitor->quarters->books;
    if (visitor->state == SP_SIM_CLIENT_JOINING) {
        finish_joining(visitor, now);
        follow_seat(visitor, now);
    }
    if (visitor->phase == spate_PHASE_PLAYING && !visitor->gaze.has_tick) mark_played(visitor, now);
    sp_windowed_stats_count(books, SP_STAT_FRAMES, 1, now);
    if (frame->detail >= spate_DETAIL_1 && frame->detail <= spate_DETAIL_8) {
        sp_windowed_stats_count(books, SP_STAT_DETAIL_1 + sp_lowest_bit(frame->detail), 1, now);
        sp_windowed_stats_count(books, SP_STAT_DECODED, visitor->role.decodes, now);
    }
    sp_frame_tracker_frame(&visitor->gaze, frame->tick, now, books);
    int team = visitor->link.team;
    if (team >= 0 && team < frame->teams_count)
        sp_input_tracker_echo(&visitor->ledger, frame->teams[team].sequence, now, books);
}

/* Most refusals are of requests that crossed with a change, so they are shown only if a room never
 * gets to play. */
static void hear_notice(const sp_sim_client *visitor, const spate_Notice *notice) {
    sp_run_state *commons = visitor->quarters->commons;
    if (commons->rooms[visitor->role.room].ready || notice->reason == spate_REASON_ROOM_FULL)
        return;
    uv_mutex_lock(&commons->lock);
    sp_error_set(&commons->notice, "%s", notice->text);
    uv_mutex_unlock(&commons->lock);
}

void sp_sim_client_receive(void *context, const spate_ServerMessage *message) {
    sp_sim_client *visitor = context;
    if (visitor->dial.closed || visitor->state == SP_SIM_CLIENT_LEAVING) return;
    sp_windowed_stats *books = &visitor->quarters->books;
    sp_time now = visitor->dial.last_read;
    int64_t bytes = (int64_t)(visitor->dial.bytes_received - visitor->bytes_counted);
    visitor->bytes_counted = visitor->dial.bytes_received;
    sp_windowed_stats_count(books, SP_STAT_BYTES, bytes, now);
    if (sp_windowed_stats_cover(books, now)) visitor->measured_bytes += bytes;

    switch (message->which_kind) {
    case spate_ServerMessage_frame_tag: hear_frame(visitor, &message->kind.frame, now); break;
    case spate_ServerMessage_room_tag: hear_room(visitor, &message->kind.room, now); break;
    case spate_ServerMessage_notice_tag: hear_notice(visitor, &message->kind.notice); break;
    case spate_ServerMessage_joined_tag:
        sp_text_copy(visitor->token, sizeof visitor->token, message->kind.joined.token);
        break;
    default: break;
    }
}
