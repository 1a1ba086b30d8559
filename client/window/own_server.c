#include "client/window/own_server.h"

#include "common/os/child_server.h"

pid_t sp_local_server_start(const char *file, sp_endpoint *endpoint, int *status, sp_error *error) {
    sp_child_server server;
    sp_child_server_config config = {.options = {file ? "--replay" : NULL, file}};
    *status = sp_child_server_start(&server, &config, error);
    if (server.output) fclose(server.output);
    *endpoint = server.endpoint;
    return server.pid;
}

void sp_local_server_stop(pid_t server) {
    sp_child_server_stop(&(sp_child_server){.pid = server}, &(sp_error){""});
}
