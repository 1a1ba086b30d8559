/* The sessions that wait for a quick match. They may be in a room meanwhile, or in none. */
#pragma once

#include "server/session/internal.h"

/* Starts or stops a session's search, and answers with `Search` or a notice. */
void sp_quick_match_request(sp_session *session, bool wanted);

/* Ends its search, if it has one, without a word. */
void sp_quick_match_forget(sp_session *session);

/* Makes the matches that are due, and ends the searches that have lasted too long. */
void sp_quick_match_update(sp_session_pool *pool);
