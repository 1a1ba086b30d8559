/* Brings a table into the cache before it is read in an order that the processor cannot guess. */
#pragma once

#include <stddef.h>

/* Unless this is inlined first, gcc finds that it has no effect and drops the call. */
static inline __attribute__((always_inline)) void sp_prefetch(const void *table, size_t size) {
    enum { CACHE_LINE = 64 };
    for (size_t at = 0; at < size; at += CACHE_LINE)
        __builtin_prefetch((const char *)table + at);
}
