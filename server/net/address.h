/* Socket addresses as the lobby and people see them. */
#pragma once

#include "server/session/address.h"

#include <sys/socket.h>

/* All of an IPv6 /64 counts as one address, since one household has that many. */
sp_address sp_address_of(const struct sockaddr_storage *address);
int sp_address_port(const struct sockaddr_storage *address);

/* This machine's IPv4 addresses that others could reach. Returns how many. */
int sp_own_addresses(sp_address *addresses, int capacity);
