#include "server/net/linger.h"

#include "common/base/hash.h"

void sp_linger_init(sp_linger_list *list, int capacity, uint64_t key) {
    TAILQ_INIT(&list->sockets);
    list->capacity = capacity;
    list->key = key;
}

sp_linger_share *sp_linger_share_of(sp_linger_list *list, const sp_address *address) {
    return &list->shares[sp_hash(address->bytes, sizeof address->bytes, list->key) %
                         SP_LINGER_SLOTS];
}

sp_lingerer *sp_linger_victim(const sp_linger_list *list, const sp_linger_share *share,
                              int max_share) {
    bool over_share = share->sockets >= max_share;
    if (!over_share && list->count < list->capacity) return NULL;
    sp_lingerer *victim = NULL;
    int largest = 0;
    sp_lingerer *socket;
    TAILQ_FOREACH(socket, &list->sockets, in_list) {
        if (over_share && socket->share == share) return socket;
        int held = socket->share->sockets + (socket->share == share);
        if (held <= largest) continue;
        largest = held;
        victim = socket;
    }
    return victim;
}

void sp_linger_add(sp_linger_list *list, sp_lingerer *socket, sp_linger_share *share,
                   sp_time deadline) {
    socket->share = share;
    socket->deadline = deadline;
    TAILQ_INSERT_TAIL(&list->sockets, socket, in_list);
    share->sockets++;
    list->count++;
}

void sp_linger_remove(sp_linger_list *list, sp_lingerer *socket) {
    TAILQ_REMOVE(&list->sockets, socket, in_list);
    socket->share->sockets--;
    list->count--;
}
