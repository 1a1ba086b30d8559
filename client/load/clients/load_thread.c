#include "client/load/clients/load_thread.h"

#include "client/load/clients/sim_client.h"

#include <stdlib.h>
#include <string.h>

struct sp_load_thread {
    sp_load_thread_state quarters;
    uv_thread_t thread;
    bool started, hurries;
    uv_timer_t timer;
    int first, stride, count;
    sp_sim_client *visitors;
    sp_time *dues; /* apart from the visitors, so that a sweep of thousands stays in the cache */
    sp_time next_beat, next_hand_in, longest_lag;
};

/* Returns whether any has moved. */
static bool copy_times(sp_load_thread *squad) {
    sp_load_thread_state *quarters = &squad->quarters;
    const sp_run_state *commons = quarters->commons;
    sp_time until = commons->until;
    sp_time leave_from = commons->leave_from;
    bool hurries = commons->hurry;
    bool moved = until != quarters->books.until || leave_from != quarters->leave_from ||
                 hurries != squad->hurries;
    quarters->books.from = commons->from;
    quarters->books.until = until;
    quarters->leave_from = leave_from;
    squad->hurries = hurries;
    return moved;
}

static void count_beats(sp_load_thread *squad, sp_time now) {
    sp_measure lag = squad->visitors[0].role.player ? SP_PLAYER_LAG : SP_SPECTATOR_LAG;
    if (now - squad->next_beat > squad->longest_lag) squad->longest_lag = now - squad->next_beat;
    for (; squad->next_beat <= now; squad->next_beat += SP_BEAT)
        sp_windowed_stats_time(&squad->quarters.books, lag, now - squad->next_beat, 1,
                               squad->next_beat);
}

static void hand_in(sp_load_thread *squad, sp_time now) {
    sp_run_state *commons = squad->quarters.commons;
    sp_stats *recent = &squad->quarters.books.recent;
    uv_mutex_lock(&commons->lock);
    sp_stats_add(&commons->recent, recent);
    uv_mutex_unlock(&commons->lock);
    memset(recent, 0, sizeof *recent);
    squad->next_hand_in = now - (now - commons->origin) % SP_SECOND + SP_SECOND;
}

static void on_timer(uv_timer_t *timer) {
    sp_load_thread *squad = timer->data;
    bool moved = copy_times(squad);
    sp_time now = (sp_time)uv_hrtime();
    count_beats(squad, now);
    if (now >= squad->next_hand_in) hand_in(squad, now);
    sp_time next = squad->next_beat;
    for (int i = 0; i < squad->count; i++) {
        if (moved || squad->dues[i] <= now) sp_sim_client_update(&squad->visitors[i], now);
        next = sp_min64(next, squad->dues[i]);
    }
    if (!squad->quarters.unfinished) return;
    uv_update_time(timer->loop);
    int wait = (int)((next - (sp_time)uv_hrtime() + SP_MILLISECOND - 1) / SP_MILLISECOND);
    uv_timer_start(timer, on_timer, (uint64_t)sp_max(wait, 1), 0);
}

static void run(void *argument) {
    sp_load_thread *squad = argument;
    uv_timer_start(&squad->timer, on_timer, 0, 0);
    uv_run(&squad->quarters.loop, UV_RUN_DEFAULT);
}

static void destroy(sp_load_thread *squad) {
    free(squad->visitors);
    free(squad->dues);
    free(squad);
}

sp_load_thread *sp_load_thread_create(sp_run_state *commons, int first, int end, int stride) {
    sp_load_thread *squad = calloc(1, sizeof *squad);
    if (!squad) return NULL;
    sp_load_thread_state *quarters = &squad->quarters;
    squad->first = first;
    squad->stride = stride;
    squad->count = sp_divide_up(end - first, stride);
    squad->visitors = calloc((size_t)squad->count, sizeof *squad->visitors);
    squad->dues = calloc((size_t)squad->count, sizeof *squad->dues);
    if (!squad->visitors || !squad->dues || uv_loop_init(&quarters->loop) != 0) {
        destroy(squad);
        return NULL;
    }
    quarters->commons = commons;
    sp_resolved_address_find(&quarters->route, &quarters->loop, &commons->endpoint);
    uv_timer_init(&quarters->loop, &squad->timer);
    squad->timer.data = squad;
    return squad;
}

bool sp_load_thread_start(sp_load_thread *squad) {
    for (int i = 0; i < squad->count; i++)
        sp_sim_client_init(&squad->visitors[i], &squad->quarters, squad->first + i * squad->stride,
                           &squad->dues[i]);
    squad->next_beat = squad->quarters.commons->origin;
    squad->next_hand_in = squad->next_beat + SP_SECOND;
    squad->started = uv_thread_create(&squad->thread, run, squad) == 0;
    return squad->started;
}

sp_time sp_load_thread_finish(sp_load_thread *squad, sp_stats *tally) {
    sp_load_thread_state *quarters = &squad->quarters;
    if (squad->started) uv_thread_join(&squad->thread);
    hand_in(squad, 0);
    sp_stats_add(tally, &quarters->books.measured);
    uv_close((uv_handle_t *)&squad->timer, NULL);
    uv_run(&quarters->loop, UV_RUN_DEFAULT);
    uv_loop_close(&quarters->loop);
    sp_resolved_address_destroy(&quarters->route);
    sp_time longest_lag = squad->longest_lag;
    destroy(squad);
    return longest_lag;
}
