/* From a good hello to the welcome: the challenge, the proof, and looking the account up. */
#include "server/session/account.h"

#include <string.h>

#define MAX_LOOKUP_TIME (2 * SP_SECOND)

/* Somebody who is banned, and has proved a key, is let this far so as to look after the account. */
static void welcome(sp_session *session) {
    const sp_session_pool *pool = session->pool;
    if (session->identity.device)
        sp_session_send_account(session);
    else if (!sp_session_check_ban(session))
        return;
    session->greeted = true;
    /* In a hall, one who floods and leaves would hold up everybody who comes next. */
    if (!sp_session_is_exempt(session) && !pool->config.game->config.limits.expects_halls)
        session->requests = session->slot->requests_owed;
    sp_viewer_send(session->viewer, pool->welcomes[session->version], SP_SEND_RELIABLE);
    /* This sends the first ping, while nothing is queued ahead of it. */
    sp_viewer_update(session->viewer, session->last_input,
                     pool->config.game->config.limits.silence_time);
}

void sp_sign_in_start(sp_session *session, const spate_Hello *hello) {
    sp_network_parse(&session->network, session->address.text);
    if (!hello->public_key.size || !sp_session_accounts(session)->store) {
        welcome(session);
        return;
    }
    if (hello->public_key.size != SP_KEY_BYTES) {
        sp_viewer_disconnect(session->viewer, spate_REASON_BAD_VALUE,
                             "A public key must have %d bytes.", SP_KEY_BYTES);
        return;
    }
    const sp_services *services = &session->pool->config.game->services;
    sp_session_account *account = &session->account;
    memcpy(account->public_key, hello->public_key.bytes, SP_KEY_BYTES);
    services->random(services->context, account->nonce, SP_NONCE_BYTES);
    account->challenged = true;
    account->renames = hello->renames;
    account->made_up = hello->made_up;
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_challenge_tag,
                                   .kind.challenge.nonce.size = SP_NONCE_BYTES};
    memcpy(message.kind.challenge.nonce.bytes, account->nonce, SP_NONCE_BYTES);
    sp_viewer_send_message(session->viewer, &message, SP_SEND_RELIABLE);
}

/* The device may have been given an account since the question was asked. */
static void on_found(void *asker, void *data, const sp_error *fault) {
    sp_session *session = asker;
    const sp_account_query *found = data;
    if (!session) return;
    session->account.waits = false;
    session->account.may_claim = !fault;
    session->account.rating = found->rating;
    if (!fault && found->account) sp_session_set_account(session, found);
    if (session->greeted) return;
    if (session->identity.account && session->account.renames &&
        strcmp(session->name, session->account.name) != 0)
        sp_account_request_rename(session, session->name);
    if (!session->account.waits) welcome(session);
}

void sp_sign_in_prove(sp_session *session, const spate_Proof *proof) {
    sp_session_account *account = &session->account;
    account->challenged = false;
    if (!sp_proof_verify(proof, account->public_key, account->nonce) ||
        !sp_device_id_of(&account->device, account->public_key, proof->site)) {
        sp_viewer_disconnect(session->viewer, spate_REASON_NOT_ALLOWED,
                             "The signature does not fit the key and the challenge.");
        return;
    }
    for (size_t i = 0; i < sizeof session->identity.device; i++)
        session->identity.device = session->identity.device << 8 | account->device.bytes[i];
    sp_account_query query = {.device = account->device};
    account->proved_at = sp_session_now(session);
    account->waits =
        sp_store_ask(sp_session_accounts(session)->store,
                     &(sp_store_job){sp_account_find, on_found, session, &query, sizeof query});
    if (!account->waits) welcome(session);
}

void sp_sign_in_update(sp_session *session) {
    const sp_session_account *account = &session->account;
    if (session->identity.device && !sp_viewer_goodbye(session->viewer) &&
        (!account->waits || sp_session_now(session) - account->proved_at > MAX_LOOKUP_TIME))
        welcome(session);
}
