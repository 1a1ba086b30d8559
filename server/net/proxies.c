#include "server/net/proxies.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GAPS ", \t"

enum { ALL_BITS = 128, IPV4_BITS = 32 };

typedef struct {
    char text[64];
} entry;

/* What is cut off to fit is too long to be an address. */
static entry entry_of(const char *text, size_t size) {
    entry made;
    snprintf(made.text, sizeof made.text, "%.*s", (int)size, text);
    return made;
}

/* Returns how many bits the address was written with, or 0 if it is none. */
static int read_address(const char *text, struct in6_addr *address) {
    struct in_addr ipv4;
    if (inet_pton(AF_INET, text, &ipv4) != 1)
        return inet_pton(AF_INET6, text, address) == 1 ? ALL_BITS : 0;
    *address = sp_ip_of_ipv4(ipv4);
    return IPV4_BITS;
}

static bool add_network(sp_proxies *proxies, entry network) {
    char *slash = strchr(network.text, '/');
    if (slash) *slash = '\0';
    int width = read_address(network.text, &proxies->networks[proxies->count].address);
    char *end = "";
    long bits = slash ? strtol(slash + 1, &end, 10) : width;
    if (!width || *end || (slash && end == slash + 1) || bits < 0 || bits > width) return false;
    proxies->networks[proxies->count++].bits = (int)bits + ALL_BITS - width;
    return true;
}

bool sp_proxies_parse(sp_proxies *proxies, const char *list, sp_error *error) {
    proxies->count = 0;
    while (list && *(list += strspn(list, GAPS))) {
        size_t size = strcspn(list, GAPS);
        entry network = entry_of(list, size);
        if (proxies->count == SP_MAX_PROXIES)
            return sp_fail(error, "at most %d proxies may be named. Name their network instead.",
                           SP_MAX_PROXIES);
        if (!add_network(proxies, network))
            return sp_fail(error,
                           "\"%s\" is no address or network. Name a proxy by number and with no "
                           "port, such as 127.0.0.1, ::1 or 10.0.0.0/8.",
                           network.text);
        list += size;
    }
    return true;
}

bool sp_proxies_include(const sp_proxies *proxies, struct in6_addr ip) {
    for (int i = 0; i < proxies->count; i++) {
        const uint8_t *network = proxies->networks[i].address.s6_addr;
        int whole = proxies->networks[i].bits / 8;
        int rest = proxies->networks[i].bits % 8;
        if (memcmp(network, ip.s6_addr, (size_t)whole) == 0 &&
            (!rest || (network[whole] ^ ip.s6_addr[whole]) >> (8 - rest) == 0))
            return true;
    }
    return false;
}

/* Some proxies add the port: 192.0.2.1:4711, or [2001:db8::1]:4711. */
static bool read_hop(entry hop, struct in6_addr *address) {
    if (read_address(hop.text, address)) return true;
    bool bracketed = hop.text[0] == '[';
    hop.text[strcspn(hop.text, bracketed ? "]" : ":")] = '\0';
    return read_address(hop.text + bracketed, address);
}

sp_address sp_proxies_client(const sp_proxies *proxies, const sp_address *proxy,
                             const char *forwarded) {
    sp_address client = *proxy;
    for (size_t end = strlen(forwarded); end;) {
        size_t start = end;
        while (start && !strchr(GAPS, forwarded[start - 1]))
            start--;
        if (start == end) {
            end--;
            continue;
        }
        struct in6_addr hop;
        if (!read_hop(entry_of(forwarded + start, end - start), &hop)) break;
        client = sp_address_of(hop);
        if (!sp_proxies_include(proxies, hop)) break;
        end = start;
    }
    client.loopback &= proxy->loopback; /* another machine's is not ours */
    return client;
}
