#include "server/room/frame_relay.h"

/* For a match that cannot keep its tick rate: the two finest streams are most of the encoding. */
enum { SLOWED_SHED_LEVEL = 2 };

void sp_relay_frames(sp_live_match *live, sp_channel *channel, int shed_level) {
    sp_frame_info frame;
    /* A match that outruns this loop must not keep the thread from its sockets for ever. */
    for (int left = 4 * SP_FRAMES_PER_SECOND * SP_STREAMS; left > 0; left--) {
        sp_packet *packet = sp_live_receive(live, &frame);
        if (!packet) break;
        sp_channel_publish_frame(channel, &frame, packet, &sp_live_arena(live)->tree);
        sp_packet_release(packet);
    }
    if (sp_live_is_slowed(live)) shed_level = sp_max(shed_level, SLOWED_SHED_LEVEL);
    sp_live_demand(live, sp_channel_demand(channel, shed_level));
}
