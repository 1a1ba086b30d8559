#include "server/session/visitors.h"

#include "common/text/text.h"
#include "server/accounts/account_queries.h"

#include <string.h>

#define KEEP_TIME (3600 * SP_SECOND)

static sp_visitor visitor_of(const sp_session *session) {
    sp_visitor visitor = {session->number, session->identity, session->network};
    visitor.identity.role = sp_session_role(session);
    SP_TEXT_SET(visitor.name, session->identity.account ? session->account.name
                                                        : sp_member_name(session->member));
    SP_TEXT_SET(visitor.room, sp_room_info_of(sp_member_room(session->member)).name);
    return visitor;
}

void sp_visitors_note_departure(const sp_session *session) {
    sp_session_pool *pool = session->pool;
    sp_visitor *past = &pool->past_visitors[pool->departures++ % SP_MAX_PAST_VISITORS];
    *past = visitor_of(session);
    past->left_at = sp_session_now(session);
}

static bool is_recent(const sp_session_pool *pool, const sp_visitor *past) {
    return past->number && pool->config.game->now - past->left_at < KEEP_TIME;
}

void sp_visitors_expire(sp_session_pool *pool) {
    for (int i = 0; i < SP_MAX_PAST_VISITORS; i++)
        if (pool->past_visitors[i].number && !is_recent(pool, &pool->past_visitors[i]))
            pool->past_visitors[i] = (sp_visitor){0};
}

bool sp_visitors_find(const sp_session_pool *pool, uint32_t number, sp_visitor *found) {
    const sp_session *session = sp_session_pool_find(pool, number);
    if (session && session->member) {
        *found = visitor_of(session);
        return true;
    }
    for (int i = 0; i < SP_MAX_PAST_VISITORS; i++) {
        *found = pool->past_visitors[i];
        if (found->number == number && is_recent(pool, found)) return true;
    }
    return false;
}

typedef struct {
    const char *filter;
    json_t *list;
    int64_t skip, end, total;
} page;

static void add(page *filled, const sp_visitor *visitor, bool present) {
    char address[SP_NETWORK_TEXT_BYTES];
    sp_network_format(&visitor->address, address);
    if (!strcasestr(visitor->name, filled->filter) && !strcasestr(visitor->room, filled->filter) &&
        !strcasestr(address, filled->filter))
        return;
    int64_t place = filled->total++;
    if (place < filled->skip || place >= filled->end) return;
    const sp_identity *identity = &visitor->identity;
    const char *scope = identity->account ? "account" : identity->device ? "device" : "address";
    json_array_append_new(filled->list,
                          json_pack("{sI ss ss ss ss ss sb}", "visitor",
                                    (json_int_t)visitor->number, "name", visitor->name, "room",
                                    visitor->room, "address", address, "scope", scope, "role",
                                    SP_ROLE_NAMES[identity->role], "present", present));
}

int64_t sp_visitors_list(const sp_session_pool *pool, const char *filter, json_t *list,
                         int64_t skip, int count) {
    page filled = {filter, list, skip, skip + count};
    const sp_session *session;
    TAILQ_FOREACH_REVERSE(session, &pool->sessions, sp_session_list, in_pool) {
        if (!session->member) continue;
        sp_visitor present = visitor_of(session);
        add(&filled, &present, true);
    }
    for (unsigned age = 1; age <= SP_MAX_PAST_VISITORS; age++) {
        const sp_visitor *past =
            &pool->past_visitors[(pool->departures - age) % SP_MAX_PAST_VISITORS];
        if (is_recent(pool, past)) add(&filled, past, false);
    }
    return filled.total;
}
