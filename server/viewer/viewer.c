#include "server/viewer/viewer.h"

#include "common/text/text.h"
#include "server/viewer/frame_sender.h"

#include <stdlib.h>

#define STALL_TIME (10 * SP_SECOND)
#define QUICK_PINGS (250 * SP_MILLISECOND)
#define SLOW_PINGS SP_SECOND
#define SETTLING_TIME (8 * SP_SECOND)
#define FRAME_GAP (SP_SECOND / SP_FRAMES_PER_SECOND)

enum { BATCHES_AT_ONCE = 64 }; /* about a millisecond of writes */
enum { LARGE_PACKET_BYTES = 8 << 10, SLOW_LINK_BYTES_A_SECOND = 6000 };
enum { NO_FIELD = -1 };

/* The frames of a view are mostly one viewer's own, so this is what a stalled one can cost. */
enum { MAX_QUEUED_VIEW_BYTES = 128 << 10 };

struct sp_viewer_pool {
    sp_write_function *write;
    const sp_time *now;
    int batch;
    TAILQ_HEAD(, sp_viewer) batched; /* in the order in which they are due */
    sp_viewer *closed;
    sp_viewer_counts counts;
};

struct sp_viewer {
    sp_viewer_pool *pool;
    void *socket, *owner;
    sp_subscriber subscriber;
    sp_viewer_role role;

    bool writing;     /* the socket has part of a packet still to send */
    sp_time flush_at; /* 0 unless it is among the pool's batched */
    TAILQ_ENTRY(sp_viewer) in_batched;

    sp_frame_sender frames;
    int shown_field;
    bool has_leaves;
    sp_time last_progress;
    sp_time receiving_until; /* by when a slow link will have the large packets sent so far */
    uint32_t last_ping_before_them;

    /* While its room's state leaves out the seats: that, and the seats of it that it has. */
    sp_publication *state;
    sp_team_set known_seats;
    int told_own; /* as in `sp_focus`, when it last got a state */
    bool limits_teams;

    bool closed;
    spate_Goodbye *goodbye; /* once it is closed; NULL if memory ran out */
    sp_viewer *next_closed;

    sp_outbox outbox; /* last, since it is large and only its start is in use */
};

static sp_time now_of(const sp_viewer *viewer) {
    return *viewer->pool->now;
}

/* A batch is written a little after its last frame, and not in a race with it. */
static sp_time batch_time(const sp_viewer *viewer) {
    int batch = viewer->pool->batch;
    return batch && viewer->role == SP_VIEWER_SPECTATOR ? batch * FRAME_GAP + FRAME_GAP / 4 : 0;
}

static void schedule_flush(sp_viewer *viewer) {
    if (viewer->flush_at) return;
    viewer->flush_at = now_of(viewer) + batch_time(viewer);
    TAILQ_INSERT_TAIL(&viewer->pool->batched, viewer, in_batched);
}

static void cancel_flush(sp_viewer *viewer) {
    if (viewer->flush_at) TAILQ_REMOVE(&viewer->pool->batched, viewer, in_batched);
    viewer->flush_at = 0;
}

static void write_packet(sp_viewer *viewer, sp_packet *packet) {
    viewer->pool->counts.bytes_sent += (int64_t)packet->size;
    viewer->writing = !viewer->pool->write(viewer->socket, packet);
}

static void write_outbox(sp_viewer *viewer) {
    while (!viewer->writing && viewer->outbox.count) {
        sp_packet *packet = sp_outbox_take(&viewer->outbox);
        write_packet(viewer, packet);
        sp_packet_release(packet);
    }
}

/* A ping cannot be answered before what was sent ahead of it has arrived, and the kernel hides how
 * far that has come. So a large packet, such as a map, gets the time that a slow link needs. */
static void allow_time_for(sp_viewer *viewer, const sp_packet *packet) {
    if (packet->size < LARGE_PACKET_BYTES) return;
    if (viewer->receiving_until < now_of(viewer)) viewer->receiving_until = now_of(viewer);
    viewer->receiving_until += (sp_time)packet->size * SP_SECOND / SLOW_LINK_BYTES_A_SECOND;
    viewer->last_ping_before_them = viewer->frames.flow.ping_number;
}

