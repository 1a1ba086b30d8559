/* The lobby's own view of itself, shared by the files of this folder alone.
 *
 * Nothing is freed in the middle of a call. A connection is only marked as dismissed, and a room
 * only as changed; `settle` in lobby.c acts on both before control returns to the caller. */
#pragma once

#include "common/wire/framer.h"
#include "server/lobby/address_limits.h"
#include "server/lobby/credits.h"
#include "server/lobby/flow_control.h"
#include "server/lobby/load_shedder.h"
#include "server/lobby/log.h"
#include "server/lobby/outbox.h"
#include "server/lobby/rate_limit.h"
#include "server/lobby/sides.h"

#include <sys/queue.h>

enum { SP_NO_TEAM = -1, SP_NO_BOT = -1 };

typedef struct sp_room sp_room;
typedef struct sp_replay_room sp_replay_room;
typedef struct sp_spectator_delay sp_spectator_delay;
typedef struct sp_segment_publisher sp_segment_publisher;
typedef struct sp_upload sp_upload;

/* What one audience of a room has been shown, kept for those who join it. A room has a screen for
 * the present, and another for spectators who are delayed. Any packet may be NULL. */
typedef struct {
    sp_packet *map, *timeline, *state, *result, *leaves;
    int cells;              /* of the map */
    spate_RoomInfo summary; /* of `state` */
} sp_channel;

struct sp_connection {
    sp_lobby *lobby;
    void *socket;
    sp_address address;
    sp_guard_slot *guard;
    TAILQ_ENTRY(sp_connection) in_lobby, in_room, in_crowd;

    sp_framer framer;
    sp_outbox outbox;
    bool writing; /* the socket has part of a packet still to send */
    sp_time turn; /* when its outbox is next written, or 0 unless it waits in the crowd */
    sp_flow_control pace;
    sp_time connected, last_heard, last_progress;
    sp_time receiving_until; /* by when a slow link will have the large packets sent so far */
    uint32_t last_ping_before_them;
    sp_rate_limit pieces, messages, requests;

    bool greeted, is_operator;
    sp_room *room;
    sp_channel *screen;
    sp_member member;
    int team;        /* or SP_NO_TEAM */
    int shown_field; /* a team, or SP_NO_TEAM */
    bool has_leaves, has_effects;

    bool dismissed;
    spate_Reason reason; /* UNKNOWN if the client went by itself */
    sp_packet *goodbye;
    sp_connection *next_dismissed;
};

/* A seat is a player's if it has a member, and then the player is away unless it has a connection.
 * Otherwise it is its bot's, or open. */
typedef struct {
    sp_member member;
    sp_connection *connection;
    sp_time dropped_at, kept_until;
    bool ready;
    sp_time
        waiting_since; /* when its player said Ready, whatever the host has changed since; or 0 */
    bool idle;
    bool borrowed; /* its player sat down during the match */
    int bot;       /* or SP_NO_BOT */
    uint8_t alliance;
} sp_seat;

/* A match's last pause. */
typedef struct {
    uint32_t member; /* who asked for it */
    uint32_t teams;  /* that this member has steered; 0 again once play goes on */
    bool by_operator;
    sp_time began;
    sp_time used; /* of the limit, by all the match's pauses */
} sp_pause;

struct sp_room {
    sp_lobby *lobby;
    TAILQ_ENTRY(sp_room) in_lobby;
    char name[SP_NAME_BYTES];
    uint64_t name_key;
    sp_secret password;
    bool unlisted;
    sp_guard_slot *maker;         /* NULL for a persistent room */
    const sp_room_plan *standing; /* or NULL */
    bool pristine;                /* nobody has come in since it was reset */
    bool rotates;
    unsigned turn; /* of the rotation */
    bool autoplay; /* it has no host, and plays match after match by itself */

    sp_settings settings;
    bool operator_set_rules; /* and no host has changed them since */
    sp_bot_kind bot;         /* that takes an open seat, or stands in */
    sp_seat seats[SP_MAX_TEAMS];
    TAILQ_HEAD(, sp_connection) members;
    int member_count;
    uint32_t last_member_number;
    sp_connection *host;    /* the owner, or who acts for the owner; may be NULL */
    uint32_t owner;         /* a member's number, or 0 */
    sp_member absent_owner; /* who has no seat, and has dropped out */
    sp_time role_kept_until;
    int aborts;                  /* this host's in a row, weighed as in host_requests.c */
    sp_member past_speakers[16]; /* the last to leave after writing a line */
    unsigned past_speaker_count;
    int kicks;                 /* of players, since a match was last played to its end */
    sp_time seat_wanted_since; /* when a newcomer first found no seat between matches, or 0 */
    sp_time idle_from;         /* nobody counts as idle for the time before this */
    sp_sanctions sanctions;

    spate_Phase phase;
    sp_time phase_ends; /* or SP_NEVER */
    uint32_t match_number;
    uint64_t seed;
    sp_live_match *live;
    sp_room_budget budget;
    bool play_began;
    sp_pause pause;
    sp_credits credits[SP_MAX_TEAMS];
    uint32_t counted_teams; /* that had an army when the credits were last counted */
    sp_sides sides;
    sp_arena *arena;      /* of the last match, for the next */
    spate_Ending verdict; /* why the lobby stopped the match, if it did */
    uint32_t verdict_winners;
    sp_recording *recording;
    bool recording_failed; /* and its hosts have been told */

    sp_channel screen;
    int spectator_delay, min_spectator_delay;
    sp_spectator_delay *gallery;     /* while spectators are behind */
    sp_replay_room *cinema;          /* if it replays a recording; it then has no seats */
    sp_segment_publisher *publisher; /* while HTTP asks for it */
    sp_upload *upload;               /* on its way in */
    sp_upload *own_map;              /* that the settings point into */

    sp_time announce_at; /* when the members are next told the room's state, or SP_NEVER */
    sp_time announced, next_roster;
};

/* What /metrics counts. */
typedef struct {
    int64_t connections, bytes_sent, bytes_received, frames_sent, skips, matches;
    int64_t endings[_spate_Reason_ARRAYSIZE];
} sp_counts;

struct sp_lobby {
    sp_lobby_config config;
    sp_services services;
    sp_time now, next_sweep;
    sp_time drain_by; /* SP_NEVER unless it is draining or shutting down */
    bool shutting_down;
    uint64_t next_seed;
    sp_secret operator_token;

    TAILQ_HEAD(, sp_connection) connections, crowd;
    int connection_count;
    sp_connection *dismissed;
    TAILQ_HEAD(, sp_room) rooms;
    int room_count;

    sp_segment_publisher
        *ended_broadcasts; /* whose rooms are gone, kept for viewers who are behind */
    sp_room_plan main;
    int uploads; /* on their way in */

    sp_packet *welcome, *effects;
    sp_packet *maps[SP_MAX_MAPS], *thumbnails[SP_MAX_MAPS]; /* made when first needed */
    sp_log log;
    sp_load_shedder strain;
    sp_counts counts;
    sp_guard guard;
};

static inline bool sp_lobby_is_closing(const sp_lobby *lobby) {
    return lobby->drain_by != SP_NEVER;
}
