#include "server/net/reloader.h"

#include "common/text/text.h"

#include <stdlib.h>
#include <string.h>

enum { SWEEP_MILLISECONDS = 1000 };

typedef struct sp_kept_config {
    sp_server_config *config;
    struct sp_kept_config *older;
} kept_config;

void sp_reloader_init(sp_reloader *reloader, uv_loop_t *loop, const sp_server_config *first,
                      sp_sockets *sockets, void (*wake)(void *context), void *context) {
    *reloader = (sp_reloader){.first = first, .sockets = sockets, .wake = wake, .context = context};
    uv_timer_init(loop, &reloader->sweep);
    reloader->work.data = reloader->sweep.data = reloader;
}

static void free_kept(const sp_reloader *reloader, kept_config **link) {
    kept_config *kept = *link;
    *link = kept->older;
    reloader->first->unload(kept->config);
    free(kept);
}

void sp_reloader_destroy(sp_reloader *reloader) {
    while (reloader->kept)
        free_kept(reloader, &reloader->kept);
}

static void free_unused(uv_timer_t *timer) {
    sp_reloader *reloader = timer->data;
    for (kept_config **link = &reloader->kept->older; *link;) {
        if (sp_lobby_uses(reloader->sockets->lobby, &(*link)->config->lobby))
            link = &(*link)->older;
        else
            free_kept(reloader, link);
    }
    if (!reloader->kept->older) uv_timer_stop(timer);
}

/* Takes over the config either way. */
static bool put_in_force(sp_reloader *reloader, sp_server_config *config) {
    sp_sockets *sockets = reloader->sockets;
    kept_config *kept = malloc(sizeof *kept);
    sp_error error = {"out of memory."};
    if (!kept || !sockets->lobby ||
        !sp_lobby_reload(sockets->lobby, &config->lobby, sp_stoppage_clock_now(sockets->clock),
                         &error)) {
        SP_TEXT_SET(reloader->report.text, sockets->lobby ? error.text : "the server is stopping.");
        reloader->first->unload(config);
        free(kept);
        return false;
    }
    sockets->tls = config->tls;
    sockets->proxies = config->proxies;
    sockets->site.origins.allowed = config->site.origins.allowed;
    sockets->limits = sp_lobby_status_of(sockets->lobby).game->config.limits;
    *kept = (kept_config){config, reloader->kept};
    reloader->kept = kept;
    uv_timer_start(&reloader->sweep, free_unused, SWEEP_MILLISECONDS, SWEEP_MILLISECONDS);
    reloader->wake(reloader->context);
    return true;
}

static void log_outcome(const sp_reloader *reloader, bool reloaded) {
    const sp_logger *logger = reloader->sockets->logger;
    const char *report = reloader->report.text;
    sp_error line;
    if (!reloaded) {
        sp_error_set(&line, "not reloaded, so nothing has changed: %s", report);
        for (char *end = line.text; (end = strchr(end, '\n'));)
            *end = ' ';
        sp_log_note(logger, "warning", line.text);
        return;
    }
    while (*report) {
        size_t size = strcspn(report, "\n");
        sp_error_set(&line, "%.*s", (int)size, report);
        sp_log_note(logger, "warning", line.text);
        report += size + (report[size] != '\0');
    }
    sp_log_note(logger, "reload", "reloaded the settings and their files");
}

static void load(uv_work_t *work) {
    sp_reloader *reloader = work->data;
    reloader->report.text[0] = '\0';
    reloader->loaded = reloader->first->load(reloader->first, &reloader->report);
}

static void start(sp_reloader *reloader);

static void on_loaded(uv_work_t *work, int status) {
    sp_reloader *reloader = work->data;
    (void)status; /* nothing cancels it */
    bool reloaded = reloader->loaded && put_in_force(reloader, reloader->loaded);
    log_outcome(reloader, reloaded);
    if (!reloader->sockets->lobby) return;
    for (int i = 0; i < reloader->served.count; i++)
        reloader->served.each[i].done(reloader->served.each[i].asker, reloaded,
                                      reloader->report.text);
    reloader->loading = false;
    if (reloader->asked) start(reloader);
}

static void start(sp_reloader *reloader) {
    reloader->served = reloader->waiting;
    reloader->waiting.count = 0;
    reloader->asked = false;
    reloader->loading = true;
    uv_queue_work(reloader->sweep.loop, &reloader->work, load, on_loaded);
}

bool sp_reloader_ask(sp_reloader *reloader, sp_reload_callback *done, void *asker) {
    sp_reload_askers *waiting = &reloader->waiting;
    if (done) {
        if (waiting->count == SP_MAX_RELOAD_ASKERS) return false;
        waiting->each[waiting->count].done = done;
        waiting->each[waiting->count++].asker = asker;
    }
    reloader->asked = true;
    if (!reloader->loading) start(reloader);
    return true;
}
