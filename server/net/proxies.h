/* The reverse proxies that the host trusts, and whom their X-Forwarded-For names. */
#pragma once

#include "common/base/error.h"
#include "server/accounts/network.h"
#include "server/net/address.h"

enum { SP_MAX_PROXIES = 64 };

/* Zeroed, it trusts nobody. */
typedef struct {
    sp_network networks[SP_MAX_PROXIES];
    int count;
} sp_proxies;

/* Reads addresses and networks, such as 10.0.0.0/8, between commas. `list` may be NULL. */
bool sp_proxies_parse(sp_proxies *proxies, const char *list, sp_error *error);

bool sp_proxies_include(const sp_proxies *proxies, struct in6_addr ip);

/* The client for whom the trusted `proxy` speaks. Each proxy appends its own peer to `forwarded`,
 * so that is the last entry that is no trusted proxy; what comes before it, anybody may have
 * written. An entry that is no address ends the search at the proxy that wrote it. */
sp_address sp_proxies_client(const sp_proxies *proxies, const sp_address *proxy,
                             const char *forwarded);
