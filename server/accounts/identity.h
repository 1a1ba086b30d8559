/* Who a client has proved to be. Zeroed, it is a guest with no key. */
#pragma once

#include "proto/spate.pb.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t account; /* 0 for a guest */
    uint64_t device; /* tells its key from others; 0 if it has none */
    spate_Role role;
} sp_identity;

static inline bool sp_identity_is_same_person(const sp_identity *a, const sp_identity *b) {
    return (a->account && a->account == b->account) || (a->device && a->device == b->device);
}
