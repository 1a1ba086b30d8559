#include "client/load/clients/sim_client.h"

#include "common/text/text.h"

#include <math.h>
#include <string.h>

#define CHECK_GAP (250 * SP_MILLISECOND)
#define SLOW_READ_GAP (50 * SP_MILLISECOND) /* between a slow client's reads */
#define AWAY_TIME (500 * SP_MILLISECOND)
#define GOODBYE_TIME SP_SECOND

static bool is_impaired(const sp_sim_client *client) {
    return client->role.impairment == SP_READS_SLOWLY || client->role.impairment == SP_STALLS;
}

void sp_sim_client_init(sp_sim_client *client, sp_load_thread_state *owner, int index,
                        sp_time *due) {
    const sp_plan *plan = &owner->shared->plan;
    sp_role role = sp_plan_role(plan, index);
    client->owner = owner;
    client->due = due;
    client->role = role;
    client->random = (uint64_t)index;
    *due = client->since =
        owner->shared->origin + (sp_time)(role.place * (double)sp_plan_ramp(plan));
    client->frames = (sp_frame_tracker){.asked = plan->frame_rate, .impaired = is_impaired(client)};
    client->view = (sp_sim_view){.width = plan->view_width,
                                 .height = plan->view_height,
                                 .detail = sp_max((1 << plan->detail) / 2, 1),
                                 .favourite = index};
    client->inputs =
        (sp_input_tracker){.period = SP_SECOND / plan->input_rate, .timeout = plan->timeout};

    int64_t *counts = owner->stats.measured.counts;
    counts[role.player ? SP_STAT_PLAYERS : SP_STAT_SPECTATORS]++;
    counts[SP_STAT_DECODING] += role.decodes;
    counts[SP_STAT_SLOW] += role.impairment == SP_READS_SLOWLY;
    counts[SP_STAT_STALLING] += role.impairment == SP_STALLS;
    counts[SP_STAT_CHURNING] += role.impairment == SP_CHURNS;
    owner->unfinished++;
}

/* A time from half of `mean` to one and a half. */
static sp_time jitter(sp_sim_client *client, sp_time mean) {
    return mean / 1000 * (500 + sp_random(&client->random, 1000));
}

/* Tells the main thread, once, that there is no need to wait for this client. */
static void mark_arrived(sp_sim_client *client) {
    sp_run_state *shared = client->owner->shared;
    if (client->role.creator) shared->rooms[client->role.room].open = true;
    if (!client->arrived) shared->arrived++;
    client->arrived = true;
}

/* It has all that it needs to draw the room: a first frame, if a match is in play. */
static void finish_joining(sp_sim_client *client, sp_time now) {
    sp_load_thread_state *owner = client->owner;
    sp_windowed_stats_time(&owner->stats, SP_JOIN_TIME, now - client->since, 1, SP_ALWAYS);
    sp_windowed_stats_count(
        &owner->stats, client->joined_once ? SP_STAT_RETURNS : SP_STAT_CONNECTED, 1, SP_ALWAYS);
    client->state = SP_SIM_CLIENT_PRESENT;
    client->joined_once = true;
    client->next_impairment = client->role.impairment == SP_READS_SLOWLY
                                  ? now
                                  : now + jitter(client, owner->shared->plan.stay);
    *client->due = now;
    owner->shared->online++;
    mark_arrived(client);
}

/* Inputs are due while the client knows itself to be seated in a match in play. A server echoes
 * those of a beaten player too, so that one goes on, and the measure does not dry up. */
static void follow_seat(sp_sim_client *client, sp_time now) {
    sp_input_tracker *inputs = &client->inputs;
    bool steers = client->state == SP_SIM_CLIENT_PRESENT && client->phase == spate_PHASE_PLAYING &&
                  client->link.team >= 0;
    if (!steers) sp_input_tracker_cut_short(inputs, now, &client->owner->stats);
    if (!steers || inputs->running) return;
    sp_input_tracker_start(inputs, now + SP_LOAD_POLL + jitter(client, inputs->period));
    *client->due = now;
}

