/* Every atomic here is sequentially consistent. */
#include "server/runtime/throttle.h"

#define UPDATE_GAP (100 * SP_MILLISECOND)
#define MAX_CREDIT (20 * SP_MILLISECOND)

enum { BUSY_PERCENT = 85, LATE_PERCENT = 10, SHRINK_PERCENT = 70, GROW_PERCENT = 105 };

void sp_throttle_init(sp_throttle *throttle, int cpu_percent) {
    *throttle = (sp_throttle){.cpu_percent = cpu_percent, .share = SP_WHOLE_CORE};
}

void sp_throttle_count_tick(sp_throttle *throttle, bool late) {
    throttle->ticks++;
    if (late) throttle->late_ticks++;
}

static void resize_share(sp_throttle *throttle, sp_time span, sp_time used) {
    int64_t ticks = atomic_exchange(&throttle->ticks, 0);
    int64_t late_ticks = atomic_exchange(&throttle->late_ticks, 0);
    bool short_of_time = used / throttle->cpu_percent * 100 > span / 100 * BUSY_PERCENT ||
                         100 * late_ticks > LATE_PERCENT * ticks;
    int share = throttle->share * (short_of_time ? SHRINK_PERCENT : GROW_PERCENT) / 100;
    bool was_idle = span > 50 * UPDATE_GAP;
    throttle->share = was_idle ? SP_WHOLE_CORE : sp_clamp(share, SP_MIN_CORE_SHARE, SP_WHOLE_CORE);
}

void sp_throttle_update(sp_throttle *throttle, sp_time now, sp_time (*process_time)(void)) {
    if (atomic_exchange(&throttle->updating, true)) return;
    if (now - throttle->updated >= UPDATE_GAP) {
        sp_time total = process_time();
        resize_share(throttle, now - throttle->updated, total - throttle->process_time);
        throttle->updated = now;
        throttle->process_time = total;
    }
    throttle->updating = false;
}

sp_time sp_throttle_charge(const sp_throttle *throttle, sp_throttle_account *account, sp_time used,
                           sp_time now) {
    int share = sp_min(throttle->share * account->weight, SP_WHOLE_CORE);
    account->debt += used - (now - account->updated) / SP_WHOLE_CORE * share;
    account->updated = now;
    if (account->debt < -MAX_CREDIT) account->debt = -MAX_CREDIT;
    if (share == SP_WHOLE_CORE && account->debt > 0) account->debt = 0;
    return account->debt > 0 ? account->debt * SP_WHOLE_CORE / share : 0;
}
