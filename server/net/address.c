#include "server/net/address.h"

#include <arpa/inet.h>
#include <string.h>

struct in6_addr sp_ip_of_ipv4(struct in_addr ipv4) {
    struct in6_addr mapped = {.s6_addr = {[10] = 0xff, 0xff}};
    memcpy(mapped.s6_addr + 12, &ipv4, sizeof ipv4);
    return mapped;
}

struct in6_addr sp_ip_of(const struct sockaddr_storage *address) {
    if (address->ss_family == AF_INET6) return ((const struct sockaddr_in6 *)address)->sin6_addr;
    return sp_ip_of_ipv4(((const struct sockaddr_in *)address)->sin_addr);
}

sp_address sp_address_of(struct in6_addr ip) {
    bool ipv4 = IN6_IS_ADDR_V4MAPPED(&ip);
    const uint8_t *bytes = ip.s6_addr + (ipv4 ? 12 : 0);
    sp_address address = {.bytes[15] = ipv4 ? 4 : 0,
                          .loopback = ipv4 ? bytes[0] == 127 : IN6_IS_ADDR_LOOPBACK(&ip)};
    memcpy(address.bytes, bytes, ipv4 ? 4 : 8);
    inet_ntop(ipv4 ? AF_INET : AF_INET6, bytes, address.text, sizeof address.text);
    return address;
}

int sp_address_port(const struct sockaddr_storage *address) {
    return ntohs(address->ss_family == AF_INET6 ? ((const struct sockaddr_in6 *)address)->sin6_port
                                                : ((const struct sockaddr_in *)address)->sin_port);
}