static void follow_phase(sp_sim_client *client, const spate_Room *room, sp_time now) {
    if (room->phase == client->phase && room->match == client->match) return;
    sp_windowed_stats *stats = &client->owner->stats;
    bool built = room->match == client->match &&
                 (client->phase == spate_PHASE_COUNTDOWN || client->phase == spate_PHASE_PAUSED);
    sp_input_tracker_cut_short(&client->inputs, now, stats);
    sp_frame_tracker_end(&client->frames, now, stats);
    if (room->phase == spate_PHASE_PLAYING)
        sp_frame_tracker_begin(&client->frames, sp_sim_behaviour_tick_rate(room),
                               built ? now : SP_NEVER);
    client->phase = room->phase;
    client->match = room->match;
    if (room->phase == spate_PHASE_RESULT) *client->due = client->next_request = now;
}

static bool waits_for_players(const spate_Room *room) {
    bool all_bots = true;
    for (int team = 0; team < room->seats_count; team++)
        all_bots &= room->seats[team].bot[0] && !room->seats[team].member;
    return room->phase == spate_PHASE_LOBBY && !room->countdown_ms && !all_bots && !room->arena;
}

static void mark_played(const sp_sim_client *client, sp_time now) {
    sp_run_state *shared = client->owner->shared;
    int room = client->role.room;
    if (now >= client->owner->stats.until) return;
    shared->rooms[room].played = true;
    shared->rooms[room].ready = true;
}

static void on_room(sp_sim_client *client, const spate_Room *room, sp_time now) {
    sp_run_state *shared = client->owner->shared;
    bool playing = room->phase == spate_PHASE_PLAYING;
    if (!client->role.room && !shared->plan.players && waits_for_players(room))
        shared->rooms[0].ready = true;
    client->seated_once |= client->link.team >= 0;
    follow_phase(client, room, now);
    if (client->state == SP_SIM_CLIENT_JOINING && !playing) finish_joining(client, now);
    follow_seat(client, now);
}

static void on_frame(sp_sim_client *client, const spate_Frame *frame, sp_time now) {
    sp_windowed_stats *stats = &client->owner->stats;
    if (client->state == SP_SIM_CLIENT_JOINING) {
        finish_joining(client, now);
        follow_seat(client, now);
    }
    if (client->phase == spate_PHASE_PLAYING && !client->frames.has_tick) mark_played(client, now);
    sp_windowed_stats_count(stats, SP_STAT_FRAMES, 1, now);
    if (frame->detail >= spate_DETAIL_1 && frame->detail <= spate_DETAIL_8) {
        sp_windowed_stats_count(stats, SP_STAT_DETAIL_1 + sp_lowest_bit(frame->detail), 1, now);
        sp_windowed_stats_count(stats, SP_STAT_DECODED, client->role.decodes, now);
    }
    sp_frame_tracker_frame(&client->frames, frame->tick, now, stats);
    sp_sim_view_follow(&client->view, &client->link, now);
    const spate_Team *own = sp_frame_team(frame, client->link.team);
    if (own) sp_input_tracker_echo(&client->inputs, own->sequence, now, stats);
}

/* Most refusals are of requests that crossed with a change, so they are shown only if a room never
 * gets to play. */
static void on_notice(const sp_sim_client *client, const spate_Notice *notice) {
    sp_run_state *shared = client->owner->shared;
    if (shared->rooms[client->role.room].ready || notice->reason == spate_REASON_ROOM_FULL) return;
    uv_mutex_lock(&shared->lock);
    sp_error_set(&shared->notice, "%s", notice->text);
    uv_mutex_unlock(&shared->lock);
}

static void on_message(void *context, const spate_ServerMessage *message) {
    sp_sim_client *client = context;
    if (client->transport.closed || client->state == SP_SIM_CLIENT_LEAVING) return;
    sp_windowed_stats *stats = &client->owner->stats;
    sp_time now = client->transport.last_read;
    int64_t bytes = (int64_t)(client->transport.bytes_received - client->bytes_counted);
    client->bytes_counted = client->transport.bytes_received;
    sp_windowed_stats_count(stats, SP_STAT_BYTES, bytes, now);
    if (sp_windowed_stats_cover(stats, now)) client->measured_bytes += bytes;

    switch (message->which_kind) {
    case spate_ServerMessage_frame_tag: on_frame(client, &message->kind.frame, now); break;
    case spate_ServerMessage_room_tag: on_room(client, &message->kind.room, now); break;
    case spate_ServerMessage_notice_tag: on_notice(client, &message->kind.notice); break;
    case spate_ServerMessage_joined_tag:
        sp_text_copy(client->token, sizeof client->token, message->kind.joined.token);
        break;
    default: break;
    }
}

