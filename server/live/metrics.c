#include "server/live/metrics.h"

const int SP_METER_MICROSECONDS[SP_METER_BOUNDS] = {
    100, 250, 500, 1000, 2000, 4000, 8000, 17000, 34000, 67000, 100000, 150000, 300000, 1000000};

void sp_meter_add(sp_meter *meter, sp_time time) {
    int bucket = 0;
    while (bucket < SP_METER_BOUNDS && time > SP_METER_MICROSECONDS[bucket] * INT64_C(1000))
        bucket++;
    sp_total_add(&meter->counts[bucket], 1);
    sp_total_add(&meter->sum, time);
}

int64_t sp_meter_count(const sp_meter *meter) {
    int64_t count = 0;
    for (int bucket = 0; bucket <= SP_METER_BOUNDS; bucket++)
        count += sp_total_read(&meter->counts[bucket]);
    return count;
}