bool sp_viewer_send(sp_viewer *viewer, sp_packet *packet, sp_delivery delivery) {
    if (viewer->closed) return false;
    if (!packet)
        return sp_viewer_disconnect(viewer, spate_REASON_SERVER_FULL,
                                    "The server is out of memory.");
    if (delivery == SP_SEND_RELIABLE) allow_time_for(viewer, packet);
    bool batched = batch_time(viewer);
    if (!batched && !viewer->writing && !viewer->outbox.count) {
        write_packet(viewer, packet);
        return true;
    }
    bool queued = sp_outbox_put(&viewer->outbox, packet, delivery, now_of(viewer));
    if (batched && !sp_outbox_is_half_full(&viewer->outbox))
        schedule_flush(viewer);
    else
        write_outbox(viewer);
    if (queued || delivery >= SP_SEND_DROPPABLE) return queued;
    return sp_viewer_disconnect(viewer, spate_REASON_STALLED,
                                "Your connection fell too far behind.");
}

void sp_viewer_send_message(sp_viewer *viewer, const spate_ServerMessage *message,
                            sp_delivery delivery) {
    sp_packet *packet = sp_packet_of(message);
    sp_viewer_send(viewer, packet, delivery);
    sp_packet_release(packet);
}

bool sp_viewer_notify(sp_viewer *viewer, spate_Reason reason, const char *format, ...) {
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_notice_tag,
                                   .kind.notice.reason = reason};
    SP_FORMAT_ARGUMENTS(message.kind.notice.text, sizeof message.kind.notice.text, format);
    sp_text_clean(message.kind.notice.text, true);
    sp_viewer_send_message(viewer, &message, SP_SEND_DROPPABLE);
    return false;
}

bool sp_viewer_disconnect(sp_viewer *viewer, spate_Reason reason, const char *format, ...) {
    if (viewer->closed) return false;
    viewer->closed = true;
    viewer->next_closed = viewer->pool->closed;
    viewer->pool->closed = viewer;
    viewer->goodbye = malloc(sizeof *viewer->goodbye);
    if (!viewer->goodbye) return false;
    viewer->goodbye->reason = reason;
    SP_FORMAT_ARGUMENTS(viewer->goodbye->text, sizeof viewer->goodbye->text, format);
    sp_text_clean(viewer->goodbye->text, false);
    return false;
}

const spate_Goodbye *sp_viewer_goodbye(const sp_viewer *viewer) {
    static const spate_Goodbye NO_MEMORY = {.reason = spate_REASON_SERVER_FULL,
                                            .text = "The server is out of memory."};
    return viewer->closed && !viewer->goodbye ? &NO_MEMORY : viewer->goodbye;
}

static bool is_blocked(const sp_viewer *viewer) {
    return viewer->writing && viewer->outbox.count;
}

static void note_skip(sp_viewer *viewer, bool was_behind) {
    viewer->pool->counts.skips += viewer->frames.flow.behind && !was_behind;
}

/* Judges the link, and drops the frames that wait for a viewer who is behind. */
static void update_flow(sp_viewer *viewer) {
    sp_time oldest =
        is_blocked(viewer) ? viewer->outbox.waiting[0].since + batch_time(viewer) : SP_NEVER;
    bool was_behind = viewer->frames.flow.behind;
    viewer->frames.batched = batch_time(viewer);
    sp_frame_sender_update(&viewer->frames, oldest, now_of(viewer));
    note_skip(viewer, was_behind);
    if (viewer->frames.flow.behind) sp_outbox_drop_frames(&viewer->outbox);
}

void sp_viewer_on_writable(sp_viewer *viewer) {
    update_flow(viewer);
    viewer->writing = false;
    viewer->last_progress = now_of(viewer);
    write_outbox(viewer);
}

/* Players are pinged more often, and so are those whose detail has just changed. */
static bool ping_is_due(const sp_viewer *viewer) {
    sp_time now = now_of(viewer);
    bool settling = now - viewer->frames.changed < SETTLING_TIME && !batch_time(viewer);
    sp_time gap = viewer->role == SP_VIEWER_PLAYER || settling ? QUICK_PINGS : SLOW_PINGS;
    return sp_flow_control_ping_is_due(&viewer->frames.flow, gap, now) ||
           sp_frame_sender_wants_ping(&viewer->frames, now);
}

