#include "client/load/stats/stats.h"

#include "common/text/text.h"

#define COUNTER_NAME(id, name) name,
const char *const SP_COUNTER_NAMES[SP_STAT_COUNTERS] = {SP_EACH_COUNTER(COUNTER_NAME)};

const char *const SP_DISCONNECT_NAMES[SP_DISCONNECT_REASONS] = {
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
    [SP_ENDED_PROTOCOL_ERROR] = "not_understood",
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

static void add_disconnects(sp_stats *stats, int reason, int64_t count, const char *words) {
    if (!stats->disconnects[reason])
        sp_text_copy(stats->first_messages[reason], sizeof stats->first_messages[reason], words);
    stats->disconnects[reason] += count;
}

void sp_stats_add(sp_stats *to, const sp_stats *from) {
    for (int counter = 0; counter < SP_STAT_COUNTERS; counter++)
        to->counts[counter] += from->counts[counter];
    for (int reason = 0; reason < SP_DISCONNECT_REASONS; reason++)
        add_disconnects(to, reason, from->disconnects[reason], from->first_messages[reason]);
    for (int measure = 0; measure < SP_MEASURES; measure++)
        sp_histogram_add(&to->measures[measure], &from->measures[measure]);
}

void sp_windowed_stats_time(sp_windowed_stats *stats, sp_measure measure, sp_time duration,
                            int64_t times, sp_time when) {
    int64_t microseconds = duration / 1000;
    sp_histogram_record(&stats->recent.measures[measure], microseconds, times);
    if (sp_windowed_stats_cover(stats, when))
        sp_histogram_record(&stats->measured.measures[measure], microseconds, times);
}

void sp_windowed_stats_disconnect(sp_windowed_stats *stats, int reason, const char *words) {
    add_disconnects(&stats->recent, reason, 1, words);
    add_disconnects(&stats->measured, reason, 1, words);
}
