#include "server/lobby/load_shedder.h"

/* A write costs the same whatever its size, so a crowd is served by fewer and larger ones. */
enum { CONNECTIONS_FOR_EACH_FRAME = 1500 };

/* With fewer connections, lateness is some other program's doing, and no sacrifice would help. */
enum { CROWD = 100, CALM_LOOKS = 10 };

void sp_load_shedder_note_delay(sp_load_shedder *strain, sp_time delay) {
    if (delay > 5 * SP_MILLISECOND) strain->delays += delay;
}

void sp_load_shedder_review(sp_load_shedder *strain, const sp_metrics *metrics, int connections,
                            sp_time now) {
    sp_time span = now - strain->last_look;
    if (span < SP_SECOND) return;
    sp_load_shedder before = *strain;
    if (metrics) {
        strain->ticks = sp_time_histogram_count(&metrics->tick);
        strain->late_ticks =
            sp_counter_read(&metrics->late_ticks) - sp_counter_read(&metrics->costly_late_ticks);
        strain->ticker_load = sp_counter_read(&metrics->ticker_load);
    }
    int64_t load_percent = 100 * (strain->ticker_load - before.ticker_load) / span;
    bool late = 20 * (strain->late_ticks - before.late_ticks) > strain->ticks - before.ticks ||
                strain->delays > span / 4;
    bool strained = load_percent > 75 || (late && connections >= CROWD);
    strain->saturated = load_percent > 85;
    strain->calm_looks = strained ? 0 : (strain->calm_looks + 1) % CALM_LOOKS;
    if (!strain->calm_looks)
        strain->level = sp_clamp(strain->level + (strained ? 1 : -1), 0, SP_MAX_SHED_LEVEL);
    if (span > CALM_LOOKS * SP_SECOND && !strained) strain->level = 0; /* it has been idle */
    strain->batch =
        sp_min(connections / CONNECTIONS_FOR_EACH_FRAME + 2 * strain->level, SP_LARGEST_BATCH - 1);
    strain->last_look = now;
    strain->delays = 0;
}
