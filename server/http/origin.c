#include "server/http/origin.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The name is empty if the text was no origin or host. */
typedef struct {
    char scheme[32], name[256];
    long port; /* 0 if neither the text nor its scheme gives one */
} site;

/* Reads [SCHEME://]NAME[:PORT][/]. */
static site site_of(const char *text, size_t size) {
    char copy[300];
    site made = {.port = 0};
    if (size >= sizeof copy) return made;
    snprintf(copy, sizeof copy, "%.*s", (int)size, text);
    char *name = strstr(copy, "://");
    if (name) snprintf(made.scheme, sizeof made.scheme, "%.*s", (int)(name - copy), copy);
    name = name ? name + 3 : copy;
    if (strcasecmp(made.scheme, "http") == 0) made.port = 80;
    if (strcasecmp(made.scheme, "https") == 0) made.port = 443;

    char *rest =
        name[0] == '[' && strchr(name, ']') ? strchr(name, ']') + 1 : name + strcspn(name, ":/");
    size_t length = (size_t)(rest - name);
    if (length && name[length - 1] == '.') length--; /* nginx drops a name's last dot */
    if (*rest == ':') made.port = strtol(rest + 1, &rest, 10);
    if ((!*rest || strcmp(rest, "/") == 0) && length < sizeof made.name)
        memcpy(made.name, name, length);
    return made;
}

static bool same_name(const site *a, const site *b) {
    return a->name[0] && strcasecmp(a->name, b->name) == 0;
}

static bool same_origin(const site *a, const site *b) {
    return same_name(a, b) && a->port == b->port && strcasecmp(a->scheme, b->scheme) == 0;
}

static bool is_listed(const char *list, const site *wanted,
                      bool (*same)(const site *, const site *)) {
    while (list && *(list += strspn(list, ", "))) {
        size_t size = strcspn(list, ", ");
        site entry = site_of(list, size);
        if ((size == 1 && *list == '*') || same(&entry, wanted)) return true;
        list += size;
    }
    return false;
}

/* Browsers never ask DNS about an address, or about localhost and the names under it. */
static bool needs_no_lookup(const char *name) {
    const char *dot = strrchr(name, '.');
    return name[0] == '[' || inet_pton(AF_INET, name, &(struct in_addr){0}) == 1 ||
           strcasecmp(dot ? dot + 1 : name, "localhost") == 0;
}

bool sp_origin_check_host(const sp_origin_policy *policy, const sp_request_source *source,
                          sp_error *error) {
    if (!policy->loopback_name || source->proxied || !source->host[0]) return true;
    site host = site_of(source->host, strlen(source->host));
    return needs_no_lookup(host.name) || strcasecmp(host.name, policy->loopback_name) == 0 ||
           is_listed(policy->allowed, &host, same_name) ||
           sp_fail(error,
                   "This server is for its own machine, and does not answer to the name %.100s. "
                   "If that name is yours, give it to --allow-origin, as http://NAME:PORT or "
                   "https://NAME.",
                   source->host);
}

bool sp_origin_check_socket(const sp_origin_policy *policy, const sp_request_source *source,
                            sp_error *error) {
    if (!source->origin[0]) return true; /* every browser sends one */
    site origin = site_of(source->origin, strlen(source->origin));
    site host = site_of(source->host, strlen(source->host));
    if (is_listed(policy->allowed, &origin, same_origin)) return true;
    /* nginx's $host has no port, whichever the browser used. */
    if (origin.scheme[0] && same_name(&origin, &host) && (!host.port || host.port == origin.port))
        return sp_origin_check_host(policy, source, error);
    return sp_fail(error,
                   "A page from %.100s may not connect to %.100s. If the page is yours, name it "
                   "with --allow-origin, or have the proxy keep the Host header.",
                   source->origin, source->host);
}
