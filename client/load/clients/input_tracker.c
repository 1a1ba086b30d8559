#include "client/load/clients/input_tracker.h"

void sp_ledger_start(sp_ledger *ledger, sp_time first_due) {
    ledger->running = true;
    ledger->oldest_due = first_due;
}

static uint32_t waiting(const sp_ledger *ledger) {
    return ledger->sent - ledger->settled;
}

sp_time sp_ledger_next_due(const sp_ledger *ledger) {
    return ledger->running ? ledger->oldest_due + waiting(ledger) * ledger->period : SP_NEVER;
}

sp_time sp_ledger_oldest(const sp_ledger *ledger) {
    return waiting(ledger) ? ledger->oldest_due : SP_NEVER;
}

uint32_t sp_ledger_send(sp_ledger *ledger) {
    return ++ledger->sent;
}

static void settle_oldest(sp_ledger *ledger, sp_counter outcome, sp_time now, sp_books *books) {
    sp_time due = ledger->oldest_due;
    bool lost = outcome == SP_TALLY_UNANSWERED;
    sp_books_time(books, SP_INPUT_LATENCY, lost ? ledger->timeout : now - due, 1, due);
    sp_books_count(books, outcome, 1, lost ? SP_ALWAYS : due);
    ledger->lost_any |= lost;
    ledger->settled++;
    ledger->oldest_due += ledger->period;
}

void sp_ledger_expire(sp_ledger *ledger, sp_time now, sp_books *books) {
    while (sp_ledger_oldest(ledger) <= now - ledger->timeout)
        settle_oldest(ledger, SP_TALLY_UNANSWERED, now, books);
}

/* Any other sequence is an old one, or that of whoever had the seat before. */
void sp_ledger_echo(sp_ledger *ledger, uint32_t sequence, sp_time now, sp_books *books) {
    sp_ledger_expire(ledger, now, books);
    if (sequence - ledger->settled > waiting(ledger)) return;
    while (ledger->settled != sequence)
        settle_oldest(ledger, SP_TALLY_ANSWERED, now, books);
}

void sp_ledger_cut_short(sp_ledger *ledger, sp_time now, sp_books *books) {
    sp_ledger_expire(ledger, now, books);
    while (waiting(ledger))
        settle_oldest(ledger, SP_TALLY_CUT_SHORT, now, books);
    ledger->running = false;
}

void sp_ledger_lose(sp_ledger *ledger, sp_books *books) {
    sp_ledger_expire(ledger, SP_NEVER, books);
    ledger->running = false;
}
