#include "server/net/http.h"

#include "common/base/hash.h"
#include "common/base/numbers.h"
#include "server/net/websocket.h"

#include <ctype.h>
#include <http_parser.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { HOST, ORIGIN, UPGRADE, KEY, VERSION, IF_NONE_MATCH, OTHER_HEADER };
static const char *const HEADER_NAMES[] = {
    "host", "origin", "upgrade", "sec-websocket-key", "sec-websocket-version", "if-none-match"};

/* What does not fit is cut off, and then matches nothing. */
typedef struct {
    char text[512];
} value;

struct sp_http {
    const sp_site *site;
    http_parser parser;
    size_t received;
    bool in_value, complete;
    value target, header_name, forwarded, headers[OTHER_HEADER + 1];
    sp_page page;
    char head[1024];
};

static int append(value *to, const char *bytes, size_t size) {
    size_t used = strlen(to->text);
    snprintf(to->text + used, sizeof to->text - used, "%.*s", (int)size, bytes);
    return 0;
}

/* Keeps the end, since a client could pad the start to push out what its proxy adds. The entry that
 * is cut is spoilt, so that the rest of it cannot pass for an address. */
static void append_hops(value *to, const char *bytes, size_t size) {
    size_t used = strlen(to->text);
    for (size_t i = 0; i < size; i++) {
        if (used == sizeof to->text - 1) {
            used /= 2;
            memmove(to->text, to->text + used + 1, used);
            to->text[0] = '?';
        }
        to->text[used++] = bytes[i];
    }
    to->text[used] = '\0';
}

static int on_target(http_parser *parser, const char *bytes, size_t size) {
    return append(&((sp_http *)parser->data)->target, bytes, size);
}

static int on_header_name(http_parser *parser, const char *bytes, size_t size) {
    sp_http *http = parser->data;
    if (http->in_value) http->header_name.text[0] = '\0';
    http->in_value = false;
    return append(&http->header_name, bytes, size);
}

static int on_header_value(http_parser *parser, const char *bytes, size_t size) {
    sp_http *http = parser->data;
    int header = 0;
    while (header < OTHER_HEADER && strcasecmp(HEADER_NAMES[header], http->header_name.text) != 0)
        header++;
    if (strcasecmp(http->header_name.text, "x-forwarded-for") == 0) {
        if (!http->in_value) append_hops(&http->forwarded, ",", 1);
        append_hops(&http->forwarded, bytes, size);
    }
    http->in_value = true;
    return append(&http->headers[header], bytes, size);
}

static int on_headers_complete(http_parser *parser) {
    ((sp_http *)parser->data)->complete = true;
    return 2; /* no body, and no further request */
}

sp_http *sp_http_create(const sp_site *site) {
    sp_http *http = calloc(1, sizeof *http);
    if (!http) return NULL;
    http->site = site;
    http_parser_init(&http->parser, HTTP_REQUEST);
    http->parser.data = http;
    return http;
}

void sp_http_destroy(sp_http *http) {
    if (http) sp_packet_release(http->page.body);
    free(http);
}

const char *sp_http_forwarded(const sp_http *http) {
    return http->forwarded.text;
}

static sp_bytes bytes_of(const char *text) {
    return (sp_bytes){(const uint8_t *)text, strlen(text)};
}

size_t sp_http_head(char *head, size_t capacity, int status, const char *type, size_t body_size,
                    const char *headers) {
    snprintf(head, capacity,
             "HTTP/1.1 %d %s\r\nContent-Type: %s\r\nContent-Length: %zu\r\n%s"
             "X-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n",
             status, http_status_str(status), type, body_size, headers);
    return strlen(head);
}

static sp_http_response respond(sp_http *http, enum http_status status, const char *type,
                                const char *headers, sp_bytes body) {
    sp_http_head(http->head, sizeof http->head, (int)status, type, body.size, headers);
    bool bodiless = http->parser.method == HTTP_HEAD || status == HTTP_STATUS_NOT_MODIFIED;
    return (sp_http_response){.head = bytes_of(http->head),
                              .body = bodiless ? (sp_bytes){0} : body};
}

static sp_http_response refuse(sp_http *http, enum http_status status, const char *headers,
                               const char *cause) {
    return respond(http, status, "text/plain; charset=utf-8", headers, bytes_of(cause));
}

static const char *type_of(const char *name) {
    static const char *const TYPES[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".wasm", "application/wasm"},
                                           {".svg", "image/svg+xml"},
                                           {".png", "image/png"}};
    const char *extension = strrchr(name, '.');
    for (int i = 0; extension && i < SP_COUNT(TYPES); i++)
        if (strcmp(extension, TYPES[i][0]) == 0) return TYPES[i][1];
    return "application/octet-stream";
}

