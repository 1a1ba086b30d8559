#include "client/load/clients/sim_client.h"

#include "client/load/clients/sim_behaviour.h"
#include "client/load/clients/sim_client_messages.h"

#include <string.h>

#define CHECK_GAP (250 * SP_MILLISECOND)
#define SIP_GAP (50 * SP_MILLISECOND) /* between a slow client's reads */
#define AWAY_TIME (500 * SP_MILLISECOND)
#define GOODBYE_TIME SP_SECOND

static bool is_impaired(const sp_sim_client *visitor) {
    return visitor->role.habit == SP_READS_SLOWLY || visitor->role.habit == SP_STALLS;
}

void sp_sim_client_init(sp_sim_client *visitor, sp_load_thread_state *quarters, int client,
                        sp_time *due) {
    const sp_plan *plan = &quarters->commons->plan;
    sp_role role = sp_plan_cast(plan, client);
    visitor->quarters = quarters;
    visitor->due = due;
    visitor->role = role;
    visitor->chance = (uint64_t)client;
    *due = visitor->since =
        quarters->commons->origin + (sp_time)(role.place * (double)sp_plan_ramp(plan));
    visitor->gaze.impaired = is_impaired(visitor);
    visitor->ledger =
        (sp_input_tracker){.period = SP_SECOND / plan->input_rate, .timeout = plan->timeout};

    int64_t *counts = quarters->books.measured.counts;
    counts[role.player ? SP_STAT_PLAYERS : SP_STAT_SPECTATORS]++;
    counts[SP_STAT_DECODING] += role.decodes;
    counts[SP_STAT_SLOW] += role.habit == SP_READS_SLOWLY;
    counts[SP_STAT_STALLING] += role.habit == SP_STALLS;
    counts[SP_STAT_CHURNING] += role.habit == SP_CHURNS;
    quarters->unfinished++;
}

static void fail(sp_sim_client *visitor) {
    if (visitor->failed) return;
    visitor->failed = true;
    visitor->quarters->commons->failed++;
    sp_windowed_stats_count(&visitor->quarters->books, SP_STAT_FAILED, 1, SP_ALWAYS);
}

static void mark_settled(sp_sim_client *visitor) {
    if (visitor->role.player && !visitor->settled) visitor->quarters->commons->settled++;
    visitor->settled = true;
}

static void finish(sp_sim_client *visitor) {
    sp_load_thread_state *quarters = visitor->quarters;
    sp_stats *tally = &quarters->books.measured;
    if (visitor->ledger.lost_any) fail(visitor);
    tally->counts[SP_STAT_STARVED] += visitor->starved;
    tally->counts[SP_STAT_SEATLESS] +=
        visitor->role.player && visitor->joined_once && !visitor->seated_once;
    if (visitor->measured_time && !is_impaired(visitor)) {
        double rate = (double)visitor->measured_bytes * SP_SECOND / (double)visitor->measured_time;
        tally->counts[SP_STAT_ONLINE_MICROSECONDS] += visitor->measured_time / 1000;
        sp_histogram_record(&tally->measures[SP_CLIENT_BYTES], (int64_t)rate, 1);
        if (visitor->gaze.counted_skips)
            sp_histogram_record(&tally->measures[SP_CLIENT_SKIPS], visitor->gaze.skipped, 1);
    }
    if (visitor->role.founder) quarters->commons->rooms[visitor->role.room].ready = true;
    sp_sim_client_mark_arrived(visitor);
    mark_settled(visitor);
    visitor->state = SP_SIM_CLIENT_FINISHED;
    *visitor->due = SP_NEVER;
    quarters->unfinished--;
    quarters->commons->finished++;
}

static void come_back(sp_sim_client *visitor, sp_time when) {
    visitor->state = SP_SIM_CLIENT_AWAY;
    *visitor->due = visitor->since = when;
}

/* Closes the books on one stay in the room. */
static void depart(sp_sim_client *visitor, sp_time now) {
    if (visitor->state != SP_SIM_CLIENT_PRESENT) return;
    sp_windowed_stats *books = &visitor->quarters->books;
    sp_time start = visitor->dialled > books->from ? visitor->dialled : books->from;
    if (start < sp_min64(now, books->until))
        visitor->measured_time += sp_min64(now, books->until) - start;
    sp_frame_tracker_end(&visitor->gaze, now, books);
    visitor->quarters->commons->online--;
}

