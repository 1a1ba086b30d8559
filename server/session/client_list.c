#include "server/session/client_list.h"

#include "server/session/internal.h"

void sp_session_pool_visit(const sp_session_pool *pool,
                           void (*visit)(void *context, const sp_client *client), void *context) {
    sp_session *session;
    TAILQ_FOREACH(session, &pool->sessions, in_pool) {
        sp_client client = sp_session_client(session);
        if (session->greeted) visit(context, &client);
    }
}
