/* Makes accounts. One exists at once, in memory, and is taken back if it cannot be stored. */
#include "common/text/text.h"
#include "server/accounts/name.h"
#include "server/session/account.h"

/* An address may make this many at once, or more if it may have more connections. */
enum { CHANGE_BURST = 300 };
#define CHANGE_COST (5 * 60 * SP_SECOND)

bool sp_session_charge_change(const sp_session *session, sp_error *error) {
    const sp_limits *limits = &session->pool->config.game->config.limits;
    int burst = sp_max(CHANGE_BURST, sp_limits_connections_per_address(limits));
    return sp_session_is_exempt(session) ||
           sp_rate_limit_spend(&session->slot->account_changes, CHANGE_COST, burst,
                               sp_session_now(session)) ||
           sp_fail(error, "Your address has made or changed too many accounts. Try again in five "
                          "minutes.");
}

static void tell_of_failure(const sp_session *session, const char *cause) {
    sp_viewer_notify(session->viewer, spate_REASON_NOT_ALLOWED, "%s You play as a guest.", cause);
}

static void on_created(void *asker, void *data, const sp_error *fault) {
    sp_session_pool *pool = asker;
    const sp_account_query *made = data;
    if (!pool || (!fault && !made->refusal)) return;
    sp_account_index_remove(&pool->config.game->accounts->index, made->account);
    sp_session *session;
    TAILQ_FOREACH(session, &pool->sessions, in_pool) {
        if (session->identity.account != made->account) continue;
        session->account.may_claim = false;
        sp_session_set_account(session, NULL);
        tell_of_failure(session, fault ? "The server cannot store an account." : made->refusal);
    }
}

static bool create(sp_session *session, const char *name, sp_error *error) {
    sp_accounts *accounts = sp_session_accounts(session);
    if (!sp_session_charge_change(session, error)) return false;
    sp_account_query query = {++accounts->index.last_account, session->account.device,
                              .devices = 1};
    SP_TEXT_SET(query.name, name);
    if (!sp_account_index_add(&accounts->index, query.account, name) ||
        !sp_store_ask(accounts->store, &(sp_store_job){sp_account_create, on_created, session->pool,
                                                       &query, sizeof query})) {
        sp_account_index_remove(&accounts->index, query.account);
        return sp_fail(error, "The server cannot make another account now.");
    }
    sp_sessions_set_account(session->pool, &query, true);
    return true;
}

static bool may_claim(const sp_session *session) {
    return session->account.may_claim && !session->identity.account;
}

void sp_session_claim(sp_session *session) {
    if (!may_claim(session)) return;
    const sp_accounts *accounts = sp_session_accounts(session);
    const char *wish = sp_session_name(session);
    char name[SP_NAME_BYTES];
    SP_TEXT_SET(name, wish);
    if (!sp_claimed_name_key(wish)) wish = "Guest";
    sp_error error;
    /* A forbidden pattern may take in every number, so the tries are few. */
    for (int tries = 0;
         !sp_accounts_check_name(accounts, name, 0, &error) || sp_name_is_a_bots(name); tries++) {
        if (tries == 8) return;
        sp_name_with_number(name, wish, (uint32_t)(accounts->index.last_account + 1 + tries));
    }
    session->account.may_claim = false;
    if (!create(session, name, &error)) tell_of_failure(session, error.text);
}

void sp_session_claim_if_playing(sp_session *session) {
    if (!may_claim(session) || session->account.made_up || !session->member ||
        !sp_member_may_claim(session->member, session->name))
        return;
    session->account.may_claim = false;
    sp_error error;
    if (sp_accounts_check_name(sp_session_accounts(session), session->name, 0, &error) &&
        create(session, session->name, &error))
        sp_member_set_account(session->member, session->identity.account);
    else
        tell_of_failure(session, error.text);
}

void sp_session_explain_name(const sp_session *session) {
    const char *wish = session->identity.account ? session->account.name : session->name;
    const char *given = sp_member_name(session->member);
    if (!session->identity.device || strcmp(wish, given) == 0) return;
    if (wish[0] && !sp_session_name(session)[0])
        sp_viewer_notify(session->viewer, spate_REASON_NOT_ALLOWED,
                         "The name %s is not allowed on this server, so you are %s.", wish, given);
    else if (sp_accounts_is_claimed(sp_session_accounts(session), wish, session->identity.account))
        sp_viewer_notify(session->viewer, spate_REASON_NOT_ALLOWED,
                         "Somebody has claimed the name %s, so you are %s. If that was you, add "
                         "this device from the account's page.",
                         wish, given);
}