static void ping(sp_viewer *viewer) {
    sp_flow_control *flow = &viewer->frames.flow;
    sp_flow_control_ping(flow, now_of(viewer));
    spate_ServerMessage message = {
        .which_kind = spate_ServerMessage_ping_tag,
        .kind.ping = {flow->ping_number, (uint32_t)(flow->last_rtt / SP_MILLISECOND)}};
    sp_viewer_send_message(viewer, &message, SP_SEND_RELIABLE);
}

void sp_viewer_on_pong(sp_viewer *viewer, uint32_t number) {
    if (number == viewer->frames.flow.ping_number && number != viewer->last_ping_before_them)
        viewer->receiving_until = 0;
    bool was_behind = viewer->frames.flow.behind;
    sp_frame_sender_on_pong(&viewer->frames, number, now_of(viewer));
    note_skip(viewer, was_behind);
    /* Each moment until the next answer is one without frames. */
    if (viewer->frames.flow.behind && !batch_time(viewer) && ping_is_due(viewer)) ping(viewer);
}

void sp_viewer_update(sp_viewer *viewer, sp_time last_input, sp_time silence_time) {
    sp_time now = now_of(viewer);
    bool receiving = viewer->receiving_until && now < viewer->receiving_until + STALL_TIME;
    if (!receiving && now - last_input > silence_time) {
        sp_viewer_disconnect(viewer, spate_REASON_TIMED_OUT, "Nothing was heard for %g seconds.",
                             (double)silence_time / SP_SECOND);
    } else if (!receiving && viewer->frames.flow.ping_sent < now - STALL_TIME &&
               viewer->last_progress < now - STALL_TIME) {
        sp_viewer_disconnect(viewer, spate_REASON_STALLED, "A ping went unanswered for %d seconds.",
                             (int)(STALL_TIME / SP_SECOND));
    } else {
        update_flow(viewer);
        if (!ping_is_due(viewer)) return;
        if (batch_time(viewer))
            schedule_flush(viewer);
        else
            ping(viewer);
    }
}

/* A ping goes last, and is timed from now, so that batching is not taken for a backlog. */
static void flush_batch(sp_viewer *viewer) {
    if (!viewer->closed && ping_is_due(viewer)) ping(viewer);
    cancel_flush(viewer);
    write_outbox(viewer);
}

/* What is dropped is tried again with the next frame that names it. */
static void send_seats(sp_viewer *viewer, sp_team_set teams, sp_delivery delivery) {
    sp_team_set lacked = sp_team_set_difference(teams, viewer->known_seats);
    if (!viewer->state || !sp_team_set_any(lacked)) return;
    sp_packet *packet = sp_seat_table_encode(viewer->state->seats, lacked);
    if (sp_viewer_send(viewer, packet, delivery))
        viewer->known_seats = sp_team_set_union(viewer->known_seats, lacked);
    sp_packet_release(packet);
}

static void take_state(sp_viewer *viewer, sp_publication *state) {
    sp_publication *old = viewer->state;
    viewer->state = state->seats ? sp_publication_retain(state) : NULL;
    viewer->known_seats =
        old && state->seats ? sp_seat_table_unchanged(old->seats, state->seats, viewer->known_seats)
                            : SP_NO_TEAMS;
    sp_publication_release(old);
    sp_team_set own = SP_NO_TEAMS;
    if (viewer->told_own) sp_team_set_add(&own, viewer->told_own - 1);
    viewer->told_own = viewer->frames.quality.own;
    if (viewer->told_own) sp_team_set_add(&own, viewer->told_own - 1);
    send_seats(viewer, own, SP_SEND_RELIABLE);
}

