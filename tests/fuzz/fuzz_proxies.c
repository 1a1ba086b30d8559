/* A list of proxies, and after it what a client wrote in X-Forwarded-For. None of that can pass for
 * the entry that a trusted proxy appends. */
#include "server/http/http_request.h"
#include "server/net/proxies.h"
#include "tests/fuzz/fuzz.h"

#define CLIENT "203.0.113.9"

static const sp_address PROXY = {.text = "10.0.0.1"};

static void try_list(const char *list, const char *forwarded) {
    sp_proxies proxies;
    sp_error error = {""};
    if (sp_proxies_parse(&proxies, list, &error))
        require(!sp_proxies_client(&proxies, &PROXY, forwarded).loopback);
    else
        require_cause(&error);
}

static void try_request(const char *forwarded) {
    static const sp_embedded NO_FILES[] = {{0}};
    static const sp_site SITE = {.files = NO_FILES};
    sp_proxies proxies;
    char *request;
    require(sp_proxies_parse(&proxies, "10.0.0.0/8", &(sp_error){""}));
    require(asprintf(&request,
                     "GET / HTTP/1.1\r\nX-Forwarded-For: %s, " CLIENT ", 10.0.0.2\r\n\r\n",
                     forwarded) > 0);
    sp_http *http = sp_http_create(&SITE, NULL, 0);
    sp_http_response response;
    require(sp_http_read(http, &(sp_bytes){(uint8_t *)request, strlen(request)}, &response));
    if (memcmp(response.head.data, "HTTP/1.1 404", 12) == 0)
        assert_string_equal(sp_proxies_client(&proxies, &PROXY, sp_http_forwarded(http)).text,
                            CLIENT);
    sp_http_destroy(http);
    free(request);
}

void fuzz(sp_bytes input) {
    char *list = strndup((const char *)input.data, input.size);
    require(list);
    char *forwarded = list + strcspn(list, "\n");
    if (*forwarded) *forwarded++ = '\0';
    forwarded[strcspn(forwarded, "\r\n")] = '\0';
    try_list(list, forwarded);
    try_request(forwarded);
    free(list);
}

void write_seeds(void) {
    ADD_TEXT_SEED("10.0.0.0/8, ::1\n127.0.0.1, 10.1.2.3:4711");
    ADD_TEXT_SEED("2001:db8::/33\t192.0.2.1\n[2001:db8::1]:4711,unknown, ::ffff:127.0.0.1");
    char padded[700];
    memset(padded, '1', sizeof padded);
    padded[0] = '\n';
    add_seed(padded, sizeof padded);
}
