#include "client/load/run.h"

#include "client/load/clients/load_thread.h"
#include "client/load/progress.h"
#include "client/load/report/diagnosis.h"
#include "client/load/stats/system_stats.h"
#include "common/text/text.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define LOOK_GAP (20 * SP_MILLISECOND)
#define HAND_IN_TIME (250 * SP_MILLISECOND) /* for the squads to hand a second in */
#define COUNTDOWN_TIME (5 * SP_SECOND)      /* more than the server's pause between matches */

typedef enum { ARRIVING, STARTING, WARMING, MEASURING, SETTLING, LEAVING } stage;

typedef struct {
    const sp_run_config *config;
    sp_report *report;
    sp_run_state commons;
    sp_load_thread *squads[SP_MAX_LOAD_THREADS + 1];
    int squad_count, clients;
    sigset_t signals;
    bool interrupted;
    stage stage;
    sp_time start_by;
    sp_progress progress;
    sp_usage usage_at_second, usage_at_from;
    sp_system_counters strain_at_from;
    bool has_ended; /* a second has, and the squads are handing it in */
    sp_sample ended;
} trial;

static sp_time clock_now(void) {
    return (sp_time)uv_hrtime();
}

static sp_sample collect(trial *self) {
    sp_run_state *commons = &self->commons;
    uv_mutex_lock(&commons->lock);
    sp_sample moment = sp_sample_of(&commons->recent);
    memset(&commons->recent, 0, sizeof commons->recent);
    uv_mutex_unlock(&commons->lock);
    return moment;
}

static int64_t growth(int64_t before, int64_t after) {
    return after > before ? after - before : 0;
}

static void end_second(trial *self) {
    int64_t *values = self->ended.values;
    sp_usage usage = sp_system_stats_usage(self->config->server);
    values[SP_COLUMN_CLIENTS] = self->commons.online;
    values[SP_COLUMN_GENERATOR_CPU] = growth(self->usage_at_second.own_cpu, usage.own_cpu);
    values[SP_COLUMN_SERVER_CPU] = growth(self->usage_at_second.server_cpu, usage.server_cpu);
    values[SP_COLUMN_SERVER_MEMORY] = usage.server_memory_kb;
    self->usage_at_second = usage;
    self->has_ended = true;
}

static void write_second(trial *self, sp_time end) {
    static const char *const STAGES[] = {"arriving", "starting",  "warming up",
                                         "starting", "finishing", "leaving"};
    const sp_run_state *commons = &self->commons;
    sp_sample moment = collect(self);
    for (sp_column column = 0; column < SP_COLUMNS; column++)
        moment.values[column] += self->ended.values[column];
    sp_time_series_append(&self->report->chronicle, &moment);
    self->has_ended = false;

    char measuring[48] = "";
    if (self->stage == MEASURING && end - commons->from > SP_SECOND / 2)
        snprintf(measuring, sizeof measuring, "%.0f of %g s",
                 (double)(end - commons->from) / SP_SECOND,
                 (double)commons->plan.seconds / SP_SECOND);
    sp_progress_show(&self->progress, measuring[0] ? measuring : STAGES[self->stage],
                     self->report->chronicle.seconds, &moment, commons->failed);
}

static int rooms_not_ready(const sp_run_state *commons) {
    int count = 0;
    for (int room = 0; room < commons->plan.rooms; room++)
        count += !commons->rooms[room].ready;
    return count;
}

static void schedule_measuring(trial *self, sp_time now) {
    sp_run_state *commons = &self->commons;
    int idle = rooms_not_ready(commons);
    if (idle) {
        uv_mutex_lock(&commons->lock);
        sp_report_note(self->report, "No match started in %d of the %d rooms. %s", idle,
                       commons->plan.rooms,
                       commons->notice.text[0] ? commons->notice.text
                                               : "Somebody else may be the host, or not be ready.");
        uv_mutex_unlock(&commons->lock);
        self->report->incomplete = true;
    }
    sp_time from = now + commons->plan.warm_up + LOOK_GAP; /* time for the squads to hear of it */
    commons->from = from;
    commons->until = from + commons->plan.seconds;
    self->stage = WARMING;
}

