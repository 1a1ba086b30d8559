/* A list that the server sends in parts. `items` changes only when a list has arrived whole. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* A longer list is cut at this many items. */
enum { SP_PAGED_LIST_MAX = 1 << 16 };

/* Starts zeroed. Callers may read the members above the line. */
typedef struct {
    void *items;
    int count;
    /* ---------- */
    char *pending;
    uint32_t pending_count;
} sp_paged_list;

typedef struct {
    const void *items;
    size_t item_size;
    uint32_t count, skip, total;
} sp_list_part;

/* A part that does not follow the one before, or for which there is no memory, is ignored. */
void sp_paged_list_add(sp_paged_list *list, sp_list_part part);

/* Empties the list, and frees its memory. */
void sp_paged_list_clear(sp_paged_list *list);
