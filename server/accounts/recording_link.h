/* A private recording is offered only under a name that the server has signed. Whoever is given
 * that name can open it, and can pass it on. Any thread may call these. */
#pragma once

#include "server/accounts/signature.h"

typedef struct {
    char text[256];
} sp_recording_link;

/* For a transaction. */
sp_hex_key sp_recording_secret(sp_database *database);

/* KEY.NAME */
sp_recording_link sp_recording_link_of(const sp_hex_key *secret, const char *name);

/* The name inside a link that was made with this secret. NULL for any other text. */
const char *sp_recording_link_open(const sp_hex_key *secret, const char *link);
