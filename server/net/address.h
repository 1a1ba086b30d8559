/* Socket addresses as the lobby and people see them. */
#pragma once

#include "server/session/address.h"

#include <netinet/in.h>

/* IPv4 is held as IPv6 maps it, so that one kind of number serves for both. */
struct in6_addr sp_ip_of_ipv4(struct in_addr ipv4);
struct in6_addr sp_ip_of(const struct sockaddr_storage *address);

/* All of an IPv6 /64 counts as one address, since one household has that many. */
sp_address sp_address_of(struct in6_addr ip);
int sp_address_port(const struct sockaddr_storage *address);
