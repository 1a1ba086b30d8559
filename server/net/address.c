#include "server/net/address.h"

#include <string.h>
#include <uv.h>

static sp_address from_ipv4(const void *four_bytes) {
    sp_address address = {.bytes[15] = 4};
    memcpy(address.bytes, four_bytes, 4);
    address.loopback = address.bytes[0] == 127;
    uv_inet_ntop(AF_INET, four_bytes, address.text, sizeof address.text);
    return address;
}

sp_address sp_address_of(const struct sockaddr_storage *address) {
    if (address->ss_family != AF_INET6)
        return from_ipv4(&((const struct sockaddr_in *)address)->sin_addr);
    const struct in6_addr *ipv6 = &((const struct sockaddr_in6 *)address)->sin6_addr;
    if (IN6_IS_ADDR_V4MAPPED(ipv6)) return from_ipv4(ipv6->s6_addr + 12);
    sp_address result = {.loopback = IN6_IS_ADDR_LOOPBACK(ipv6)};
    memcpy(result.bytes, ipv6, 8);
    uv_inet_ntop(AF_INET6, ipv6, result.text, sizeof result.text);
    return result;
}

int sp_address_port(const struct sockaddr_storage *address) {
    return ntohs(address->ss_family == AF_INET6 ? ((const struct sockaddr_in6 *)address)->sin6_port
                                                : ((const struct sockaddr_in *)address)->sin_port);
}

int sp_own_addresses(sp_address *addresses, int capacity) {
    uv_interface_address_t *interfaces;
    int total;
    if (uv_interface_addresses(&interfaces, &total) != 0) return 0;
    int count = 0;
    for (int i = 0; i < total && count < capacity; i++)
        if (!interfaces[i].is_internal && interfaces[i].address.address4.sin_family == AF_INET)
            addresses[count++] = from_ipv4(&interfaces[i].address.address4.sin_addr);
    uv_free_interface_addresses(interfaces, total);
    return count;
}
