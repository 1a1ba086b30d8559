/* The real lobby, matches and client links on one thread, with a fake clock and fake pipes.
 * Every frame that a client decodes is checked against the board that the server had. */
#pragma once

#include "client/connection/link.h"
#include "server/http/routes.h"
#include "tests/support/audit.h"

enum { RIG_CLIENTS = 256, RIG_MATCHES = 16, PIPE_BYTES = 1 << 16, PIPE_STEPS = 256 };
#define RIG_STEP (4 * SP_MILLISECOND)
#define RIG_EPOCH 1800000000 /* the Unix time at which `now` was 0 */
#define RIG_TOKEN "the operator's secret"

typedef struct rig rig;

typedef struct {
    rig *owner;
    sp_link link;
    sp_device_key key;
    sp_session *connection; /* NULL once the server has closed it */

    /* The way from the server. A test may change these at any time. */
    bool stalled;         /* the client reads nothing, and so says nothing new */
    bool cut;             /* nothing passes either way, and neither end is told */
    int bytes_per_second; /* 0 is unlimited */
    int delay_steps;      /* below PIPE_STEPS */
    size_t piece;         /* both ends get their bytes this many at a time; 0 is all at once */

    int frames, keyframes, gaps, results, lines, notices, fields;
    uint32_t last_tick;
    sp_time frame_age; /* of the last, since its tick was first played */
    spate_Result result;
    spate_ChatLine line;
    spate_Notice notice;
    spate_Roster roster;
    spate_RoomList rooms;
    spate_RecordingList recordings;
    spate_Timeline timeline;
    size_t leaves_size, ways_size;
    /* May be NULL. Sees each message, after the counts above have. */
    void (*on_message)(void *self, const spate_ServerMessage *message);
    void *context; /* for that */

    uint8_t pipe[PIPE_BYTES];
    uint64_t written, delivered, written_by[PIPE_STEPS];
    sp_packet *unsent[2]; /* the rest of a write, and a goodbye */
    size_t unsent_from;
} client;

struct rig {
    sp_catalog catalog; /* "yard", which is 96 by 64, and "field", which is 256 by 192 */
    sp_game_config config;
    sp_services services;
    sp_lobby *lobby;
    sp_routes *routes;
    audit checked;
    sp_time now, wake_at;
    sp_time build_time; /* that each new match takes to prepare */
    bool workers_held, encoders_held, store_held;
    bool skips_audit; /* for a replay of a match that was played elsewhere */
    uint64_t chance;
    client *clients[RIG_CLIENTS];
    int client_count;
    struct {
        sp_live_match *live;
        sp_field_cache *cache;
        sp_time next_tick;
    } matches[RIG_MATCHES];
    int match_count;
    char log[1 << 16]; /* it starts again when it is full */
    int logged_results;
};

/* Two teams on the yard, with no bots. Change `config` or `services`, and then call `rig_start`. */
rig *rig_create(void);
void rig_start(rig *world);

/* Gives it a real store, before `rig_start`. A NULL path keeps that in memory. The store outlasts
 * `rig_stop`; calling this again closes it first. Its jobs run in each step, unless it is held. */
void rig_use_store(rig *world, const char *path);

void rig_stop(rig *world); /* so that it can be started again */
void rig_destroy(rig *world);

void rig_run(rig *world, int milliseconds);

/* Runs until the client's room is in this phase, which must be within a few minutes. */
void rig_run_until(client *member, spate_Phase phase);

/* Connects from 10.0.0.`host`, or from loopback if that is 0. The hello has yet to be sent. */
client *rig_connect(rig *world, const char *name, const char *operator_token, int host);
client *rig_connect_with_key(rig *world, const char *name, const char *operator_token, int host,
                             const sp_device_key *key);

/* Connects from loopback and joins, and lets that take effect. */
client *rig_join(rig *world, const char *name, spate_Join join);

/* Sends, and lets that take effect. */
void rig_send(client *sender, spate_ClientMessage message);
#define SEND(sender, kind_name, ...)                                                            \
    rig_send(sender, (spate_ClientMessage){.which_kind = spate_ClientMessage_##kind_name##_tag, \
                                           .kind.kind_name = {__VA_ARGS__}})

#define JOIN(world, name, ...) rig_join(world, name, (spate_Join){__VA_ARGS__})

/* Sends any bytes at all, and lets that take effect. */
void rig_send_bytes(client *sender, const void *bytes, size_t size);

/* Closes the client's end. */
void rig_hang_up(client *leaver);

/* Closes it if need be, and frees it. No time passes. */
void rig_forget(client *leaver);

/* The world of the only match in play. A test may change it between runs. */
sp_world *rig_world(const rig *world);

/* Hands every particle of a team to another. */
void rig_beat(rig *world, int loser, int winner);

/* Asks for a page as HTTP would, and returns its status, or 0 if it is not the lobby's. */
int rig_get(rig *world, const char *path, char *body, size_t capacity);

/* A value from /metrics. The name is without "spate_". */
long long rig_metric(rig *world, const char *name);

void assert_phase(const client *member, spate_Phase phase);

void assert_disconnected(const client *member, spate_Reason reason, const char *words);

/* Requires that exactly one notice has come since the last call. */
void assert_refused(client *member, spate_Reason reason, const char *words);
