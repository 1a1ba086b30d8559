#include "client/load/clients/input_tracker.h"

void sp_input_tracker_start(sp_input_tracker *inputs, sp_time first_due) {
    inputs->running = true;
    inputs->oldest_due = first_due;
}

static uint32_t waiting(const sp_input_tracker *inputs) {
    return inputs->sent - inputs->settled;
}

sp_time sp_input_tracker_next_due(const sp_input_tracker *inputs) {
    return inputs->running ? inputs->oldest_due + waiting(inputs) * inputs->period : SP_NEVER;
}

sp_time sp_input_tracker_oldest(const sp_input_tracker *inputs) {
    return waiting(inputs) ? inputs->oldest_due : SP_NEVER;
}

uint32_t sp_input_tracker_send(sp_input_tracker *inputs) {
    return ++inputs->sent;
}

static void settle_oldest(sp_input_tracker *inputs, sp_stat_id result, sp_time now,
                          sp_windowed_stats *stats) {
    sp_time due = inputs->oldest_due;
    bool lost = result == SP_STAT_UNANSWERED;
    sp_windowed_stats_time(stats, SP_INPUT_LATENCY, lost ? inputs->timeout : now - due, 1, due);
    sp_windowed_stats_count(stats, result, 1, lost ? SP_ALWAYS : due);
    inputs->lost_any |= lost;
    inputs->settled++;
    inputs->oldest_due += inputs->period;
}

void sp_input_tracker_expire(sp_input_tracker *inputs, sp_time now, sp_windowed_stats *stats) {
    while (sp_input_tracker_oldest(inputs) <= now - inputs->timeout)
        settle_oldest(inputs, SP_STAT_UNANSWERED, now, stats);
}

/* Any other sequence is an old one, or that of whoever had the seat before. */
void sp_input_tracker_echo(sp_input_tracker *inputs, uint32_t sequence, sp_time now,
                           sp_windowed_stats *stats) {
    sp_input_tracker_expire(inputs, now, stats);
    if (sequence - inputs->settled > waiting(inputs)) return;
    while (inputs->settled != sequence)
        settle_oldest(inputs, SP_STAT_ANSWERED, now, stats);
}

void sp_input_tracker_cut_short(sp_input_tracker *inputs, sp_time now, sp_windowed_stats *stats) {
    sp_input_tracker_expire(inputs, now, stats);
    while (waiting(inputs))
        settle_oldest(inputs, SP_STAT_CUT_SHORT, now, stats);
    inputs->running = false;
}

void sp_input_tracker_fail_pending(sp_input_tracker *inputs, sp_windowed_stats *stats) {
    sp_input_tracker_expire(inputs, SP_NEVER, stats);
    inputs->running = false;
}
