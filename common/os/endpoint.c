#include "common/os/endpoint.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool sp_endpoint_parse(sp_endpoint *endpoint, const char *text, sp_error *error) {
    *endpoint = (sp_endpoint){"127.0.0.1", SP_DEFAULT_PORT};
    const char *host = strncmp(text, "http://", 7) == 0 ? text + 7 : text;
    bool bracketed = *host == '[';
    host += bracketed;
    size_t host_size = strcspn(host, bracketed ? "]" : ":/");
    const char *rest = host + host_size + (bracketed && host[host_size]);
    bool valid = *text && host_size < sizeof endpoint->host && (!bracketed || host[host_size]);
    if (*rest == ':') {
        size_t digits = strspn(++rest, "0123456789");
        valid &= digits >= 1 && digits <= 5 && strtol(rest, NULL, 10) <= 65535;
        snprintf(endpoint->port, sizeof endpoint->port, "%.*s", (int)digits, rest);
        rest += digits;
    }
    if (!valid || (*rest && *rest != '/') || (host_size && strspn(host, "0123456789") == host_size))
        return sp_fail(
            error,
            "\"%s\" is not an address. Write HOST:PORT, such as %s, with a port up to 65535.", text,
            SP_DEFAULT_ENDPOINT);
    if (host_size) snprintf(endpoint->host, sizeof endpoint->host, "%.*s", (int)host_size, host);
    return true;
}
