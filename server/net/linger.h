/* The sockets that the lobby is done with, in the order in which their time is up. It says which
 * must close to make room: one of the address that holds the most, so that a flood from one address
 * pushes out only its own. It touches no socket, and belongs to one thread. */
#pragma once

#include "common/base/rate_limit.h"
#include "server/session/address.h"

#include <sys/queue.h>

enum { SP_MAX_LINGERING = 1024, SP_LINGER_SLOTS = 1 << 14 };

/* Addresses are hashed into these with a secret key, and a few share one. */
typedef struct {
    int sockets, downloads;
    sp_rate_limit tls_handshakes, api_requests;
} sp_linger_share;

typedef struct sp_lingerer {
    TAILQ_ENTRY(sp_lingerer) in_list;
    sp_linger_share *share;
    sp_time deadline;
} sp_lingerer;

typedef struct {
    TAILQ_HEAD(, sp_lingerer) sockets;
    int count, capacity;
    uint64_t key;
    sp_linger_share shares[SP_LINGER_SLOTS];
} sp_linger_list;

/* The list must be zeroed. */
void sp_linger_init(sp_linger_list *list, int capacity, uint64_t key);

sp_linger_share *sp_linger_share_of(sp_linger_list *list, const sp_address *address);

/* The socket to remove before `share`, which may hold `max_share`, gets another; or NULL. */
sp_lingerer *sp_linger_victim(const sp_linger_list *list, const sp_linger_share *share,
                              int max_share);

/* No deadline in the list may be later than this one. */
void sp_linger_add(sp_linger_list *list, sp_lingerer *socket, sp_linger_share *share,
                   sp_time deadline);
void sp_linger_remove(sp_linger_list *list, sp_lingerer *socket);
