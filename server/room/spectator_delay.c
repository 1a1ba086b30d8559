#include "server/room/spectator_delay.h"

#include "server/room/frame_relay.h"

#include <stdlib.h>

/* As the queue fills, chat is dropped first, and then all but a match's start, end and result. */
enum { MAX_EVENTS = 8192, EVENTS_FOR_CHAT = MAX_EVENTS / 4, EVENTS_FOR_STATE = MAX_EVENTS - 64 };
#define PROGRESS_GAP (100 * SP_MILLISECOND)

typedef struct {
    enum { PUBLISH, BEGIN, PROGRESS, END } kind;
    uint32_t tick; /* PROGRESS, END */
    sp_time due;
    sp_publication *publication; /* PUBLISH; for BEGIN, the map */
    sp_delayed_source *source;   /* BEGIN */
    sp_upload *upload;           /* BEGIN */
    sp_match_tap tap;            /* END */
} delayed_event;

struct sp_spectator_delay {
    sp_spectator_delay_config config;
    sp_subscriber subscriber;
    sp_channel *channel;
    int seconds, backlog;

    sp_live_match *follower;
    sp_delayed_source *source; /* of the follower */
    delayed_event begin;       /* of the match in play, until that is ready to be followed */
    sp_time next_progress, last_due;
    uint32_t first, count;
    delayed_event queue[MAX_EVENTS];
};

static void release_event(const sp_spectator_delay *delay, delayed_event *event) {
    sp_publication_release(event->publication);
    sp_delayed_source_release(event->source);
    sp_upload_release(event->upload);
    if (event->kind == END) delay->config.on_match_shown(delay->config.context, event->tap);
    *event = (delayed_event){0};
}

static void enqueue(sp_spectator_delay *delay, delayed_event event, uint32_t limit) {
    event.due = delay->config.game->now + delay->seconds * SP_SECOND;
    if (event.due > delay->last_due) delay->last_due = event.due;
    if (delay->count < limit)
        delay->queue[(delay->first + delay->count++) % MAX_EVENTS] = event;
    else
        release_event(delay, &event);
}

static void dequeue(sp_spectator_delay *delay) {
    release_event(delay, &delay->queue[delay->first]);
    delay->first = (delay->first + 1) % MAX_EVENTS;
    delay->count--;
}

static void on_publication(void *context, sp_publication *publication) {
    sp_spectator_delay *delay = context;
    if (!delay->channel) return; /* the first ones, which the new channel starts with */
    enqueue(delay, (delayed_event){PUBLISH, .publication = sp_publication_retain(publication)},
            publication->kind == SP_PUBLISH_RESULT ? MAX_EVENTS
            : publication->kind == SP_PUBLISH_CHAT ? EVENTS_FOR_CHAT
                                                   : EVENTS_FOR_STATE);
}

sp_spectator_delay *sp_spectator_delay_create(const sp_spectator_delay_config *config) {
    static const sp_subscriber_ops OPS = {on_publication};
    sp_spectator_delay *delay = calloc(1, sizeof *delay);
    if (!delay) return NULL;
    delay->config = *config;
    delay->subscriber = (sp_subscriber){&OPS, delay};
    sp_channel_subscribe(config->present, &delay->subscriber, false, NULL);
    delay->channel = sp_channel_create(config->present);
    if (delay->channel) return delay;
    sp_spectator_delay_destroy(delay);
    return NULL;
}

static void stop_follower(sp_spectator_delay *delay) {
    if (delay->follower) sp_live_stop(delay->follower);
    sp_live_release(delay->follower);
    sp_delayed_source_release(delay->source);
    delay->follower = NULL;
    delay->source = NULL;
}

void sp_spectator_delay_destroy(sp_spectator_delay *delay) {
    while (delay->count)
        dequeue(delay);
    stop_follower(delay);
    release_event(delay, &delay->begin);
    sp_channel_unsubscribe(&delay->subscriber);
    sp_channel_destroy(delay->channel);
    free(delay);
}

sp_channel *sp_spectator_delay_channel(const sp_spectator_delay *delay) {
    return delay->channel;
}

void sp_spectator_delay_set(sp_spectator_delay *delay, int seconds) {
    delay->seconds = seconds;
}

int sp_spectator_delay_longest_wait(const sp_spectator_delay *delay) {
    return sp_max(delay->seconds, (int)((delay->last_due - delay->config.game->now) / SP_SECOND));
}

