/* The scenes that most tests of the lobby begin with. */
#pragma once

#include "tests/support/rig.h"
#include "tests/support/test.h"

typedef struct {
    rig *world;
    client *ada, *bob; /* in seats 0 and 1 of `main`; Ada is the host */
    client *eve;       /* watches */
} party;

static inline rig *open_rig(int teams, int bots) {
    rig *world = rig_create();
    world->config.main.settings.teams = teams;
    world->config.main.bots = bots;
    rig_start(world);
    return world;
}

/* On a rig that has started. */
static inline party join_party(rig *world) {
    party all = {.world = world};
    all.ada = JOIN(world, "Ada", .play = true);
    all.bob = JOIN(world, "Bob", .play = true);
    all.eve = JOIN(world, "Eve", .play = false);
    return all;
}

static inline party open_party(int teams) {
    return join_party(open_rig(teams, 0));
}

static inline void begin_match(client *host) {
    SEND(host, start, 0);
    rig_run_until(host, spate_PHASE_PLAYING);
}

/* Hits are so weak that nobody is beaten unless the test sees to it. */
static inline rig *create_gentle_rig(int teams, int bots) {
    rig *world = rig_create();
    world->config.main.settings.teams = teams;
    world->config.main.bots = bots;
    world->config.main.settings.rules.attack = 2;
    world->config.main.settings.rules.advantage = -1000;
    return world;
}

static inline party open_match(int teams) {
    rig *world = create_gentle_rig(teams, 0);
    rig_start(world);
    party all = join_party(world);
    begin_match(all.ada);
    return all;
}

#define SET_RULE(host, name, value) \
    SEND(host, configure, .rules_count = 1, .rules = {{name, value}})

/* Comes back with the token that an earlier connection was given. */
static inline client *rejoin(const client *old) {
    spate_Join join = {0};
    memcpy(join.room, old->link.joined.room, sizeof old->link.joined.room);
    memcpy(join.token, old->link.joined.token, sizeof join.token);
    return rig_join(old->owner, "Somebody", join);
}

/* Joins from 10.0.0.`host`, to which the limits for one address apply. */
static inline client *join_at(rig *world, int host, const char *name, spate_Join join) {
    client *self = rig_connect(world, name, NULL, host);
    sp_link_join(&self->link, &join);
    rig_run(world, 120);
    return self;
}

static inline client *join_as_operator(rig *world) {
    client *self = rig_connect(world, "Chief", RIG_TOKEN, 0);
    SEND(self, join, .play = false);
    return self;
}

static inline bool is_host(const client *member) {
    return member->link.room.host == member->link.joined.member;
}

/* Lets time pass while these players, of whom the second may be NULL, keep steering. */
static inline void play_on(client *player, client *other, int seconds) {
    for (int second = 0; second < seconds; second++) {
        sp_link_steer(&player->link, 5, 5);
        if (other) sp_link_steer(&other->link, 90, 60);
        rig_run(player->owner, 1000);
    }
}

/* Sends a file in parts of this size, and lets that take effect. */
static inline void upload(client *host, const void *bytes, size_t size, size_t part_size) {
    spate_ClientMessage message = {.which_kind = spate_ClientMessage_upload_tag,
                                   .kind.upload = {.name = "sketch.pgm", .size = (uint32_t)size}};
    spate_Upload *next = &message.kind.upload;
    for (; next->offset < size; next->offset += next->part.size) {
        next->part.size = (pb_size_t)sp_min((int)part_size, (int)(size - next->offset));
        memcpy(next->part.bytes, (const uint8_t *)bytes + next->offset, next->part.size);
        sp_link_send(&host->link, &message);
        rig_run(host->owner, 4);
    }
    rig_run(host->owner, 120);
}

/* A picture of 70 by 50 cells, with a wall whose place depends on `style`. */
enum { SKETCH_BYTES = 13 + 70 * 50 };
static inline void draw_sketch(uint8_t picture[SKETCH_BYTES], int style) {
    snprintf((char *)picture, SKETCH_BYTES, "P5 70 50 255\n");
    for (int cell = 0; cell < 70 * 50; cell++)
        picture[13 + cell] = cell % 70 == 20 + style % 30 && cell / 70 < 30 ? 0 : 255;
}
