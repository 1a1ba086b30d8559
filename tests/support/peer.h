/* A test's own sockets to a server that it started on loopback. Every wait has a long deadline. */
#pragma once

#include "client/connection/link.h"
#include "tests/support/program.h"
#include "tests/support/wait.h"

int open_socket(const program *server);
int open_socket_from(const program *server, const char *loopback_address);
void write_socket(int socket, const void *bytes, size_t size);

/* Reads until the server closes, and closes. Returns the size; the text is ended with a zero. */
size_t read_to_end(int socket, char *text, size_t capacity);

typedef struct {
    int status;
    const char *body;
    size_t body_size;
    char text[1 << 18];
} http_reply;

void http_get(const program *server, const char *path, http_reply *reply);

/* The real link, over TCP or over a WebSocket. It must stay where it is. */
typedef struct {
    int socket;
    bool websocket;
    sp_link link;
    int frames, results;
    spate_Result result;
    spate_Notice notice;
    spate_Search search;
    spate_RecordingList recordings;
    spate_SignedRecording signed_recording;
} peer;

/* The hello waits in the link's output until the first `pump`. */
void open_peer(peer *self, const program *server, bool websocket, const char *operator_token);
void close_peer(peer *self);

void flush_peer(peer *self); /* sends what waits */

/* Sends what waits, and takes in one read. Returns false once the link has closed. */
bool pump(peer *self);

#define PUMP_UNTIL(self, condition)                                        \
    for (sp_time pump_ends = sp_clock_now() + WAIT_TIMEOUT; !(condition);) \
    sp_link_is_open(&(self)->link) && sp_clock_now() < pump_ends           \
        ? (void)pump(self)                                                 \
        : (print_error("%s\n", (self)->link.close_reason.text),            \
           _assert_true(0, #condition, __FILE__, __LINE__), abort())

#define SAY(self, kind_name, ...)                                                            \
    sp_link_send(&(self)->link,                                                              \
                 &(spate_ClientMessage){.which_kind = spate_ClientMessage_##kind_name##_tag, \
                                        .kind.kind_name = {__VA_ARGS__}})

/* Pumps until the server says goodbye, requires this reason, and closes. */
void expect_goodbye(peer *self, spate_Reason reason, const char *words);
