#include "client/window/paged_list.h"

#include <stdlib.h>
#include <string.h>

void sp_paged_list_add(sp_paged_list *list, sp_list_part part) {
    if (!part.skip) list->pending_count = 0;
    if (part.skip != list->pending_count) return;
    uint32_t count = part.skip + part.count;
    if (part.count) {
        char *grown = realloc(list->pending, count * part.item_size);
        if (!grown) return;
        memcpy(grown + part.skip * part.item_size, part.items, part.count * part.item_size);
        list->pending = grown;
    }
    list->pending_count = count;
    if (count < part.total && count < SP_PAGED_LIST_MAX) return;
    free(list->items);
    *list = (sp_paged_list){.items = list->pending, .count = (int)count};
}

void sp_paged_list_clear(sp_paged_list *list) {
    free(list->items);
    free(list->pending);
    *list = (sp_paged_list){0};
}
