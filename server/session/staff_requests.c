#include "server/session/staff_requests.h"

#include "server/accounts/moderation_record.h"
#include "server/session/account.h"
#include "server/session/staff.h"
#include "server/session/visitors.h"

#include <stdlib.h>

enum { PAGE_ENTRIES = 50 };

typedef struct {
    spate_Topic topic;
    int64_t skip, total;
    json_t *entries;
} page;

/* `stored` tells a moderator whether what is changed now will outlast a restart. */
static void send_page(const sp_session *session, const page *filled) {
    const sp_store *store = session ? sp_session_accounts(session)->store : NULL;
    json_t *document =
        json_pack("{so sI sI sb}", "entries", filled->entries, "skip", (json_int_t)filled->skip,
                  "total", (json_int_t)filled->total, "stored", store && !sp_store_fault(store));
    char *text = json_dumps(document, JSON_COMPACT);
    if (session && text) sp_session_send_json(session, filled->topic, text);
    free(text);
    json_decref(document);
}

static void read_record(sp_database *database, void *data) {
    page *filled = data;
    filled->total =
        sp_moderation_record_read(database, filled->entries, filled->skip, PAGE_ENTRIES);
}

static void on_record_read(void *session, void *filled, const sp_error *fault) {
    (void)fault;
    send_page(session, filled);
}

static json_t *entry_of(const sp_accounts *accounts, spate_Topic topic, int64_t index) {
    if (topic == spate_TOPIC_BANS) return sp_ban_to_json(&accounts->bans.bans[index]);
    if (topic == spate_TOPIC_FORBIDDEN_NAMES)
        return json_pack("{ss}", "name", accounts->forbidden_names.patterns[index]);
    const sp_staff_member *member = &accounts->index.staff[index];
    return json_pack("{ss ss}", "name", member->name, "role", SP_ROLE_NAMES[member->role]);
}

static void list(sp_session *session, const spate_ListModeration *request) {
    sp_accounts *accounts = sp_session_accounts(session);
    page filled = {request->topic, request->skip, 0, json_array()};
    sp_store_job job = {read_record, on_record_read, session,
                        &filled,     sizeof filled,  .low_priority = true};
    if (request->topic == spate_TOPIC_RECORD && sp_store_ask(accounts->store, &job)) return;
    sp_bans_expire(&accounts->bans, sp_session_pool_unix_time(session->pool));
    int held = request->topic == spate_TOPIC_BANS              ? accounts->bans.count
               : request->topic == spate_TOPIC_FORBIDDEN_NAMES ? accounts->forbidden_names.count
               : request->topic == spate_TOPIC_STAFF           ? accounts->index.staff_count
                                                               : 0;
    for (int64_t i = filled.skip; i < held && i < filled.skip + PAGE_ENTRIES; i++)
        json_array_append_new(filled.entries, entry_of(accounts, request->topic, held - 1 - i));
    filled.total = request->topic == spate_TOPIC_VISITORS
                       ? sp_visitors_list(session->pool, request->filter, filled.entries,
                                          filled.skip, PAGE_ENTRIES)
                       : held;
    send_page(session, &filled);
}

bool sp_staff_request(sp_session *session, spate_ClientMessage *message) {
    if (message->which_kind < spate_ClientMessage_add_ban_tag ||
        message->which_kind > spate_ClientMessage_list_moderation_tag)
        return false;
    sp_moderator moderator = {session->identity.account ? session->account.name : SP_TOKEN_BEARER,
                              sp_session_role(session)};
    const spate_ListModeration *request = &message->kind.list_moderation;
    sp_error outcome;
    if (!moderator.role)
        sp_viewer_notify(session->viewer, spate_REASON_NOT_ALLOWED,
                         "Only the server's moderators can do that.");
    else if (message->which_kind != spate_ClientMessage_list_moderation_tag) {
        if (!sp_staff_act(session->pool, &moderator, message, &outcome))
            sp_viewer_notify(session->viewer, spate_REASON_BAD_VALUE, "%s", outcome.text);
    } else if (request->topic < spate_TOPIC_VISITORS || request->topic > spate_TOPIC_RECORD)
        sp_viewer_notify(session->viewer, spate_REASON_BAD_VALUE, "There is no list %d.",
                         (int)request->topic);
    else
        list(session, request);
    return true;
}
