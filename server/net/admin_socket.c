#include "server/net/admin_socket.h"

#include "server/admin/commands.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Beyond this, the oldest that is not waiting for its command is closed. */
enum { MAX_CONNECTIONS = 16, MAX_WORDS = 128 };

typedef struct sp_admin_connection {
    sp_admin_request request; /* first, so that it leads to the rest */
    TAILQ_ENTRY(sp_admin_connection) in_socket;
    sp_admin_socket *admin;
    uv_pipe_t pipe;
    uv_write_t write;
    bool running;
    json_t *words;
    char *reply;
    size_t size;
    char input[SP_MAX_ADMIN_REQUEST_BYTES + 1];
} connection;

struct sockaddr_un sp_admin_socket_address(int folder) {
    struct sockaddr_un address = {AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/admin.sock", folder);
    return address;
}

static void on_closed(uv_handle_t *handle) {
    connection *self = handle->data;
    json_decref(self->words);
    free(self->request.text);
    free(self->reply);
    free(self);
}

static void close_connection(connection *self) {
    if (uv_is_closing((uv_handle_t *)&self->pipe)) return;
    TAILQ_REMOVE(&self->admin->connections, self, in_socket);
    self->admin->count--;
    uv_close((uv_handle_t *)&self->pipe, on_closed);
}

static void on_written(uv_write_t *write, int status) {
    (void)status;
    close_connection(write->handle->data);
}

static void send_reply(sp_admin_request *request, json_t *reply) {
    connection *self = (connection *)request;
    self->running = false;
    self->reply = json_dumps(reply, JSON_COMPACT);
    json_decref(reply);
    uv_buf_t buffer = uv_buf_init(self->reply, self->reply ? (unsigned)strlen(self->reply) : 0);
    if (uv_write(&self->write, (uv_stream_t *)&self->pipe, &buffer, 1, on_written) != 0)
        close_connection(self);
}

static const sp_admin_command *read_command(connection *self, sp_error *error) {
    self->words = json_loadb(self->input, self->size, 0, NULL);
    char *words[MAX_WORDS + 1] = {0};
    for (size_t i = 0; i < json_array_size(self->words) && i < MAX_WORDS; i++)
        words[i] = (char *)json_string_value(json_array_get(self->words, i));
    const sp_admin_command *command = sp_admin_find(words, error);
    if (!command || !sp_admin_parse(command, words, &self->request.arguments, error)) return NULL;
    if (command->run) return command;
    sp_error_set(error, "%s is not for the server to do.", command->name);
    return NULL;
}

static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    connection *self = handle->data;
    *buffer = uv_buf_init(self->input + self->size, (unsigned)(sizeof self->input - self->size));
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    (void)buffer;
    connection *self = stream->data;
    if (size >= 0) {
        self->size += (size_t)size;
        return;
    }
    uv_read_stop(stream);
    sp_error error = {"the request is too long."};
    const sp_admin_command *command = size == UV_EOF ? read_command(self, &error) : NULL;
    if (!command) {
        sp_admin_refuse(&self->request, SP_ADMIN_BAD_INPUT, &error);
        return;
    }
    sp_admin_socket *admin = self->admin;
    self->running = true;
    command->run(&self->request);
    admin->on_command(admin->host.context);
}

static void on_connection(uv_stream_t *listener, int status) {
    sp_admin_socket *admin = listener->data;
    if (status < 0) return;
    connection *self = calloc(1, sizeof *self);
    if (!self) abort(); /* libuv accepts nobody else until this one is taken */
    self->request = (sp_admin_request){&admin->host, .send = send_reply};
    self->admin = admin;
    uv_pipe_init(listener->loop, &self->pipe, 0);
    self->pipe.data = self;
    TAILQ_INSERT_TAIL(&admin->connections, self, in_socket);
    admin->count++;
    if (uv_accept(listener, (uv_stream_t *)&self->pipe) != 0 ||
        uv_read_start((uv_stream_t *)&self->pipe, lend_buffer, on_read) != 0)
        close_connection(self);
    if (admin->count <= MAX_CONNECTIONS) return;
    connection *oldest = TAILQ_FIRST(&admin->connections);
    while (oldest->running)
        oldest = TAILQ_NEXT(oldest, in_socket);
    close_connection(oldest);
}

bool sp_admin_socket_open(sp_admin_socket *admin, uv_loop_t *loop, int folder, sp_error *error) {
    TAILQ_INIT(&admin->connections);
    struct sockaddr_un address = sp_admin_socket_address(folder);
    unlink(address.sun_path);
    uv_pipe_init(loop, &admin->listener, 0);
    admin->listener.data = admin;
    /* Nobody can connect until it listens, and by then its mode is set. */
    int status = uv_pipe_bind(&admin->listener, address.sun_path);
    if (status == 0 && chmod(address.sun_path, 0600) != 0) status = -errno;
    if (status == 0) status = uv_listen((uv_stream_t *)&admin->listener, 64, on_connection);
    return status == 0 || sp_fail(error, "%.300s: `spate admin` will not work: %s.",
                                  admin->host.data_folder, uv_strerror(status));
}

void sp_admin_socket_close(sp_admin_socket *admin) {
    if (!admin->listener.data) return;
    while (!TAILQ_EMPTY(&admin->connections))
        close_connection(TAILQ_FIRST(&admin->connections));
    uv_close((uv_handle_t *)&admin->listener, NULL); /* which removes the file */
}
