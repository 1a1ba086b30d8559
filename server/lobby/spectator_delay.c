#include "server/lobby/spectator_delay.h"

#include "server/lobby/channel.h"
#include "server/lobby/fanout.h"
#include "server/lobby/room.h"
#include "server/lobby/upload.h"

#include <stdlib.h>

/* As the line fills, chat is dropped first, and then all but the cues that frame a match. */
enum { MAX_CUES = 8192, CUES_FOR_CHAT = MAX_CUES / 4, KEPT_FOR_MATCHES = 64 };
#define PROGRESS_GAP (100 * SP_MILLISECOND)

typedef struct {
    enum { SHOW, RESULT, BEGIN, PROGRESS, END } kind;
    uint32_t tick; /* PROGRESS, END */
    sp_time due;
    sp_packet *packet;       /* SHOW, RESULT; for BEGIN, the map */
    sp_delayed_source *feed; /* BEGIN */
    sp_upload *map;          /* BEGIN; may be NULL */
    sp_recording *recording; /* END */
} cue;

struct sp_spectator_delay {
    sp_channel screen;
    sp_delayed_source *feed; /* of `live` */
    sp_live_match *live;
    int backlog;

    sp_delayed_source *unannounced; /* of the room's match, until that is ready to be followed */
    sp_time next_progress, last_due;
    uint32_t first, count;
    cue line[MAX_CUES];
};

static void release_cue(const sp_room *room, cue *done) {
    sp_packet_release(done->packet);
    sp_delayed_source_release(done->feed);
    sp_upload_release(done->map);
    if (done->recording) room->lobby->services.archive.release(done->recording);
}

static void line_up(sp_room *room, cue next, uint32_t places) {
    sp_spectator_delay *gallery = room->gallery;
    next.due = room->lobby->now + room->spectator_delay * SP_SECOND;
    if (next.due > gallery->last_due) gallery->last_due = next.due;
    if (gallery->count < places)
        gallery->line[(gallery->first + gallery->count++) % MAX_CUES] = next;
    else
        release_cue(room, &next);
}

static void drop_first(const sp_room *room, sp_spectator_delay *gallery) {
    release_cue(room, &gallery->line[gallery->first]);
    gallery->first = (gallery->first + 1) % MAX_CUES;
    gallery->count--;
}

static void drop_live(sp_spectator_delay *gallery) {
    if (gallery->live) sp_live_stop(gallery->live);
    sp_live_release(gallery->live);
    sp_delayed_source_release(gallery->feed);
    gallery->live = NULL;
    gallery->feed = NULL;
}

static void seat_everyone(sp_room *room) {
    sp_connection *member;
    SP_EACH_MEMBER(member, room)
        sp_channel_seat(member);
}

bool sp_spectator_delay_set_delay(sp_room *room, int seconds) {
    if (seconds && !room->gallery) {
        room->gallery = calloc(1, sizeof *room->gallery);
        if (!room->gallery) return false;
        sp_channel_copy(&room->gallery->screen, &room->screen);
        seat_everyone(room);
    }
    room->spectator_delay = seconds;
    return true;
}

void sp_spectator_delay_destroy(sp_room *room) {
    sp_spectator_delay *gallery = room->gallery;
    if (!gallery) return;
    room->gallery = NULL;
    seat_everyone(room);
    while (gallery->count)
        drop_first(room, gallery);
    drop_live(gallery);
    sp_delayed_source_release(gallery->unannounced);
    sp_channel_clear(&gallery->screen);
    free(gallery);
}

/* The result that the room still shows comes with the present, after the room's state. */
void sp_spectator_delay_end_delay(sp_room *room) {
    for (sp_spectator_delay *gallery = room->gallery; gallery && gallery->count;
         drop_first(room, gallery)) {
        const cue *next = &gallery->line[gallery->first];
        if (next->kind == RESULT && next->packet != room->screen.result)
            sp_channel_show(room, &gallery->screen, next->packet);
    }
    sp_spectator_delay_destroy(room);
}

sp_channel *sp_spectator_delay_screen(sp_spectator_delay *gallery) {
    return &gallery->screen;
}

sp_live_match *sp_spectator_delay_live(const sp_spectator_delay *gallery) {
    return gallery->live;
}

int sp_spectator_delay_backlog(const sp_spectator_delay *gallery) {
    return gallery ? gallery->backlog : 0;
}