static void on_publication(void *context, sp_publication *publication) {
    if (publication->kind == SP_PUBLISH_STATE) {
        sp_viewer_check_teams(context, (int)publication->summary.teams);
        take_state(context, publication);
    }
    sp_delivery delivery = publication->kind == SP_PUBLISH_STATE  ? SP_SEND_COALESCE
                           : publication->kind == SP_PUBLISH_CHAT ? SP_SEND_DROPPABLE
                                                                  : SP_SEND_RELIABLE;
    sp_viewer_send(context, publication->packet, delivery);
}

static void on_restart(void *context, sp_point map_size) {
    sp_viewer *viewer = context;
    sp_frame_sender_restart(&viewer->frames, map_size);
    viewer->has_leaves = false;
}

static bool has_room_for_frame(sp_viewer *viewer) {
    if (!viewer->frames.feed.held.partial ||
        sp_outbox_bytes(&viewer->outbox) < MAX_QUEUED_VIEW_BYTES)
        return true;
    write_outbox(viewer); /* a batch need not wait */
    return sp_outbox_bytes(&viewer->outbox) < MAX_QUEUED_VIEW_BYTES;
}

static void send_frame(sp_viewer *viewer, sp_packet *packet) {
    sp_frame_sender *frames = &viewer->frames;
    if (!has_room_for_frame(viewer) || !sp_viewer_send(viewer, packet, SP_SEND_FRAME)) {
        sp_frame_sender_fall_behind(frames, now_of(viewer));
        return;
    }
    viewer->pool->counts.frames_sent++;
    size_t padding_size = sp_frame_sender_padding(frames, packet->size, now_of(viewer));
    if (padding_size) {
        sp_packet *padding = sp_padding_packet(padding_size);
        sp_viewer_send(viewer, padding, SP_SEND_FRAME);
        sp_packet_release(padding);
    }
    if (!batch_time(viewer) && sp_frame_sender_wants_ping(frames, now_of(viewer))) ping(viewer);
}

static void send_field(sp_viewer *viewer, sp_packet *field, sp_packet *leaves) {
    if (viewer->frames.flow.behind || viewer->writing) return;
    if (!viewer->has_leaves) sp_viewer_send(viewer, leaves, SP_SEND_RELIABLE);
    viewer->has_leaves = true;
    sp_viewer_send(viewer, field, SP_SEND_FRAME);
}

static void on_frame(void *context, sp_frame_cache *cache, sp_packet *leaves) {
    sp_viewer *viewer = context;
    bool was_behind = viewer->frames.flow.behind;
    sp_packet *packet = sp_frame_sender_next(&viewer->frames, cache, now_of(viewer));
    if (packet && viewer->state) send_seats(viewer, cache->named, SP_SEND_DROPPABLE);
    if (packet) send_frame(viewer, packet);
    note_skip(viewer, was_behind);
    for (int i = 0; i < cache->frame->field_count; i++)
        if (cache->frame->fields[i].team == viewer->shown_field)
            send_field(viewer, cache->frame->fields[i].packet, leaves);
}

static void add_demand(void *context, sp_shedding shedding, sp_demand *demand) {
    sp_viewer *viewer = context;
    update_flow(viewer);
    sp_quality_limit limit =
        viewer->role == SP_VIEWER_PLAYER
            ? (sp_quality_limit){0, shedding.slows_players}
            : (sp_quality_limit){shedding.level, shedding.slows_spectators || shedding.level,
                                 shedding.strict};
    sp_frame_sender_add_demand(&viewer->frames, limit, demand);
    if (viewer->shown_field >= 0 && !viewer->frames.flow.behind)
        sp_team_set_add(&demand->fields, viewer->shown_field);
}

sp_viewer *sp_viewer_create(sp_viewer_pool *pool, void *socket, void *owner) {
    static const sp_subscriber_ops OPS = {on_publication, on_restart, on_frame, add_demand,
                                          offsetof(sp_viewer, outbox.waiting[8])};
    sp_viewer *viewer = malloc(sizeof *viewer);
    if (!viewer) return NULL;
    *viewer = (sp_viewer){.pool = pool,
                          .socket = socket,
                          .owner = owner,
                          .subscriber = {&OPS, viewer},
                          .shown_field = NO_FIELD};
    sp_frame_sender_init(&viewer->frames, *pool->now);
    return viewer;
}