static void fail(sp_sim_client *client) {
    if (client->failed) return;
    client->failed = true;
    client->owner->shared->failed++;
    sp_windowed_stats_count(&client->owner->stats, SP_STAT_FAILED, 1, SP_ALWAYS);
}

static void mark_settled(sp_sim_client *client) {
    if (client->role.player && !client->settled) client->owner->shared->settled++;
    client->settled = true;
}

static void record_own_figures(const sp_sim_client *client, sp_stats *stats) {
    const sp_frame_tracker *frames = &client->frames;
    bool player = client->role.player;
    double rate = (double)client->measured_bytes * SP_SECOND / (double)client->measured_time;
    stats->counts[SP_STAT_ONLINE_MICROSECONDS] += client->measured_time / 1000;
    sp_histogram_record(&stats->measures[SP_CLIENT_BYTES], (int64_t)rate, 1);
    if (player) sp_histogram_record(&stats->measures[SP_PLAYER_BITS], (int64_t)(8 * rate), 1);
    if (frames->counted_skips)
        sp_histogram_record(&stats->measures[SP_CLIENT_SKIPS], frames->skipped, 1);
    if (frames->play_time)
        sp_histogram_record(&stats->measures[player ? SP_PLAYER_FRAMES : SP_SPECTATOR_FRAMES],
                            llround(1000 * sp_frame_tracker_rate(frames)), 1);
}

static void finish(sp_sim_client *client) {
    sp_load_thread_state *owner = client->owner;
    sp_stats *stats = &owner->stats.measured;
    if (client->inputs.lost_any) fail(client);
    stats->counts[SP_STAT_STARVED] += client->starved;
    stats->counts[SP_STAT_SEATLESS] +=
        client->role.player && client->joined_once && !client->seated_once;
    if (client->measured_time && !is_impaired(client)) record_own_figures(client, stats);
    if (client->role.creator) owner->shared->rooms[client->role.room].ready = true;
    mark_arrived(client);
    mark_settled(client);
    client->state = SP_SIM_CLIENT_FINISHED;
    *client->due = SP_NEVER;
    owner->unfinished--;
    owner->shared->finished++;
}

static void reconnect_at(sp_sim_client *client, sp_time when) {
    client->state = SP_SIM_CLIENT_AWAY;
    *client->due = client->since = when;
}

/* Adds one stay in the room to the measured time. */
static void end_stay(sp_sim_client *client, sp_time now) {
    if (client->state != SP_SIM_CLIENT_PRESENT) return;
    sp_windowed_stats *stats = &client->owner->stats;
    sp_time start = client->connected_at > stats->from ? client->connected_at : stats->from;
    if (start < sp_min64(now, stats->until))
        client->measured_time += sp_min64(now, stats->until) - start;
    sp_frame_tracker_end(&client->frames, now, stats);
    client->owner->shared->online--;
}

static int disconnect_reason(const sp_sim_client *client) {
    const sp_link *link = &client->link;
    if (client->timed_out) return SP_ENDED_JOIN_TIMEOUT;
    if (link->state == SP_LINK_PROTOCOL_ERROR) return SP_ENDED_PROTOCOL_ERROR;
    if (link->state == SP_LINK_DISCONNECTED)
        return (unsigned)link->reason < SP_ENDED_UNREACHABLE ? (int)link->reason : 0;
    int error = client->transport.last_error;
    /* With nobody online, a missing address is not a want of ports. */
    if (error == UV_EMFILE || error == UV_ENFILE || error == UV_ENOBUFS || error == UV_ENOMEM ||
        (error == UV_EADDRNOTAVAIL && client->owner->shared->online))
        return SP_ENDED_SYSTEM_LIMIT;
    bool reached = client->transport.bytes_received || error == UV_EOF || error == UV_ECONNRESET;
    return reached ? SP_ENDED_LOST : SP_ENDED_UNREACHABLE;
}

