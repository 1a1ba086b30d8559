#include "client/load/clients/input_tracker.h"

void sp_input_tracker_start(sp_input_tracker *ledger, sp_time first_due) {
    ledger->running = true;
    ledger->oldest_due = first_due;
}

static uint32_t waiting(const sp_input_tracker *ledger) {
    return ledger->sent - ledger->settled;
}

sp_time sp_input_tracker_next_due(const sp_input_tracker *ledger) {
    return ledger->running ? ledger->oldest_due + waiting(ledger) * ledger->period : SP_NEVER;
}

sp_time sp_input_tracker_oldest(const sp_input_tracker *ledger) {
    return waiting(ledger) ? ledger->oldest_due : SP_NEVER;
}

uint32_t sp_input_tracker_send(sp_input_tracker *ledger) {
    return ++ledger->sent;
}

static void settle_oldest(sp_input_tracker *ledger, sp_stat_id outcome, sp_time now,
                          sp_windowed_stats *books) {
    sp_time due = ledger->oldest_due;
    bool lost = outcome == SP_STAT_UNANSWERED;
    sp_windowed_stats_time(books, SP_INPUT_LATENCY, lost ? ledger->timeout : now - due, 1, due);
    sp_windowed_stats_count(books, outcome, 1, lost ? SP_ALWAYS : due);
    ledger->lost_any |= lost;
    ledger->settled++;
    ledger->oldest_due += ledger->period;
}

void sp_input_tracker_expire(sp_input_tracker *ledger, sp_time now, sp_windowed_stats *books) {
    while (sp_input_tracker_oldest(ledger) <= now - ledger->timeout)
        settle_oldest(ledger, SP_STAT_UNANSWERED, now, books);
}

/* Any other sequence is an old one, or that of whoever had the seat before. */
void sp_input_tracker_echo(sp_input_tracker *ledger, uint32_t sequence, sp_time now,
                           sp_windowed_stats *books) {
    sp_input_tracker_expire(ledger, now, books);
    if (sequence - ledger->settled > waiting(ledger)) return;
    while (ledger->settled != sequence)
        settle_oldest(ledger, SP_STAT_ANSWERED, now, books);
}

void sp_input_tracker_cut_short(sp_input_tracker *ledger, sp_time now, sp_windowed_stats *books) {
    sp_input_tracker_expire(ledger, now, books);
    while (waiting(ledger))
        settle_oldest(ledger, SP_STAT_CUT_SHORT, now, books);
    ledger->running = false;
}

void sp_input_tracker_lose(sp_input_tracker *ledger, sp_windowed_stats *books) {
    sp_input_tracker_expire(ledger, SP_NEVER, books);
    ledger->running = false;
}
