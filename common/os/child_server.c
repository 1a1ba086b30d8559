#include "common/os/child_server.h"

#include "common/os/path.h"
#include "common/text/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MS = 10, MAX_STOPPING_MS = 30000, TAIL_BYTES = 400 };
enum { EXIT_FAILED = 1, EXIT_BAD_INPUT = 2, EXIT_NOT_FOUND = 127 };

/* The `spate` beside this program comes before the PATH's, since it is of the same release. */
static sp_path find_program(bool same_program) {
    sp_path path = {""};
    if (readlink("/proc/self/exe", path.text, sizeof path.text - 1) < 0) return (sp_path){"spate"};
    if (same_program) return path;
    path = sp_path_folder(path.text);
    sp_text_append(path.text, sizeof path.text, "/spate");
    return access(path.text, X_OK) == 0 ? path : (sp_path){"spate"};
}

static bool spawn(sp_child_server *server, const sp_child_server_config *config) {
    sp_path program = find_program(config->same_program);
    /* Its data is temporary, whatever the variables or a config file say. */
    const char *words[SP_MAX_SERVER_WORDS + 7] = {program.text,  "serve",  "--listen",
                                                  "127.0.0.1:0", "--data", ""};
    memcpy(words + 6, config->options, sizeof config->options);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return false;
    pid_t parent = getpid();
    server->output = fdopen(ends[0], "r");
    server->pid = server->output ? fork() : -1;
    if (server->pid == 0) {
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent ||
            dup2(ends[1], STDOUT_FILENO) < 0 ||
            (server->log && (setpgid(0, 0) != 0 || dup2(fileno(server->log), STDERR_FILENO) < 0)))
            _exit(EXIT_FAILED);
        execvp(program.text, (char *const *)words);
        _exit(EXIT_NOT_FOUND);
    }
    close(ends[1]);
    if (!server->output) close(ends[0]);
    return server->pid > 0;
}

/* The log's last lines, from the last error if there is one. Empty if there is no log. */
static sp_error log_tail(const sp_child_server *server) {
    sp_error lines = {""};
    if (!server->log) return lines;
    char tail[TAIL_BYTES + 1] = "";
    off_t size = lseek(fileno(server->log), 0, SEEK_END);
    bool cut = size > TAIL_BYTES;
    if (pread(fileno(server->log), tail, TAIL_BYTES, cut ? size - TAIL_BYTES : 0) < 0) tail[0] = 0;
    const char *start = strstr(tail, "spate: ");
    sp_error_set(&lines, "%s",
                 start ? start + strlen("spate: ") : tail + cut * strcspn(tail, "\n"));
    sp_text_trim(lines.text);
    return lines;
}

static void reset(sp_child_server *server) {
    if (server->output) fclose(server->output);
    if (server->log) fclose(server->log);
    *server = (sp_child_server){0};
}

/* Returns its status, as waitpid gives it. It is killed if it takes too long. */
static int await_exit(const sp_child_server *server) {
    int status = 0;
    for (int waited = 0; waitpid(server->pid, &status, WNOHANG) == 0; waited += POLL_MS) {
        if (waited >= MAX_STOPPING_MS) kill(server->pid, SIGKILL);
        usleep(POLL_MS * 1000);
    }
    return status;
}

static int explain_failed_start(const sp_child_server *server, sp_error *error) {
    int status = await_exit(server);
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    *error = log_tail(server);
    if (code == EXIT_BAD_INPUT) return code;
    if (code == EXIT_NOT_FOUND)
        sp_error_set(error, "This needs the program spate, beside spate-play or on the PATH.");
    else if (server->log)
        sp_error_locate(error, "the server did not start");
    else if (!code)
        sp_error_set(error, "No server could be started.");
    return EXIT_FAILED;
}

static bool await_address(sp_child_server *server, sp_error *error) {
    char line[128];
    char address[64];
    while (fgets(line, sizeof line, server->output))
        if (sscanf(line, "listening on %63s", address) == 1)
            return sp_endpoint_parse(&server->endpoint, address, error);
    return false;
}

int sp_child_server_start(sp_child_server *server, const sp_child_server_config *config,
                          sp_error *error) {
    const char *log_path = config->log_path;
    *server = (sp_child_server){0};
    if (config->detached) server->log = log_path ? fopen(log_path, "a+e") : tmpfile();
    if (config->detached && !server->log) {
        sp_error_set(error, "%s: %s.", log_path ? log_path : "a file for the server's log",
                     strerror(errno));
        return log_path ? EXIT_BAD_INPUT : EXIT_FAILED;
    }
    signal(SIGCHLD, SIG_DFL); /* if it came ignored, there would be no status to wait for */
    int status = EXIT_FAILED;
    if (!spawn(server, config))
        sp_error_set(error, "could not start a server: %s.", strerror(errno));
    else if (await_address(server, error))
        return 0;
    else
        status = explain_failed_start(server, error);
    reset(server);
    return status;
}

bool sp_child_server_stop(sp_child_server *server, sp_error *error) {
    if (!server->pid) return true;
    kill(server->pid, SIGINT);
    kill(server->pid, SIGCONT);
    int status = await_exit(server);
    if (WIFSIGNALED(status))
        sp_error_set(error, "The server died of signal %d (%s). Its log ends: %s", WTERMSIG(status),
                     strsignal(WTERMSIG(status)), log_tail(server).text);
    else if (status)
        sp_error_set(error, "The server ended with status %d. Its log ends: %s",
                     WEXITSTATUS(status), log_tail(server).text);
    for (char *next = error->text; status && (next = strchr(next, '\n'));)
        *next = ' ';
    reset(server);
    return !status;
}
