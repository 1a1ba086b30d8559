#include "server/cli/cli.h"
#include "server/cli/serve_plan.h"
#include "server/cli/startup_banner.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

extern const sp_embedded SP_WEB_FILES[];

/* So long does the start wait for a stream, to keep the lines on a terminal in order. */
#define OUTPUT_TIMEOUT (SP_SECOND / 2)

typedef struct {
    sp_line_writer *output;
    const sp_tls_context *tls;
    bool arena;
    int port; /* that it got */
} invitation;

static void invite(void *context, const struct sockaddr_storage *bound) {
    invitation *inviting = context;
    inviting->port = sp_address_port(bound);
    sp_line_writer *output = inviting->output;
    char text[1 << 14] = "";
    FILE *page = fmemopen(text, sizeof text - 1, "w");
    if (!page) return;
    sp_print_startup_banner(bound, SP_WEB_FILES[0].name, inviting->tls, inviting->arena, page);
    fclose(page);
    sp_line_writer_print(output, false, "%s", text);
    sp_line_writer_flush(output, OUTPUT_TIMEOUT);
}

/* Becomes the program that is now at the path that this one was run by. A port that the system
 * chose is kept, since clients will look for the server there. */
static int run_again(const sp_server_config *config, char **arguments, int port) {
    size_t count = 0;
    while (arguments[count])
        count++;
    const char **words = (const char **)calloc(count + 4, sizeof *words);
    const sp_endpoint *endpoint = &config->endpoint;
    char listen[sizeof endpoint->host + 32];
    snprintf(listen, sizeof listen,
             strchr(endpoint->host, ':') ? "--listen=[%s]:%d" : "--listen=%s:%d", endpoint->host,
             port);
    if (words) {
        words[0] = config->program;
        words[1] = "serve";
        memcpy((void *)(words + 2), (void *)arguments, count * sizeof *words);
        words[count + 2] = strtol(endpoint->port, NULL, 10) ? NULL : listen;
        execv(config->program, (char *const *)words);
    }
    sp_cli_warn("cannot restart: %s: %s.", config->program, strerror(errno));
    free((void *)words);
    return SP_EXIT_FAILED;
}

static int serve(sp_server_config *config, char **arguments) {
    sp_error error = {"out of memory or threads."};
    sp_line_writer *output = sp_line_writer_create(STDOUT_FILENO, NULL);
    config->on_listening = invite;
    config->program = (const char *)getauxval(AT_EXECFN); /* NOLINT(performance-no-int-to-ptr) */
    invitation inviting = {output, config->tls, config->lobby.main.settings.arena};
    config->context = &inviting;
    sp_server_outcome outcome = output ? sp_serve(config, &error) : SP_SERVER_FAILED;
    sp_line_writer_destroy(output);
    if (outcome == SP_SERVER_RESTARTS) return run_again(config, arguments, inviting.port);
    return outcome == SP_SERVER_STOPPED ? SP_EXIT_DONE : sp_cli_fail(SP_EXIT_FAILED, &error);
}

static int carry_out(sp_serve_plan *plan, char **arguments) {
    sp_serve_task task = sp_serve_plan_task(plan);
    if (task == SP_SERVE_REFERENCE) {
        sp_serve_plan_print_reference(plan);
        return SP_EXIT_DONE;
    }
    if (task == SP_SERVE) sp_server_ignore_signals();
    sp_error error = {"out of memory or threads."};
    /* A standard error that is full must not hold up the start. */
    sp_line_writer *warnings = sp_line_writer_create(STDERR_FILENO, NULL);
    if (!warnings) return sp_cli_fail(SP_EXIT_FAILED, &error);
    sp_server_config *config = sp_serve_plan_prepare(plan, warnings, &error);
    sp_line_writer_flush(warnings, OUTPUT_TIMEOUT);
    int status = SP_EXIT_DONE;
    if (!config)
        status = sp_cli_fail(SP_EXIT_BAD_INPUT, &error);
    else if (task == SP_SERVE_CHECK)
        sp_serve_plan_print_settings(plan);
    else
        status = serve(config, arguments);
    sp_line_writer_destroy(warnings);
    return status;
}

int sp_serve_main(char **arguments) {
    sp_serve_plan *plan = sp_serve_plan_create(arguments);
    int status = plan ? carry_out(plan, arguments)
                      : sp_cli_fail(SP_EXIT_FAILED, &(sp_error){"out of memory."});
    sp_serve_plan_destroy(plan);
    return status;
}
