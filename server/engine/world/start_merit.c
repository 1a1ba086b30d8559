#include "server/engine/world/start_merit.h"

#include "common/base/numbers.h"

enum { ONE = 1024 };

typedef struct {
    int64_t min, mean;
    /* Over the square of the mean, in parts of ONE * ONE. The worst counts extra, or one team
     * among many could be given up for the rest. */
    int64_t variance;
} spread;

static spread spread_of(const int *values, int count) {
    spread found = {.min = INT64_MAX};
    int64_t total = 1;
    for (int i = 0; i < count; i++) {
        total += values[i];
        if (values[i] < found.min) found.min = values[i];
    }
    int64_t worst = 0;
    for (int i = 0; i < count; i++) {
        int64_t deviation = (int64_t)values[i] * count * ONE / total - ONE;
        found.variance += deviation * deviation;
        if (deviation * deviation > worst) worst = deviation * deviation;
    }
    found.mean = total / sp_max(count, 1);
    found.variance = found.variance / sp_max(count, 1) + worst / 4;
    return found;
}

int64_t sp_start_merit(const int *floors, const int *to_rivals, int teams, int strictness) {
    spread floor = spread_of(floors, teams);
    spread ways = spread_of(to_rivals, teams);
    int64_t toll = ONE * ONE + strictness * (50 * floor.variance + 22 * ways.variance);
    return ways.min > 0 ? (ways.min + ways.mean) * ONE * ONE * ONE / toll : 0;
}
