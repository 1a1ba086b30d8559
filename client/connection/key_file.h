/* The keys that a user of this machine signs in with. There is one for each server and each name,
 * in a file under spate/keys in the XDG state folder, which only that user can read. */
#pragma once

#include "common/os/endpoint.h"
#include "common/proof/proof.h"

/* Reads the key, and makes it first if there is none. */
bool sp_key_file_open(sp_device_key *key, const sp_endpoint *server, const char *name,
                      sp_error *error);

/* Has the name `alias` use the key of `name` from now on, if it can. */
void sp_key_file_add_alias(const sp_endpoint *server, const char *name, const char *alias);
