#include "server/cli/load_server.h"

#include "common/text/text.h"
#include "server/cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

enum { LOOK_MS = 10, MAX_STOPPING_MS = 30000, TAIL_BYTES = 400 };

/* It has a process group of its own, so that Ctrl-C reaches only the tester, which then has the
 * time to finish its report. */
static void become_server(char *const *arguments, pid_t parent, int output, int log) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent && setpgid(0, 0) == 0 &&
        dup2(output, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0)
        execv(arguments[0], arguments);
    _exit(SP_EXIT_FAILED);
}

static bool spawn(sp_own_server *server, const sp_server_words *words) {
    char program[PATH_MAX];
    const char *arguments[SP_MAX_SERVER_WORDS + 5] = {program, "serve", "--listen", "127.0.0.1:0"};
    memcpy(arguments + 4, words->each, (size_t)words->count * sizeof arguments[0]);
    int ends[2];
    if (uv_exepath(program, &(size_t){sizeof program}) != 0 || pipe2(ends, O_CLOEXEC) != 0)
        return false;
    pid_t parent = getpid();
    server->output = fdopen(ends[0], "r");
    server->pid = server->output ? fork() : -1;
    if (server->pid == 0)
        become_server((char *const *)arguments, parent, ends[1], fileno(server->log));
    close(ends[1]);
    if (!server->output) close(ends[0]);
    return server->pid > 0;
}

/* The log's last lines, from the last error if there is one. */
static sp_error last_words(const sp_own_server *server) {
    char tail[TAIL_BYTES + 1] = "";
    off_t size = lseek(fileno(server->log), 0, SEEK_END);
    bool cut = size > TAIL_BYTES;
    if (pread(fileno(server->log), tail, TAIL_BYTES, cut ? size - TAIL_BYTES : 0) < 0) tail[0] = 0;
    const char *start = strstr(tail, "spate: ");
    sp_error words;
    sp_error_set(&words, "%s",
                 start ? start + strlen("spate: ") : tail + cut * strcspn(tail, "\n"));
    sp_text_trim(words.text);
    return words;
}

static void close_files(const sp_own_server *server) {
    if (server->output) fclose(server->output);
    fclose(server->log);
}

/* Returns its status, as waitpid gives it. */
static int end(const sp_own_server *server) {
    int status = 0;
    kill(server->pid, SIGINT);
    kill(server->pid, SIGCONT);
    for (int waited = 0; waitpid(server->pid, &status, WNOHANG) == 0; waited += LOOK_MS) {
        if (waited >= MAX_STOPPING_MS) kill(server->pid, SIGKILL);
        uv_sleep(LOOK_MS);
    }
    return status;
}

static int explain_silence(const sp_own_server *server, sp_error *error) {
    int status = 0;
    waitpid(server->pid, &status, 0);
    *error = last_words(server);
    if (WIFEXITED(status) && WEXITSTATUS(status) == SP_EXIT_BAD_INPUT) return SP_EXIT_BAD_INPUT;
    sp_error_locate(error, "the server did not start");
    return SP_EXIT_FAILED;
}

static bool await_address(sp_own_server *server, sp_error *error) {
    char line[128];
    char address[64];
    while (fgets(line, sizeof line, server->output))
        if (sscanf(line, "listening on %63s", address) == 1)
            return sp_endpoint_parse(&server->endpoint, address, error);
    return false;
}

int sp_own_server_start(sp_own_server *server, const sp_server_words *words, const char *log_path,
                        sp_error *error) {
    *server = (sp_own_server){.log = log_path ? fopen(log_path, "a+e") : tmpfile()};
    if (!server->log) {
        sp_error_set(error, "%s: %s.", log_path ? log_path : "a file for the server's log",
                     strerror(errno));
        return log_path ? SP_EXIT_BAD_INPUT : SP_EXIT_FAILED;
    }
    signal(SIGCHLD, SIG_DFL); /* if it came ignored, there would be no status to wait for */
    int status = SP_EXIT_FAILED;
    if (!spawn(server, words))
        sp_error_set(error, "could not start a server: %s.", strerror(errno));
    else if (await_address(server, error))
        return SP_EXIT_DONE;
    else
        status = explain_silence(server, error);
    close_files(server);
    return status;
}

bool sp_own_server_stop(sp_own_server *server, sp_error *error) {
    int status = end(server);
    if (WIFSIGNALED(status))
        sp_error_set(error, "The server died of signal %d (%s). Its log ends: %s", WTERMSIG(status),
                     strsignal(WTERMSIG(status)), last_words(server).text);
    else if (status)
        sp_error_set(error, "The server ended with status %d. Its log ends: %s",
                     WEXITSTATUS(status), last_words(server).text);
    for (char *next = error->text; status && (next = strchr(next, '\n'));)
        *next = ' ';
    close_files(server);
    return !status;
}