/* Spectators do not wait for a match in main that nothing is about to start. One may yet come. */
static void note_idle_main(trial *self) {
    const sp_run_state *commons = &self->commons;
    if (!commons->rooms[0].ready || commons->rooms[0].played) return;
    self->report->incomplete = true;
    sp_report_note(self->report, "No match was played in main. Spectators start none there: add "
                                 "--players, or give the server as many --bots as --teams.");
}

static void begin_measuring(trial *self) {
    self->usage_at_from = sp_system_stats_usage(self->config->server);
    self->strain_at_from = sp_system_stats_counters();
    self->stage = MEASURING;
}

static void end_measuring(trial *self, sp_time now) {
    sp_run_state *commons = &self->commons;
    sp_report *report = self->report;
    commons->until = sp_min64(commons->until, now);
    if (self->stage == MEASURING) {
        sp_usage usage = sp_system_stats_usage(self->config->server);
        sp_system_counters strain = sp_system_stats_counters();
        int64_t *counts = report->tally.counts;
        counts[SP_STAT_GENERATOR_CPU_MICROSECONDS] =
            growth(self->usage_at_from.own_cpu, usage.own_cpu);
        counts[SP_STAT_SERVER_CPU_MICROSECONDS] =
            growth(self->usage_at_from.server_cpu, usage.server_cpu);
        sp_system_stats_note_cores(report, &self->strain_at_from, &strain);
        report->length_ms = (commons->until - commons->from) / SP_MILLISECOND;
    }
    report->measured_from_ms =
        (sp_min64(commons->from, commons->until) - commons->origin) / SP_MILLISECOND;
    self->stage = SETTLING;
}

static void advance(trial *self, sp_time now) {
    sp_run_state *commons = &self->commons;
    if (self->stage == ARRIVING && commons->arrived == self->clients) {
        self->stage = STARTING;
        self->start_by = now + 2 * COUNTDOWN_TIME + commons->plan.timeout;
    }
    bool deserted = commons->finished == self->clients;
    if (self->stage == STARTING && !deserted &&
        (!rooms_not_ready(commons) || now >= self->start_by))
        schedule_measuring(self, now);
    if (self->stage == WARMING && now >= commons->from) begin_measuring(self);
    if (self->stage < SETTLING && (now >= commons->until || self->interrupted || deserted)) {
        self->report->incomplete |= now < commons->until;
        end_measuring(self, now);
    }
    if (self->stage == SETTLING && commons->settled == commons->plan.players) {
        commons->leave_from = now;
        self->stage = LEAVING;
    }
}

/* A second signal does not wait for the last inputs' answers. */
static void wait_for_signal(trial *self) {
    if (sigtimedwait(&self->signals, NULL, &(struct timespec){0, LOOK_GAP}) < 0) return;
    if (self->interrupted && self->stage == SETTLING) self->commons.leave_from = clock_now();
    self->interrupted = true;
    self->commons.hurry = true;
}

static void keep_chronicle(trial *self, sp_time now) {
    for (;;) {
        sp_time end = self->commons.origin + (self->report->chronicle.seconds + 1) * SP_SECOND;
        if (now >= end && !self->has_ended) end_second(self);
        if (now < end + HAND_IN_TIME) return;
        write_second(self, end);
    }
}

static void conduct(trial *self) {
    do {
        wait_for_signal(self);
        sp_time now = clock_now();
        keep_chronicle(self, now);
        advance(self, now);
    } while (self->stage != LEAVING || self->commons.finished < self->clients);
    sp_progress_clear(&self->progress);
}

static bool add_squad(trial *self, int first, int end, int stride) {
    sp_load_thread *squad = sp_load_thread_create(&self->commons, first, end, stride);
    if (squad) self->squads[self->squad_count++] = squad;
    return squad;
}