int sp_spectator_delay_longest_wait(const sp_room *room) {
    return sp_max(room->spectator_delay,
                  (int)((room->gallery->last_due - room->lobby->now) / SP_SECOND));
}

void sp_spectator_delay_show(sp_room *room, sp_packet *packet) {
    if (!room->gallery || !packet) return;
    const sp_channel *present = &room->screen;
    bool chat = packet != present->map && packet != present->state;
    if (packet == present->result)
        line_up(room, (cue){RESULT, .packet = sp_packet_retain(packet)}, MAX_CUES);
    else
        line_up(room, (cue){SHOW, .packet = sp_packet_retain(packet)},
                chat ? CUES_FOR_CHAT : MAX_CUES - KEPT_FOR_MATCHES);
}

void sp_spectator_delay_begin(sp_room *room, sp_delayed_source *feed) {
    if (!room->gallery) return;
    room->gallery->unannounced = sp_delayed_source_retain(feed);
    room->gallery->backlog++;
}

static void note_progress(sp_room *room) {
    sp_spectator_delay *gallery = room->gallery;
    sp_live_state state = sp_live_state_of(room->live);
    if (state != SP_LIVE_READY && state != SP_LIVE_OVER) return;
    if (gallery->unannounced)
        line_up(room,
                (cue){BEGIN, .packet = sp_packet_retain(room->screen.map),
                      .feed = gallery->unannounced, .map = sp_upload_retain(room->own_map)},
                MAX_CUES);
    gallery->unannounced = NULL;
    if (room->lobby->now < gallery->next_progress) return;
    gallery->next_progress = room->lobby->now + PROGRESS_GAP;
    line_up(room, (cue){PROGRESS, .tick = sp_live_shown_tick(room->live)},
            MAX_CUES - KEPT_FOR_MATCHES);
}

void sp_spectator_delay_end(sp_room *room) {
    sp_spectator_delay *gallery = room->gallery;
    if (!gallery) return;
    note_progress(room);
    sp_delayed_source_release(gallery->unannounced); /* of a match that could not be set up */
    gallery->unannounced = NULL;
    line_up(room, (cue){END, .tick = sp_live_shown_tick(room->live), .recording = room->recording},
            MAX_CUES);
    room->recording = NULL;
}

static void let_go_of_map(void *map) {
    sp_upload_release(map);
}

/* If there is no follower, spectators get no frames of this match, but still its result. */
static void follow(sp_room *room, const cue *begin) {
    sp_spectator_delay *gallery = room->gallery;
    const sp_services *services = &room->lobby->services;
    if (gallery->screen.map != begin->packet)
        sp_channel_show(room, &gallery->screen, begin->packet);
    sp_channel_restart(room, &gallery->screen);
    gallery->live =
        begin->feed ? sp_delayed_source_follow(begin->feed, let_go_of_map, begin->map) : NULL;
    if (!gallery->live) return;
    sp_upload_retain(begin->map);
    gallery->feed = sp_delayed_source_retain(begin->feed);
    if (!services->play(services->context, gallery->live)) drop_live(gallery);
}

/* Returns false if the cue has to wait for the follower. */
static bool carry_out(sp_room *room, const cue *next, bool follower_is_done) {
    sp_spectator_delay *gallery = room->gallery;
    if (next->kind <= RESULT) sp_channel_show(room, &gallery->screen, next->packet);
    if (next->kind == BEGIN) follow(room, next);
    if (next->kind >= PROGRESS && gallery->feed)
        sp_delayed_source_allow(gallery->feed, next->tick, next->kind == END);
    if (next->kind != END) return true;
    if (gallery->live && !follower_is_done) return false;
    drop_live(gallery);
    gallery->backlog--;
    return true;
}

void sp_spectator_delay_advance(sp_room *room) {
    sp_spectator_delay *gallery = room->gallery;
    if (!gallery) return;
    if (room->live) note_progress(room);
    seat_everyone(room);
    bool done = gallery->live && sp_live_state_of(gallery->live) >= SP_LIVE_OVER;
    if (gallery->live) sp_fanout(room, &gallery->screen);
    while (gallery->count && gallery->line[gallery->first].due <= room->lobby->now &&
           carry_out(room, &gallery->line[gallery->first], done)) {
        done &= gallery->live != NULL;
        drop_first(room, gallery);
    }
    if (!room->spectator_delay && !gallery->count && !room->live) sp_spectator_delay_destroy(room);
}