void sp_viewer_destroy(sp_viewer *viewer) {
    if (viewer->flush_at && viewer->goodbye && viewer->goodbye->reason != spate_REASON_UNKNOWN) {
        sp_outbox_drop_frames(&viewer->outbox); /* so that a result is sure of a place */
        write_outbox(viewer);
    }
    cancel_flush(viewer);
    sp_channel_unsubscribe(&viewer->subscriber);
    sp_outbox_clear(&viewer->outbox);
    sp_publication_release(viewer->state);
    free(viewer->goodbye);
    free(viewer);
}

void sp_viewer_set_role(sp_viewer *viewer, sp_viewer_role role) {
    viewer->role = role;
}

void sp_viewer_set_team(sp_viewer *viewer, int team) {
    sp_frame_sender_set_team(&viewer->frames, team);
}

void sp_viewer_limit_teams(sp_viewer *viewer) {
    viewer->limits_teams = true;
}

bool sp_viewer_check_teams(sp_viewer *viewer, int teams) {
    return !viewer->limits_teams || teams <= SP_MAX_LISTED_TEAMS ||
           sp_viewer_disconnect(viewer, spate_REASON_WRONG_VERSION,
                                "This room has %d teams, and more than %d need version %d of the "
                                "protocol. Upgrade the client, or reload the page.",
                                teams, SP_MAX_LISTED_TEAMS, SP_PROTOCOL_VERSION);
}

bool sp_viewer_set_detail(sp_viewer *viewer, spate_Detail detail) {
    return sp_frame_sender_set_detail(&viewer->frames, detail, now_of(viewer));
}

bool sp_viewer_set_frame_rate(sp_viewer *viewer, spate_FrameRate frame_rate) {
    return sp_frame_sender_set_frame_rate(&viewer->frames, frame_rate, now_of(viewer));
}

void sp_viewer_set_view(sp_viewer *viewer, const spate_View *view) {
    sp_frame_sender_set_view(&viewer->frames, view, now_of(viewer));
}

bool sp_viewer_wants_pictures(const sp_viewer *viewer) {
    return viewer->frames.quality.detail != spate_DETAIL_NONE;
}

void sp_viewer_show_field(sp_viewer *viewer, int team) {
    viewer->shown_field = team;
}

sp_subscriber *sp_viewer_subscriber(sp_viewer *viewer) {
    return &viewer->subscriber;
}

sp_viewer_status sp_viewer_status_of(const sp_viewer *viewer) {
    return (sp_viewer_status){.lag = sp_flow_control_lag(&viewer->frames.flow, now_of(viewer)),
                              .queued_bytes = (int64_t)sp_outbox_bytes(&viewer->outbox),
                              .blocked = is_blocked(viewer),
                              .behind = viewer->frames.flow.behind};
}

sp_viewer_pool *sp_viewer_pool_create(sp_write_function *write, const sp_time *now) {
    sp_viewer_pool *pool = malloc(sizeof *pool);
    if (!pool) return NULL;
    *pool = (sp_viewer_pool){.write = write, .now = now};
    TAILQ_INIT(&pool->batched);
    return pool;
}

void sp_viewer_pool_destroy(sp_viewer_pool *pool) {
    free(pool);
}

sp_viewer_counts sp_viewer_pool_counts(const sp_viewer_pool *pool) {
    return pool->counts;
}

void sp_viewer_pool_set_batch(sp_viewer_pool *pool, int frames) {
    pool->batch = frames;
}

sp_time sp_viewer_pool_next_flush(const sp_viewer_pool *pool) {
    return TAILQ_EMPTY(&pool->batched) ? SP_NEVER : TAILQ_FIRST(&pool->batched)->flush_at;
}

void sp_viewer_pool_flush(sp_viewer_pool *pool) {
    for (int i = 0; i < BATCHES_AT_ONCE && sp_viewer_pool_next_flush(pool) <= *pool->now; i++)
        flush_batch(TAILQ_FIRST(&pool->batched));
}

void *sp_viewer_pool_take_closed(sp_viewer_pool *pool) {
    sp_viewer *viewer = pool->closed;
    if (!viewer) return NULL;
    pool->closed = viewer->next_closed;
    return viewer->owner;
}
