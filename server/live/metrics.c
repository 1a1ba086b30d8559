#include "server/live/metrics.h"

const int SP_TIME_HISTOGRAM_MICROSECONDS[SP_TIME_HISTOGRAM_BOUNDS] = {
    100, 250, 500, 1000, 2000, 4000, 8000, 17000, 34000, 67000, 100000, 150000, 300000, 1000000};

void sp_time_histogram_add(sp_time_histogram *histogram, sp_time time) {
    int bucket = 0;
    while (bucket < SP_TIME_HISTOGRAM_BOUNDS &&
           time > SP_TIME_HISTOGRAM_MICROSECONDS[bucket] * INT64_C(1000))
        bucket++;
    sp_counter_add(&histogram->counts[bucket], 1);
    sp_counter_add(&histogram->sum, time);
}

int64_t sp_time_histogram_count(const sp_time_histogram *histogram) {
    int64_t count = 0;
    for (int bucket = 0; bucket <= SP_TIME_HISTOGRAM_BOUNDS; bucket++)
        count += sp_counter_read(&histogram->counts[bucket]);
    return count;
}
