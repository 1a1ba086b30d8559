#include "server/stream/feed.h"

/* The first entries are for the whole map: a delta and a keyframe of each stream. A crowd shares
 * those, so no view may displace them. */
enum { WHOLE_MAP_ENTRIES = 2 * SP_RATES * (SP_NO_PICTURE + 1) };

void sp_frame_cache_clear(sp_frame_cache *cache) {
    for (; cache->used; cache->used &= cache->used - 1)
        sp_packet_release(cache->entries[sp_lowest_bit(cache->used)].packet);
}

/* 28 bits. */
static uint64_t pack_box(sp_box box) {
    return (uint64_t)(box.left | box.top << 7 | box.right << 14 | box.bottom << 21);
}

/* 0 if the focus makes no difference to the frame. */
static uint64_t pack_focus(const spate_Frame *frame, sp_focus focus) {
    if (!frame->has_standings) return 0;
    sp_box cells = frame->team_count && focus.partial ? focus.cells : (sp_box){0};
    return (uint64_t)focus.own << 52 | (uint64_t)cells.left << 39 | (uint64_t)cells.top << 26 |
           (uint64_t)cells.right << 13 | (uint64_t)cells.bottom;
}

static sp_packet *find_or_join(sp_frame_cache *cache, const sp_selection *wanted,
                               const sp_selection *held) {
    uint64_t kind = (uint64_t)(wanted->level * SP_RATES + (int)wanted->rate) << 1 | !held;
    uint64_t key = kind << 56 | pack_box(wanted->area) << 28 | (held ? pack_box(held->area) : 0);
    uint64_t focus_key = pack_focus(&cache->frame->shared, wanted->focus);
    uint64_t index = kind;
    if (wanted->partial || (held && held->partial) || focus_key)
        index = WHOLE_MAP_ENTRIES +
                sp_mix(key + sp_mix(focus_key)) % (SP_CACHED_PACKETS - WHOLE_MAP_ENTRIES);
    bool used = cache->used >> index & 1;
    struct sp_cached_packet *entry = &cache->entries[index];
    if (!used || entry->key != key || entry->focus_key != focus_key) {
        sp_team_set named = SP_NO_TEAMS;
        sp_packet *packet = sp_coded_frame_join(cache->frame, wanted, held, &named);
        if (!packet) return NULL;
        if (used) sp_packet_release(entry->packet);
        cache->used |= UINT64_C(1) << index;
        *entry = (struct sp_cached_packet){key, focus_key, packet, named};
    }
    cache->named = entry->named;
    return entry->packet;
}

void sp_feed_add_demand(const sp_feed *feed, const sp_selection *wanted, sp_demand *demand) {
    const sp_selection *held = feed->holds ? &feed->held : NULL;
    sp_demand_add(demand, wanted, held);
    if (held && !sp_same_selection(held, wanted)) sp_demand_add(demand, held, held);
}

/* What the viewer holds, if a frame of `next` can build on that, and otherwise NULL. */
static const sp_selection *basis_for(const sp_feed *feed, const sp_selection *next) {
    const sp_selection *held = &feed->held;
    bool helps = feed->holds && sp_same_stream(held, next) &&
                 (next->level == SP_NO_PICTURE || (held->partial && next->partial) ||
                  sp_box_size(sp_box_overlap(held->area, next->area)));
    return helps ? held : NULL;
}

sp_packet *sp_feed_next(sp_feed *feed, const sp_selection *wanted, sp_frame_cache *cache) {
    const sp_coded_frame *frame = cache->frame;
    sp_rate held_rate = feed->held.rate;
    if (frame->rates[held_rate].levels && frame->rates[held_rate].serial - feed->serial != 1)
        feed->holds = false;
    sp_selection next = *wanted;
    if (!sp_coded_frame_covers(frame, &next, basis_for(feed, &next))) {
        next = feed->held;
        next.focus = wanted->focus;
        if (!feed->holds || !frame->rates[held_rate].levels) return NULL;
        feed->holds = sp_coded_frame_covers(frame, &next, &next);
        if (!feed->holds) return NULL;
    }
    bool repeats = feed->holds && sp_same_selection(&next, &feed->held) &&
                   sp_coded_frame_repeats(frame, &next);
    sp_packet *packet = repeats ? NULL : find_or_join(cache, &next, basis_for(feed, &next));
    *feed = (sp_feed){repeats || packet, next, frame->rates[next.rate].serial};
    return packet;
}