static int ending_of(const sp_sim_client *visitor) {
    const sp_link *link = &visitor->link;
    if (visitor->timed_out) return SP_ENDED_JOIN_TIMEOUT;
    if (link->state == SP_LINK_PROTOCOL_ERROR) return SP_ENDED_PROTOCOL_ERROR;
    if (link->state == SP_LINK_DISCONNECTED)
        return (unsigned)link->reason < SP_ENDED_UNREACHABLE ? (int)link->reason : 0;
    int error = visitor->dial.last_error;
    /* With nobody online, a missing address is not a want of ports. */
    if (error == UV_EMFILE || error == UV_ENFILE || error == UV_ENOBUFS || error == UV_ENOMEM ||
        (error == UV_EADDRNOTAVAIL && visitor->quarters->commons->online))
        return SP_ENDED_SYSTEM_LIMIT;
    bool reached = visitor->dial.bytes_received || error == UV_EOF || error == UV_ECONNRESET;
    return reached ? SP_ENDED_LOST : SP_ENDED_UNREACHABLE;
}

static void suffer(sp_sim_client *visitor, int ending, sp_time now) {
    sp_load_thread_state *quarters = visitor->quarters;
    bool deserved = is_impaired(visitor) && visitor->state == SP_SIM_CLIENT_PRESENT &&
                    (ending == spate_REASON_STALLED || ending == spate_REASON_TIMED_OUT ||
                     ending == SP_ENDED_LOST);
    if (ending == SP_ENDED_SYSTEM_LIMIT) quarters->commons->system_error = visitor->dial.last_error;
    if (ending == SP_ENDED_JOIN_TIMEOUT)
        sp_windowed_stats_time(&quarters->books, SP_JOIN_TIME, now - visitor->since, 1, SP_ALWAYS);
    sp_windowed_stats_disconnect(&quarters->books, ending, visitor->link.close_reason.text);
    sp_input_tracker_lose(&visitor->ledger, &quarters->books);
    depart(visitor, now);
    if (deserved) {
        come_back(visitor, now + sp_sim_client_about(visitor, AWAY_TIME));
    } else {
        fail(visitor);
        finish(visitor);
    }
}

static void on_closed(void *context) {
    sp_sim_client *visitor = context;
    sp_time now = (sp_time)uv_hrtime();
    int ending = ending_of(visitor);
    if (visitor->state == SP_SIM_CLIENT_LEAVING) {
        come_back(visitor, now + sp_sim_client_about(visitor, AWAY_TIME));
        *visitor->due = now; /* unless the run is over */
    } else if (ending == spate_REASON_ROOM_FULL && visitor->role.player && !visitor->turned_away) {
        visitor->turned_away = true; /* it watches, and waits for a seat */
        come_back(visitor, visitor->since);
    } else {
        suffer(visitor, ending, now);
    }
    sp_link_destroy(&visitor->link);
}

static void dial(sp_sim_client *visitor, sp_time now) {
    sp_load_thread_state *quarters = visitor->quarters;
    const sp_role *role = &visitor->role;
    spate_Join join = {.play = role->player && !visitor->turned_away,
                       .detail = (1 << quarters->commons->plan.detail) / 2,
                       .create = role->founder,
                       .unlisted = role->founder};
    if (role->room)
        snprintf(join.room, sizeof join.room, "load-%08x-%d", quarters->commons->tag, role->room);
    if (visitor->link.team >= 0) memcpy(join.token, visitor->token, sizeof join.token);
    sp_link_init(&visitor->link,
                 &(sp_link_config){.name = role->player ? "Load" : NULL,
                                   .on_message = sp_sim_client_receive,
                                   .context = visitor,
                                   .skips_pictures = !role->decodes,
                                   .skims_frames = !role->decodes && !role->player},
                 now);
    sp_link_join(&visitor->link, &join);
    visitor->state = SP_SIM_CLIENT_JOINING;
    visitor->phase = spate_PHASE_LOBBY;
    visitor->dialled = now;
    visitor->bytes_counted = 0;
    visitor->stalled = false;
    sp_transport_start(
        &visitor->dial, &quarters->loop,
        &(sp_transport_config){&quarters->route, role->websocket, on_closed, visitor},
        &visitor->link);
}

/* One who says goodbye waits for the server's, so that no seat stays kept for it. */
static void leave(sp_sim_client *visitor, bool politely, sp_time now) {
    sp_input_tracker_cut_short(&visitor->ledger, now, &visitor->quarters->books);
    depart(visitor, now);
    visitor->state = SP_SIM_CLIENT_LEAVING;
    visitor->since = now;
    if (politely && visitor->dial.connected) {
        sp_link_send(&visitor->link,
                     &(spate_ClientMessage){.which_kind = spate_ClientMessage_leave_tag});
        sp_transport_allow(&visitor->dial, SIZE_MAX);
    } else {
        sp_transport_close(&visitor->dial);
    }
}

static bool wants_to_churn(const sp_sim_client *visitor, sp_time now) {
    return visitor->role.habit == SP_CHURNS && now >= visitor->next_habit &&
           visitor->next_habit < visitor->quarters->books.until - 2 * AWAY_TIME;
}

/* A player drops its connection once its inputs are answered, and its token takes the seat back.
 * Half of the spectators say goodbye first. */