int sp_spectator_delay_backlog(const sp_spectator_delay *delay) {
    return delay ? delay->backlog : 0;
}

void sp_spectator_delay_begin_match(sp_spectator_delay *delay, sp_delayed_source *source,
                                    sp_upload *upload) {
    sp_publication *map = sp_channel_latest(delay->config.present, SP_PUBLISH_MAP);
    delay->begin = (delayed_event){BEGIN, .publication = sp_publication_retain(map),
                                   .source = sp_delayed_source_retain(source),
                                   .upload = sp_upload_retain(upload)};
    delay->backlog++;
}

static void note_progress(sp_spectator_delay *delay, sp_live_match *live) {
    sp_live_state state = sp_live_state_of(live);
    if (state != SP_LIVE_READY && state != SP_LIVE_OVER) return;
    if (delay->begin.kind == BEGIN) enqueue(delay, delay->begin, MAX_EVENTS);
    delay->begin = (delayed_event){0};
    if (delay->config.game->now < delay->next_progress) return;
    delay->next_progress = delay->config.game->now + PROGRESS_GAP;
    enqueue(delay, (delayed_event){PROGRESS, sp_live_shown_tick(live)}, EVENTS_FOR_STATE);
}

void sp_spectator_delay_end_match(sp_spectator_delay *delay, sp_live_match *live,
                                  sp_match_tap tap) {
    note_progress(delay, live);
    release_event(delay, &delay->begin); /* of a match that could not be set up */
    enqueue(delay, (delayed_event){END, sp_live_shown_tick(live), .tap = tap}, MAX_EVENTS);
}

static void release_upload(void *upload) {
    sp_upload_release(upload);
}

/* If there is no follower, spectators get no frames of this match, but still its result. */
static void start_follower(sp_spectator_delay *delay, const delayed_event *begin) {
    const sp_services *services = &delay->config.game->services;
    if (sp_channel_latest(delay->channel, SP_PUBLISH_MAP) != begin->publication)
        sp_channel_publish(delay->channel, begin->publication);
    sp_channel_restart(delay->channel);
    delay->follower = begin->source
                          ? sp_delayed_source_follow(begin->source, release_upload, begin->upload)
                          : NULL;
    if (!delay->follower) return;
    sp_upload_retain(begin->upload);
    delay->source = sp_delayed_source_retain(begin->source);
    if (!services->play(services->context, delay->follower)) stop_follower(delay);
}

/* Returns false if the event has to wait for the follower. */
static bool apply(sp_spectator_delay *delay, const delayed_event *event, bool follower_is_done) {
    if (event->kind == PUBLISH) sp_channel_publish(delay->channel, event->publication);
    if (event->kind == BEGIN) start_follower(delay, event);
    if (event->kind >= PROGRESS && delay->source)
        sp_delayed_source_allow(delay->source, event->tick, event->kind == END);
    if (event->kind != END) return true;
    if (delay->follower && !follower_is_done) return false;
    stop_follower(delay);
    delay->backlog--;
    return true;
}

static bool is_due(const sp_spectator_delay *delay) {
    return delay->count && delay->queue[delay->first].due <= delay->config.game->now;
}

bool sp_spectator_delay_update(sp_spectator_delay *delay, sp_live_match *live,
                               sp_shedding shedding) {
    if (live) note_progress(delay, live);
    bool done = delay->follower && sp_live_state_of(delay->follower) >= SP_LIVE_OVER;
    if (delay->follower) sp_relay_frames(delay->follower, delay->channel, shedding);
    while (is_due(delay) && apply(delay, &delay->queue[delay->first], done)) {
        done &= delay->follower != NULL;
        dequeue(delay);
    }
    return delay->seconds || delay->count || live;
}

bool sp_spectator_delay_take_news(sp_spectator_delay *delay) {
    return (delay->follower && sp_live_take_news(delay->follower)) || is_due(delay);
}

void sp_spectator_delay_flush_results(sp_spectator_delay *delay) {
    for (; delay->count; dequeue(delay)) {
        sp_publication *publication = delay->queue[delay->first].publication;
        if (publication && publication->kind == SP_PUBLISH_RESULT &&
            publication != sp_channel_latest(delay->config.present, SP_PUBLISH_RESULT))
            sp_channel_publish(delay->channel, publication);
    }
}
