#include "client/window/own_server.h"

#include "common/text/text.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { NOT_FOUND = 127 };

/* The `spate` beside this program comes first, since it is of the same release. */
static _Noreturn void become_server(const char *file, int output) {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGINT);
#endif
    char *const words[] = {
        "spate", "serve", "--listen", "127.0.0.1:0", file ? "--replay" : NULL, (char *)file, NULL};
    char path[PATH_MAX];
    size_t size = sizeof path;
    dup2(output, STDOUT_FILENO);
    if (uv_exepath(path, &size) == 0 && strrchr(path, '/')) {
        strrchr(path, '/')[1] = '\0';
        sp_text_append(path, sizeof path, "spate");
        execv(path, words);
    }
    execvp("spate", words);
    _exit(NOT_FOUND);
}

pid_t sp_local_server_start(const char *file, sp_endpoint *endpoint, int *status, sp_error *error) {
    static const char GREETING[] = "listening on ";
    int ends[2];
    *status = 1;
    sp_error_set(error, "No server could be started.");
    if (pipe2(ends, O_CLOEXEC) != 0) return 0;
    pid_t child = fork();
    if (child == 0) become_server(file, ends[1]);
    close(ends[1]);
    char line[128] = "";
    for (size_t i = 0; i + 1 < sizeof line && read(ends[0], &line[i], 1) == 1 && line[i] != '\n';)
        i++;
    close(ends[0]);
    if (child < 0) return 0;
    sp_text_trim(line);
    if (strncmp(line, GREETING, strlen(GREETING)) == 0 &&
        sp_endpoint_parse(endpoint, line + strlen(GREETING), error))
        return child;
    int ending = 0;
    if (line[0]) kill(child, SIGINT);
    waitpid(child, &ending, 0);
    if (WIFEXITED(ending) && WEXITSTATUS(ending) == NOT_FOUND) {
        sp_error_set(error, "This needs the program spate, beside spate-play or on the PATH.");
    } else if (WIFEXITED(ending) && WEXITSTATUS(ending)) {
        *status = WEXITSTATUS(ending);
        error->text[0] = '\0';
    }
    return 0;
}

void sp_local_server_stop(pid_t server) {
    if (server && kill(server, SIGINT) == 0) waitpid(server, NULL, 0);
}