static void handle_failure(sp_sim_client *client, int reason, sp_time now) {
    sp_load_thread_state *owner = client->owner;
    bool expected = is_impaired(client) && client->state == SP_SIM_CLIENT_PRESENT &&
                    (reason == spate_REASON_STALLED || reason == spate_REASON_TIMED_OUT ||
                     reason == SP_ENDED_LOST);
    if (reason == SP_ENDED_SYSTEM_LIMIT) owner->shared->system_error = client->transport.last_error;
    if (reason == SP_ENDED_JOIN_TIMEOUT)
        sp_windowed_stats_time(&owner->stats, SP_JOIN_TIME, now - client->since, 1, SP_ALWAYS);
    sp_windowed_stats_disconnect(&owner->stats, reason, client->link.close_reason.text);
    sp_input_tracker_fail_pending(&client->inputs, &owner->stats);
    end_stay(client, now);
    if (expected) {
        reconnect_at(client, now + jitter(client, AWAY_TIME));
    } else {
        fail(client);
        finish(client);
    }
}

static void on_closed(void *context) {
    sp_sim_client *client = context;
    sp_time now = (sp_time)uv_hrtime();
    int reason = disconnect_reason(client);
    if (client->state == SP_SIM_CLIENT_LEAVING) {
        reconnect_at(client, now + jitter(client, AWAY_TIME));
        *client->due = now; /* unless the run is over */
    } else if (reason == spate_REASON_ROOM_FULL && client->role.player && !client->seatless) {
        client->seatless = true; /* it watches, and waits for a seat */
        reconnect_at(client, client->since);
    } else {
        handle_failure(client, reason, now);
    }
    sp_link_destroy(&client->link);
}

static void start_connecting(sp_sim_client *client, sp_time now) {
    sp_load_thread_state *owner = client->owner;
    const sp_role *role = &client->role;
    spate_Join join = {.play = role->player && !client->seatless,
                       .detail = (1 << owner->shared->plan.detail) / 2,
                       .create = role->creator,
                       .unlisted = role->creator,
                       .frame_rate = owner->shared->plan.frame_rate};
    sp_sim_view_join(&client->view, &join);
    if (role->room)
        snprintf(join.room, sizeof join.room, "load-%08x-%d", owner->shared->tag, role->room);
    if (client->link.team >= 0) memcpy(join.token, client->token, sizeof join.token);
    sp_link_init(
        &client->link,
        &(sp_link_config){.name = role->player ? "Load" : NULL,
                          .on_message = on_message,
                          .context = client,
                          .skips_pictures = !role->decodes,
                          .skims_frames = !role->decodes && !role->player && !join.has_view},
        now);
    sp_link_join(&client->link, &join);
    client->state = SP_SIM_CLIENT_JOINING;
    client->phase = spate_PHASE_LOBBY;
    client->connected_at = now;
    client->bytes_counted = 0;
    client->stalled = false;
    sp_transport_start(&client->transport, &owner->loop,
                       &(sp_transport_config){&owner->address, role->websocket, on_closed, client},
                       &client->link);
}

/* One who says goodbye waits for the server's, so that no seat stays kept for it. */
static void leave(sp_sim_client *client, bool politely, sp_time now) {
    sp_input_tracker_cut_short(&client->inputs, now, &client->owner->stats);
    end_stay(client, now);
    client->state = SP_SIM_CLIENT_LEAVING;
    client->since = now;
    if (politely && client->transport.connected) {
        sp_link_send(&client->link,
                     &(spate_ClientMessage){.which_kind = spate_ClientMessage_leave_tag});
        sp_transport_allow(&client->transport, SIZE_MAX);
    } else {
        sp_transport_close(&client->transport);
    }
}

static bool wants_to_churn(const sp_sim_client *client, sp_time now) {
    return client->role.impairment == SP_CHURNS && now >= client->next_impairment &&
           client->next_impairment < client->owner->stats.until - 2 * AWAY_TIME;
}

/* A player drops its connection once its inputs are answered, and its token takes the seat back.
 * Half of the spectators say goodbye first. */
