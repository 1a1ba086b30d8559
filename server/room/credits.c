#include "server/room/credits.h"

#include "common/base/numbers.h"
#include "common/text/text.h"

#include <string.h>

void sp_credits_count(sp_credits *credits, uint32_t tick) {
    if (tick <= credits->counted_to) return;
    credits->entries[credits->current].ticks += tick - credits->counted_to;
    credits->counted_to = tick;
    credits->latecomer_steered_last = credits->current;
}

static bool is(const spate_Controller *entry, const char *name, const char *bot) {
    return strcmp(entry->name, name) == 0 && strcmp(entry->bot, bot) == 0;
}

/* Removes the latecomer who has steered least. */
static void unlist_one(sp_credits *credits) {
    spate_Controller *end = credits->entries + credits->count--;
    spate_Controller *least = credits->entries + 1;
    for (spate_Controller *entry = least; entry < end; entry++)
        if (entry->ticks < least->ticks) least = entry;
    credits->unlisted_ticks += least->ticks;
    memmove(least, least + 1, (size_t)(end - least - 1) * sizeof *least);
    int64_t *account = credits->accounts + (least - credits->entries);
    memmove(account, account + 1, (size_t)(end - least - 1) * sizeof *account);
}

void sp_credits_switch(sp_credits *credits, const char *name, const char *bot) {
    for (credits->current = 0; credits->current < credits->count; credits->current++)
        if (is(&credits->entries[credits->current], name, bot)) return;
    if (credits->count == SP_MAX_CREDITS) unlist_one(credits);
    credits->current = credits->count++;
    spate_Controller *entry = &credits->entries[credits->current];
    entry->ticks = 0;
    credits->accounts[credits->current] = 0;
    SP_TEXT_SET(entry->name, name);
    SP_TEXT_SET(entry->bot, bot);
}

void sp_credits_note_account(sp_credits *credits, const char *name, int64_t account) {
    if (account && is(&credits->entries[credits->current], name, ""))
        credits->accounts[credits->current] = account;
}

bool sp_credits_began(const sp_credits *credits, const char *name) {
    return is(credits->entries, name, "");
}

const char *sp_credits_name(const sp_credits *credits, uint32_t match_ticks, bool won) {
    for (int i = 1; i < credits->count; i++) {
        const spate_Controller *entry = &credits->entries[i];
        if (entry->ticks > match_ticks / 2 && (!credits->walked_out || !entry->bot[0] || won))
            return entry->name;
    }
    return credits->entries[0].name;
}

void sp_credits_list(const sp_credits *credits, spate_Standing *standing) {
    sp_credits listed = *credits;
    for (int i = credits->count - 1; i > 0; i--)
        if (!credits->entries[i].ticks) unlist_one(&listed);
    while (listed.count + (listed.unlisted_ticks > 0) > SP_COUNT(standing->controllers))
        unlist_one(&listed);
    standing->controllers_count = (pb_size_t)listed.count;
    memcpy(standing->controllers, listed.entries, (size_t)listed.count * sizeof *listed.entries);
    if (listed.unlisted_ticks)
        standing->controllers[standing->controllers_count++] =
            (spate_Controller){.ticks = listed.unlisted_ticks};
}
