#include "server/cli/cli.h"
#include "server/cli/serve_plan.h"
#include "server/cli/startup_banner.h"

#include <unistd.h>

extern const sp_embedded SP_WEB_FILES[];

/* So long does the start wait for a stream, to keep the lines on a terminal in order. */
#define OUTPUT_TIMEOUT (SP_SECOND / 2)

typedef struct {
    sp_line_writer *output;
    const sp_tls_context *tls;
    bool arena;
} invitation;

static void invite(void *context, const struct sockaddr_storage *bound) {
    const invitation *inviting = context;
    sp_line_writer *output = inviting->output;
    char text[1 << 14] = "";
    FILE *page = fmemopen(text, sizeof text - 1, "w");
    if (!page) return;
    sp_print_startup_banner(bound, SP_WEB_FILES[0].name, inviting->tls, inviting->arena, page);
    fclose(page);
    sp_line_writer_print(output, false, "%s", text);
    sp_line_writer_flush(output, OUTPUT_TIMEOUT);
}

static int serve(sp_server_config *config) {
    sp_error error = {"out of memory or threads."};
    sp_line_writer *output = sp_line_writer_create(STDOUT_FILENO, NULL);
    config->on_listening = invite;
    config->context = &(invitation){output, config->tls, config->lobby.main.settings.arena};
    bool served = output && sp_serve(config, &error);
    sp_line_writer_destroy(output);
    return served ? SP_EXIT_DONE : sp_cli_fail(SP_EXIT_FAILED, &error);
}

static int carry_out(sp_serve_plan *plan) {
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
        status = serve(config);
    sp_line_writer_destroy(warnings);
    return status;
}

int sp_serve_main(char **arguments) {
    sp_serve_plan *plan = sp_serve_plan_create(arguments);
    int status =
        plan ? carry_out(plan) : sp_cli_fail(SP_EXIT_FAILED, &(sp_error){"out of memory."});
    sp_serve_plan_destroy(plan);
    return status;
}
