#include "client/load/stats/stats.h"

#include "common/text/text.h"

const char *const SP_COUNTER_NAMES[SP_TALLY_COUNTERS] = {
    [SP_TALLY_PLAYERS] = "players",
    [SP_TALLY_SPECTATORS] = "spectators",
    [SP_TALLY_ROOMS] = "rooms",
    [SP_TALLY_CONNECTED] = "connected",
    [SP_TALLY_FAILED] = "failed",
    [SP_TALLY_DECODING] = "clients.decoding",
    [SP_TALLY_SLOW] = "clients.slow",
    [SP_TALLY_STALLING] = "clients.stalling",
    [SP_TALLY_CHURNING] = "clients.churning",
    [SP_TALLY_SEATLESS] = "clients.seatless",
    [SP_TALLY_STARVED] = "clients.starved",
    [SP_TALLY_RETURNS] = "clients.returns",
    [SP_TALLY_ANSWERED] = "inputs.answered",
    [SP_TALLY_UNANSWERED] = "inputs.unanswered",
    [SP_TALLY_CUT_SHORT] = "inputs.cut_short",
    [SP_TALLY_FRAMES] = "frames.received",
    [SP_TALLY_DECODED] = "frames.decoded",
    [SP_TALLY_SKIPPED] = "frames.skipped",
    [SP_TALLY_SKIPPED_IMPAIRED] = "frames.skipped_impaired",
    [SP_TALLY_DETAIL_1] = "frames.detail_1",
    [SP_TALLY_DETAIL_2] = "frames.detail_2",
    [SP_TALLY_DETAIL_4] = "frames.detail_4",
    [SP_TALLY_DETAIL_8] = "frames.detail_8",
    [SP_TALLY_BYTES] = "bytes",
    [SP_TALLY_TICKS] = "raw.ticks",
    [SP_TALLY_MILLITICKS_DUE] = "raw.milliticks_due",
    [SP_TALLY_PLAY_MICROSECONDS] = "raw.play_us",
    [SP_TALLY_ONLINE_MICROSECONDS] = "raw.online_us",
    [SP_TALLY_GENERATOR_CPU_MICROSECONDS] = "raw.generator_cpu_us",
    [SP_TALLY_SERVER_CPU_MICROSECONDS] = "raw.server_cpu_us",
};

const char *const SP_DISCONNECT_NAMES[SP_ENDINGS] = {
    [spate_REASON_UNKNOWN] = "other",
    [spate_REASON_MALFORMED] = "malformed",
    [spate_REASON_TOO_LARGE] = "too_large",
    [spate_REASON_WRONG_VERSION] = "wrong_version",
    [spate_REASON_OUT_OF_TURN] = "out_of_turn",
    [spate_REASON_BAD_TEXT] = "bad_text",
    [spate_REASON_TIMED_OUT] = "timed_out",
    [spate_REASON_STALLED] = "stalled",
    [spate_REASON_TOO_FAST] = "too_fast",
    [spate_REASON_SERVER_FULL] = "server_full",
    [spate_REASON_NO_SUCH_ROOM] = "no_such_room",
    [spate_REASON_ROOM_EXISTS] = "room_exists",
    [spate_REASON_ROOM_FULL] = "room_full",
    [spate_REASON_WRONG_PASSWORD] = "wrong_password",
    [spate_REASON_NOT_ALLOWED] = "not_allowed",
    [spate_REASON_BAD_VALUE] = "bad_value",
    [spate_REASON_KICKED] = "kicked",
    [spate_REASON_REPLACED] = "replaced",
    [spate_REASON_LEFT] = "left",
    [spate_REASON_SHUTTING_DOWN] = "shutting_down",
    [SP_ENDED_UNREACHABLE] = "unreachable",
    [SP_ENDED_LOST] = "lost",
    [SP_ENDED_CONFUSED] = "not_understood",
    [SP_ENDED_JOIN_TIMEOUT] = "join_timeout",
    [SP_ENDED_SYSTEM_LIMIT] = "system_limit",
    [SP_ENDED_CHURN] = "churn",
};

const sp_measure_info SP_MEASURE_INFO[SP_MEASURES] = {
    [SP_INPUT_LATENCY] = {"input_latency_ms", "input latency", "ms", 1000},
    [SP_FRAME_GAP] = {"frame_gap_ms", "frame gap", "ms", 1000},
    [SP_JOIN_TIME] = {"join_ms", "time to join", "ms", 1000},
    [SP_CLIENT_BYTES] = {"client_kb_per_second", "traffic, a client", "kB/s", 1000},
    [SP_CLIENT_SKIPS] = {"client_skipped_frames", "skipped, a client", "frames", 1},
    [SP_PLAYER_LAG] = {"generator.player_lag_ms", "own lag, players", "ms", 1000},
    [SP_SPECTATOR_LAG] = {"generator.spectator_lag_ms", "own lag, spectators", "ms", 1000},
};

static void add_disconnects(sp_tally *tally, int ending, int64_t count, const char *words) {
    if (!tally->disconnects[ending])
        sp_text_copy(tally->first_words[ending], sizeof tally->first_words[ending], words);
    tally->disconnects[ending] += count;
}

void sp_tally_add(sp_tally *to, const sp_tally *from) {
    for (int counter = 0; counter < SP_TALLY_COUNTERS; counter++)
        to->counts[counter] += from->counts[counter];
    for (int ending = 0; ending < SP_ENDINGS; ending++)
        add_disconnects(to, ending, from->disconnects[ending], from->first_words[ending]);
    for (int measure = 0; measure < SP_MEASURES; measure++)
        sp_histogram_add(&to->measures[measure], &from->measures[measure]);
}

void sp_books_time(sp_books *books, sp_measure measure, sp_time duration, int64_t times,
                   sp_time when) {
    int64_t microseconds = duration / 1000;
    sp_histogram_record(&books->recent.measures[measure], microseconds, times);
    if (sp_books_cover(books, when))
        sp_histogram_record(&books->measured.measures[measure], microseconds, times);
}

void sp_books_disconnect(sp_books *books, int ending, const char *words) {
    add_disconnects(&books->recent, ending, 1, words);
    add_disconnects(&books->measured, ending, 1, words);
}