static void apply_impairment(sp_sim_client *client, sp_time now) {
    const sp_plan *plan = &client->owner->shared->plan;
    if (now < client->next_impairment) return;
    if (client->role.impairment == SP_READS_SLOWLY) {
        sp_transport_allow(&client->transport,
                           (size_t)(plan->slow_rate * SLOW_READ_GAP / 8 / SP_MILLISECOND));
        client->next_impairment += SLOW_READ_GAP;
    } else if (client->role.impairment == SP_STALLS) {
        client->stalled = !client->stalled;
        sp_transport_allow(&client->transport, client->stalled ? 0 : SIZE_MAX);
        client->next_impairment =
            now + (client->stalled ? plan->stall_time : jitter(client, plan->stay));
    } else if (!wants_to_churn(client, now)) {
        client->next_impairment = SP_NEVER;
    } else if (sp_input_tracker_oldest(&client->inputs) == SP_NEVER) {
        sp_windowed_stats_disconnect(&client->owner->stats, SP_ENDED_CHURN, "Left on purpose.");
        leave(client, !client->role.player && sp_random(&client->random, 2), now);
    }
}

static void steer(sp_sim_client *client, uint32_t sequence) {
    sp_link *link = &client->link;
    int rate = client->owner->shared->plan.input_rate;
    if (link->room.arena || link->room.team_count)
        sp_sim_behaviour_hunt(link, &client->place, sequence, rate);
    else
        sp_sim_behaviour_steer(link, client->role.room, sequence, rate);
}

static sp_time update_in_room(sp_sim_client *client, sp_time now) {
    sp_load_thread_state *owner = client->owner;
    sp_link *link = &client->link;
    sp_input_tracker *inputs = &client->inputs;
    bool churning = wants_to_churn(client, now);
    while (!churning && sp_input_tracker_next_due(inputs) <= now)
        steer(client, sp_input_tracker_send(inputs));
    sp_input_tracker_expire(inputs, now, &owner->stats);
    client->starved |=
        sp_frame_tracker_update(&client->frames, now, &owner->stats) > inputs->timeout;
    if (inputs->lost_any || client->starved) fail(client);
    if (now >= client->next_request && now < owner->stats.until) {
        client->next_request = now + SP_SECOND;
        if (client->role.player)
            sp_sim_behaviour_seek_seat(link, sp_random(&client->random, UINT16_MAX));
        if (client->role.player || client->role.creator) sp_sim_behaviour_start_match(link);
    }
    apply_impairment(client, now);
    return churning ? now + SP_LOAD_POLL
                    : sp_min64(client->next_impairment, sp_input_tracker_next_due(inputs));
}

/* The last to come go first, so a room's creator outlasts its guests. */
static sp_time leaving_time(const sp_sim_client *client) {
    const sp_load_thread_state *owner = client->owner;
    if (owner->leave_from == SP_NEVER || owner->shared->skip_ramp) return owner->leave_from;
    return owner->leave_from +
           (sp_time)((1 - client->role.place) * (double)owner->shared->plan.ramp_down);
}

static sp_time wait_to_connect(sp_sim_client *client, sp_time now) {
    const sp_load_thread_state *owner = client->owner;
    const sp_role *role = &client->role;
    if (now >= owner->stats.until) {
        finish(client);
        return SP_NEVER;
    }
    if (now < client->since) return client->since;
    if (role->room && !role->creator && !owner->shared->rooms[role->room].open)
        return client->since = now + SP_LOAD_POLL;
    start_connecting(client, now);
    return now + SP_LOAD_POLL;
}

static sp_time update_connection(sp_sim_client *client, sp_time now) {
    sp_time next = leaving_time(client);
    if (client->state == SP_SIM_CLIENT_LEAVING) {
        next = client->since + GOODBYE_TIME;
        if (now >= next) sp_transport_close(&client->transport);
    } else if (now >= next) {
        leave(client, true, now);
    } else if (client->state == SP_SIM_CLIENT_PRESENT) {
        next = sp_min64(next, update_in_room(client, now));
    } else if (now - client->since > client->inputs.timeout) {
        client->timed_out = true;
        sp_link_lose(&client->link, "The server took longer than --timeout to let a client in.");
    }
    sp_transport_update(&client->transport, now);
    return sp_min64(next, now - now % CHECK_GAP + CHECK_GAP);
}

void sp_sim_client_update(sp_sim_client *client, sp_time now) {
    if (client->state == SP_SIM_CLIENT_FINISHED) return;
    if (client->state == SP_SIM_CLIENT_AWAY)
        *client->due = wait_to_connect(client, now);
    else
        *client->due = client->transport.closed ? SP_NEVER : update_connection(client, now);
    sp_time until = client->owner->stats.until;
    if (now >= until && sp_input_tracker_oldest(&client->inputs) >= until) mark_settled(client);
}