static void keep_habit(sp_sim_client *visitor, sp_time now) {
    const sp_plan *plan = &visitor->quarters->commons->plan;
    if (now < visitor->next_habit) return;
    if (visitor->role.habit == SP_READS_SLOWLY) {
        sp_transport_allow(&visitor->dial,
                           (size_t)(plan->slow_rate * SIP_GAP / 8 / SP_MILLISECOND));
        visitor->next_habit += SIP_GAP;
    } else if (visitor->role.habit == SP_STALLS) {
        visitor->stalled = !visitor->stalled;
        sp_transport_allow(&visitor->dial, visitor->stalled ? 0 : SIZE_MAX);
        visitor->next_habit =
            now + (visitor->stalled ? plan->stall_time : sp_sim_client_about(visitor, plan->stay));
    } else if (!wants_to_churn(visitor, now)) {
        visitor->next_habit = SP_NEVER;
    } else if (sp_input_tracker_oldest(&visitor->ledger) == SP_NEVER) {
        sp_windowed_stats_disconnect(&visitor->quarters->books, SP_ENDED_CHURN, "Left on purpose.");
        leave(visitor, !visitor->role.player && sp_random(&visitor->chance, 2), now);
    }
}

static sp_time take_part(sp_sim_client *visitor, sp_time now) {
    sp_load_thread_state *quarters = visitor->quarters;
    sp_link *link = &visitor->link;
    sp_input_tracker *ledger = &visitor->ledger;
    bool churning = wants_to_churn(visitor, now);
    while (!churning && sp_input_tracker_next_due(ledger) <= now)
        sp_sim_behaviour_steer(link, sp_input_tracker_send(ledger),
                               quarters->commons->plan.input_rate);
    sp_input_tracker_expire(ledger, now, &quarters->books);
    visitor->starved |=
        sp_frame_tracker_update(&visitor->gaze, now, &quarters->books) > ledger->timeout;
    if (ledger->lost_any || visitor->starved) fail(visitor);
    if (now >= visitor->next_request && now < quarters->books.until) {
        visitor->next_request = now + SP_SECOND;
        if (visitor->role.player && link->team < 0)
            sp_sim_behaviour_seek_seat(link, sp_random(&visitor->chance, UINT16_MAX));
        if (visitor->role.player || visitor->role.founder) sp_sim_behaviour_start_match(link);
    }
    keep_habit(visitor, now);
    return churning ? now + SP_BEAT
                    : sp_min64(visitor->next_habit, sp_input_tracker_next_due(ledger));
}

/* The last to come go first, so a room's founder outlasts its guests. */
static sp_time leaving_time(const sp_sim_client *visitor) {
    const sp_load_thread_state *quarters = visitor->quarters;
    if (quarters->leave_from == SP_NEVER || quarters->commons->hurry) return quarters->leave_from;
    return quarters->leave_from +
           (sp_time)((1 - visitor->role.place) * (double)quarters->commons->plan.ramp_down);
}

static sp_time wait_to_dial(sp_sim_client *visitor, sp_time now) {
    const sp_load_thread_state *quarters = visitor->quarters;
    const sp_role *role = &visitor->role;
    if (now >= quarters->books.until) {
        finish(visitor);
        return SP_NEVER;
    }
    if (now < visitor->since) return visitor->since;
    if (role->room && !role->founder && !quarters->commons->rooms[role->room].open)
        return visitor->since = now + SP_BEAT;
    dial(visitor, now);
    return now + SP_BEAT;
}

static sp_time stay_connected(sp_sim_client *visitor, sp_time now) {
    sp_time next = leaving_time(visitor);
    if (visitor->state == SP_SIM_CLIENT_LEAVING) {
        next = visitor->since + GOODBYE_TIME;
        if (now >= next) sp_transport_close(&visitor->dial);
    } else if (now >= next) {
        leave(visitor, true, now);
    } else if (visitor->state == SP_SIM_CLIENT_PRESENT) {
        next = sp_min64(next, take_part(visitor, now));
    } else if (now - visitor->since > visitor->ledger.timeout) {
        visitor->timed_out = true;
        sp_link_lose(&visitor->link, "The server took longer than --timeout to let a client in.");
    }
    sp_transport_update(&visitor->dial, now);
    return sp_min64(next, now - now % CHECK_GAP + CHECK_GAP);
}

void sp_sim_client_update(sp_sim_client *visitor, sp_time now) {
    if (visitor->state == SP_SIM_CLIENT_FINISHED) return;
    if (visitor->state == SP_SIM_CLIENT_AWAY)
        *visitor->due = wait_to_dial(visitor, now);
    else
        *visitor->due = visitor->dial.closed ? SP_NEVER : stay_connected(visitor, now);
    sp_time until = visitor->quarters->books.until;
    if (now >= until && sp_input_tracker_oldest(&visitor->ledger) >= until) mark_settled(visitor);
}
