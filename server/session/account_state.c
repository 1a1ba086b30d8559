/* What a session knows of its account and its bans, and how its client is told. */
#include "common/text/text.h"
#include "server/session/account.h"

#include <string.h>

const sp_ban *sp_session_find_ban(const sp_session *session, bool mute) {
    if (sp_session_role(session)) return NULL;
    return sp_bans_find(&sp_session_accounts(session)->bans, mute, &session->identity,
                        &session->network, sp_session_pool_unix_time(session->pool));
}

/* REASON_KICKED is one after which every client stops trying. */
bool sp_session_check_ban(const sp_session *session) {
    const sp_ban *ban = sp_session_find_ban(session, false);
    if (!ban) return true;
    sp_error words = sp_ban_explain(ban, sp_session_pool_unix_time(session->pool));
    return sp_viewer_disconnect(session->viewer, spate_REASON_KICKED, "%s", words.text);
}

void sp_session_send_account(const sp_session *session) {
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_account_tag,
                                   .kind.account = {.role = sp_session_role(session),
                                                    .devices = (uint32_t)session->account.devices}};
    SP_TEXT_SET(message.kind.account.name, session->account.name);
    const sp_ban *ban = sp_session_find_ban(session, false);
    if (ban) {
        sp_error words = sp_ban_explain(ban, sp_session_pool_unix_time(session->pool));
        SP_TEXT_SET(message.kind.account.ban, words.text);
    }
    sp_viewer_send_message(session->viewer, &message, SP_SEND_RELIABLE);
}

void sp_session_update_role(sp_session *session) {
    sp_identity *identity = &session->identity;
    identity->role = sp_account_index_role(&sp_session_accounts(session)->index, identity->account);
    session->is_operator = session->has_token || identity->role == spate_ROLE_OPERATOR;
    if (session->member) sp_member_set_role(session->member, identity->role, session->is_operator);
    if (!session->greeted) return;
    sp_session_send_account(session);
    if (session->member || session->search_ends) sp_session_check_ban(session);
}

void sp_session_set_account(sp_session *session, const sp_account_query *account) {
    session->identity.account = account ? account->account : 0;
    session->account.devices = account ? account->devices : 0;
    SP_TEXT_SET(session->account.name, account ? account->name : "");
    sp_session_update_role(session);
}

void sp_sessions_set_account(sp_session_pool *pool, const sp_account_query *account,
                             bool by_device) {
    sp_session *session;
    TAILQ_FOREACH(session, &pool->sessions, in_pool)
        if (session->identity.account == account->account ||
            (by_device && sp_session_has_device(session, &account->device)))
            sp_session_set_account(session, account);
}

void sp_session_send_json(const sp_session *session, spate_Topic topic, const char *text) {
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_document_tag,
                                   .kind.document = {topic, {(const uint8_t *)text, strlen(text)}}};
    sp_viewer_send_message(session->viewer, &message,
                           topic == spate_TOPIC_ACCOUNT ? SP_SEND_RELIABLE : SP_SEND_DROPPABLE);
}