static sp_http_response serve_file(sp_http *http, const char *path) {
    const sp_embedded *file = http->site->files;
    if (!file->name)
        return refuse(http, HTTP_STATUS_NOT_FOUND, "",
                      "This server was built without the web client.\n");
    while (file->name &&
           (path[0] != '/' || strcmp(file->name, path[1] ? path + 1 : "index.html") != 0))
        file++;
    if (!file->name) return refuse(http, HTTP_STATUS_NOT_FOUND, "", "There is no such page.\n");

    char tag[20];
    snprintf(tag, sizeof tag, "\"%016" PRIx64 "\"", sp_hash(file->bytes, file->size, 0));
    char headers[512];
    snprintf(headers, sizeof headers,
             "ETag: %s\r\nCache-Control: no-cache\r\nReferrer-Policy: no-referrer\r\n"
             "Content-Security-Policy: default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; "
             "connect-src 'self' ws: wss:; img-src 'self' data: blob:; base-uri 'none'; "
             "frame-ancestors 'none'\r\n",
             tag);
    bool cached = strstr(http->headers[IF_NONE_MATCH].text, tag);
    return respond(http, cached ? HTTP_STATUS_NOT_MODIFIED : HTTP_STATUS_OK, type_of(file->name),
                   headers, (sp_bytes){file->bytes, file->size});
}

/* Only browsers send an origin, and only they can be tricked into connecting by another site. */
static bool origin_is_allowed(const sp_http *http) {
    const char *origin = http->headers[ORIGIN].text;
    const char *host = strstr(origin, "://");
    if (!origin[0] || (host && strcasecmp(host + 3, http->headers[HOST].text) == 0)) return true;
    for (const char *next = http->site->allowed_origins; next && *next;
         next += strcspn(next, ", ")) {
        next += strspn(next, ", ");
        size_t size = strcspn(next, ", ");
        if (size && next[size - 1] == '/') size--;
        if ((size == 1 && *next == '*') ||
            (size == strlen(origin) && strncasecmp(next, origin, size) == 0))
            return true;
    }
    return false;
}

static sp_http_response open_websocket(sp_http *http) {
    char accept[SP_WEBSOCKET_ACCEPT_BYTES];
    if (http->parser.method != HTTP_GET ||
        strcasecmp(http->headers[UPGRADE].text, "websocket") != 0 ||
        strcmp(http->headers[VERSION].text, "13") != 0 ||
        !sp_websocket_accept(http->headers[KEY].text, accept))
        return refuse(http, HTTP_STATUS_UPGRADE_REQUIRED,
                      "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n",
                      "This address takes a WebSocket, version 13.\n");
    if (!origin_is_allowed(http))
        return refuse(http, HTTP_STATUS_FORBIDDEN, "",
                      "Pages from other sites may not connect. The host can allow one with "
                      "--allow-origin.\n");
    snprintf(http->head, sizeof http->head,
             "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: "
             "Upgrade\r\nSec-WebSocket-Accept: %s\r\n\r\n",
             accept);
    return (sp_http_response){.head = bytes_of(http->head), .upgrade = true};
}

static sp_http_response serve_page(sp_http *http) {
    const sp_page *page = &http->page;
    if (page->file[0])
        return (sp_http_response){.file = page->file,
                                  .head_only = http->parser.method == HTTP_HEAD};
    char headers[128];
    snprintf(headers, sizeof headers, "Cache-Control: %s\r\n", page->cache_control);
    sp_bytes body = page->body ? (sp_bytes){page->body->bytes, page->body->size} : (sp_bytes){0};
    sp_http_response response = respond(http, page->status, page->type, headers, body);
    response.owner = page->body;
    return response;
}

/* An escape that is broken, or stands for a zero, stays as it is. */
static void unescape(char *path) {
    char *out = path;
    for (const char *in = path; *in; in++, out++) {
        bool escape =
            in[0] == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2]);
        long byte = escape ? strtol((char[]){in[1], in[2], '\0'}, NULL, 16) : 0;
        *out = (char)(byte ? byte : *in);
        in += byte ? 2 : 0;
    }
    *out = '\0';
}

static sp_http_response route(sp_http *http) {
    if (http->parser.method != HTTP_GET && http->parser.method != HTTP_HEAD)
        return refuse(http, HTTP_STATUS_METHOD_NOT_ALLOWED, "Allow: GET, HEAD\r\n",
                      "Only GET and HEAD are served.\n");
    char *path = http->target.text;
    path[strcspn(path, "?")] = '\0';
    unescape(path);
    const sp_site *site = http->site;
    if (strcmp(path, "/ws") == 0) return open_websocket(http);
    if (site->page && site->page(site->context, path, &http->page)) return serve_page(http);
    return serve_file(http, path);
}

bool sp_http_read(sp_http *http, sp_bytes *input, sp_http_response *response) {
    static const http_parser_settings SETTINGS = {.on_url = on_target,
                                                  .on_header_field = on_header_name,
                                                  .on_header_value = on_header_value,
                                                  .on_headers_complete = on_headers_complete};
    if (!input->size) return false; /* the parser would take it for the end */
    size_t used =
        http_parser_execute(&http->parser, &SETTINGS, (const char *)input->data, input->size);
    *input = (sp_bytes){input->data + used, input->size - used};
    http->received += used;
    if (http->received > SP_MOST_REQUEST_BYTES)
        *response = refuse(http, HTTP_STATUS_REQUEST_HEADER_FIELDS_TOO_LARGE, "",
                           "The request is over the limit of 16 KiB.\n");
    else if (http->complete)
        *response = route(http);
    else if (http->parser.http_errno != HPE_OK)
        *response = refuse(http, HTTP_STATUS_BAD_REQUEST, "",
                           "This is neither HTTP nor Spate's protocol.\n");
    else
        return false;
    return true;
}
