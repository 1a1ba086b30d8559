#include "server/net/proxies.h"

#include <stdio.h>
#include <string.h>

#define GAPS ", \t"

typedef struct {
    char text[64];
} entry;

/* What is cut off to fit is too long to be an address. */
static entry entry_of(const char *text, size_t size) {
    entry made;
    snprintf(made.text, sizeof made.text, "%.*s", (int)size, text);
    return made;
}

static bool read_address(const char *text, struct in6_addr *address) {
    sp_network network;
    if (strchr(text, '/') || !sp_network_parse(&network, text)) return false;
    memcpy(address->s6_addr, network.bytes, sizeof network.bytes);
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
        if (!sp_network_parse(&proxies->networks[proxies->count], network.text))
            return sp_fail(error,
                           "\"%s\" is no address or network. Name a proxy by number and with no "
                           "port, such as 127.0.0.1, ::1 or 10.0.0.0/8.",
                           network.text);
        proxies->count++;
        list += size;
    }
    return true;
}

bool sp_proxies_include(const sp_proxies *proxies, struct in6_addr ip) {
    sp_network address = {.bits = 8 * sizeof address.bytes};
    memcpy(address.bytes, ip.s6_addr, sizeof address.bytes);
    for (int i = 0; i < proxies->count; i++)
        if (sp_network_includes(&proxies->networks[i], &address)) return true;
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
