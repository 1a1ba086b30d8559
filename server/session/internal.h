/* The data of sessions, for the files of this folder alone. */
#pragma once

#include "common/wire/framer.h"
#include "server/session/address_limits.h"
#include "server/session/session.h"

struct sp_session {
    sp_session_pool *pool;
    TAILQ_ENTRY(sp_session) in_pool;
    void *socket;
    sp_viewer *viewer;
    sp_address address;
    sp_address_slot *slot;

    sp_framer framer;
    sp_time opened, last_input; /* the latter is 0 until a byte has come */
    sp_rate_limit reads, messages, requests;

    bool greeted, joined, is_operator;
    char name[SP_NAME_BYTES];
    sp_member *member; /* while it is in a room */
};

struct sp_session_pool {
    sp_session_pool_config config;
    sp_secret operator_token;
    sp_packet *welcome;
    TAILQ_HEAD(, sp_session) sessions;
    int count;
    sp_session_counts counts;
    sp_address_table addresses;
};

static inline sp_time sp_session_now(const sp_session *session) {
    return session->pool->config.game->now;
}

/* Whether it is spared what is held against an address: it is the operator's, or loopback's. */
static inline bool sp_session_is_exempt(const sp_session *session) {
    return session->is_operator ||
           sp_address_is_exempt(&session->pool->config.game->config.limits, &session->address);
}