/* The players have a thread to themselves, so that reading a crowd's frames cannot delay theirs. */
static bool start_squads(trial *self) {
    const sp_plan *plan = &self->commons.plan;
    int threads = sp_min(plan->threads, plan->spectators);
    sp_system_stats_make_room(self->report, self->clients, threads + 1);
    bool ready = !plan->players || add_squad(self, 0, plan->players, 1);
    for (int i = 0; ready && i < threads; i++)
        ready = add_squad(self, plan->players + i, self->clients, threads);

    struct timespec date;
    clock_gettime(CLOCK_REALTIME, &date);
    self->report->started_ms = date.tv_sec * 1000 + date.tv_nsec / SP_MILLISECOND;
    self->usage_at_second = sp_system_stats_usage(self->config->server);
    self->commons.origin = clock_now();
    for (int i = 0; ready && i < self->squad_count; i++)
        ready = sp_load_thread_start(self->squads[i]);
    if (ready) return true;
    self->commons.until = self->commons.origin;
    self->commons.leave_from = self->commons.origin;
    self->commons.hurry = true;
    return false;
}

static void describe(const sp_run_config *config, sp_report *report) {
    const sp_endpoint *endpoint = &config->endpoint;
    snprintf(report->server, sizeof report->server,
             strchr(endpoint->host, ':') ? "[%s]:%s" : "%s:%s", endpoint->host, endpoint->port);
    sp_text_clean(report->server, false);
    sp_text_copy(report->transport, sizeof report->transport,
                 SP_PLAN_TRANSPORTS[config->plan.transport]);
    sp_text_copy(report->detail, sizeof report->detail, SP_PLAN_DETAILS[config->plan.detail]);
    uint64_t drawn = uv_hrtime();
    uv_random(NULL, NULL, &drawn, sizeof drawn, 0, NULL);
    report->runs[report->run_count++] = (int64_t)(drawn >> 12);
    report->tally.counts[SP_STAT_ROOMS] = config->plan.rooms;
}

static sp_run_outcome run(trial *self) {
    sp_report *report = self->report;
    sp_system_counters before = sp_system_stats_counters();
    bool started = start_squads(self);
    if (started) conduct(self);
    for (int i = 0; i < self->squad_count; i++) {
        int64_t pause = sp_load_thread_finish(self->squads[i], &report->tally) / SP_MILLISECOND;
        if (pause > report->longest_pause_ms) report->longest_pause_ms = pause;
    }
    if (!started) return SP_RUN_NO_RESOURCES;
    sp_time_series_amend(&report->chronicle, collect(self));
    sp_system_counters after = sp_system_stats_counters();
    sp_system_stats_note_network(report, &before, &after);
    if (self->commons.system_error) sp_system_stats_note_error(report, self->commons.system_error);
    if (self->config->server) sp_system_stats_note_full_server(report, self->clients);
    if (self->interrupted) sp_report_note(report, "The run was interrupted.");
    note_idle_main(self);
    sp_diagnosis_note(report, &self->commons.plan);
    return self->interrupted ? SP_RUN_INTERRUPTED : SP_RUN_DONE;
}

sp_run_outcome sp_run_run(const sp_run_config *config, sp_report *report) {
    trial *self = calloc(1, sizeof *self);
    if (!self || uv_mutex_init(&self->commons.lock) != 0) {
        free(self);
        return SP_RUN_NO_RESOURCES;
    }
    describe(config, report);
    self->config = config;
    self->report = report;
    self->clients = config->plan.players + config->plan.spectators;
    self->progress.out = config->progress;
    sp_run_state *commons = &self->commons;
    commons->plan = config->plan;
    commons->endpoint = config->endpoint;
    commons->tag = (unsigned)report->runs[0];
    commons->from = SP_NEVER;
    commons->until = SP_NEVER;
    commons->leave_from = SP_NEVER;

    sigset_t usual;
    sigemptyset(&self->signals);
    sigaddset(&self->signals, SIGINT);
    sigaddset(&self->signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &self->signals, &usual);
    sp_run_outcome outcome = run(self);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    uv_mutex_destroy(&commons->lock);
    free(self);
    return outcome;
}
