#include "server/room/frame_relay.h"

/* For a match that cannot keep its rates: the two finest levels are most of the encoding. */
enum { SLOWED_SHED_LEVEL = 2 };

/* A match that outruns the relay must not keep the thread from its sockets for ever. This is more
 * than its queue holds, so a match that is over is relayed whole. */
enum { MAX_FRAMES_AT_ONCE = 128 };

/* Adds what this match has no time for to what the server has none for. */
static sp_shedding shedding_for(const sp_live_match *live, sp_shedding shedding) {
    sp_encoder_strain strain = sp_live_encoder_strain(live);
    bool slowed = sp_live_is_slowed(live);
    shedding.strict = strain != SP_ENCODER_KEEPS_UP;
    if (slowed || shedding.strict) shedding.level = sp_max(shedding.level, SLOWED_SHED_LEVEL);
    if (slowed || strain == SP_ENCODER_NEEDS_SLOW_RATE || !sp_live_has_fast_rate(live))
        shedding.slows_players = shedding.slows_spectators = true;
    return shedding;
}

void sp_relay_frames(sp_live_match *live, sp_channel *channel, sp_shedding shedding) {
    shedding = shedding_for(live, shedding);
    for (int left = MAX_FRAMES_AT_ONCE; left > 0; left--) {
        sp_coded_frame *frame = sp_live_receive(live);
        if (!frame) break;
        sp_channel_publish_frame(channel, frame, &sp_live_layout(live)->tree, shedding);
        sp_coded_frame_destroy(frame);
    }
    sp_demand demand;
    sp_channel_demand(channel, shedding, &demand);
    sp_live_demand(live, &demand);
}
