#include "server/room/limits.h"

#include "common/base/limits.h"
#include "common/options/declare.h"
#include "server/rules/rule_options.h"

#define COUNT(name, member, value, low, high, help)                                               \
    SP_OPTION(NUMBER, name, "N", sp_limits, member, help, .default_value = (value), .min = (low), \
              .max = (high))
#define TIME(name, member, value, help)                                                    \
    SP_OPTION(SECONDS, name, "SECONDS", sp_limits, member, help, .default_value = (value), \
              .min = SP_SECOND / 10, .max = 86400 * SP_SECOND)

const sp_option SP_LIMIT_OPTIONS[] = {
    COUNT("max-connections", max_connections, "16,384", 1, 1000000,
          "connections at once, if the descriptor limit allows as many"),
    COUNT("max-per-address", max_per_address, NULL, 1, 1000000,
          "connections from one address; unless this is given it is 32, or 2,048 on a server with "
          "an arena, and loopback is exempt"),
    COUNT("max-rooms", max_rooms, "256", 1, 10000, "rooms at once"),
    COUNT("max-cells", max_cells, "32M", 1, 2000000000,
          "cells in the maps of all matches and replays in play, and those kept for persistent "
          "rooms"),
    SP_MAX_LEAVES_OPTION(sp_limits),
    COUNT("max-replays", max_replays, "16", 0, 10000, "rooms that replay a recording, at once"),
    COUNT("max-broadcasts", max_broadcasts, "16", 0, 10000,
          "rooms that are served as HTTP segments at once; each keeps up to 32 MiB"),
    COUNT("max-upload-cells", max_upload_cells, "1M", 1, SP_MAX_MAP_SIDE *SP_MAX_MAP_SIDE,
          "cells in a map that a room's host uploads"),
    TIME("handshake-time", handshake_time, "5", "how long a newcomer has to say hello"),
    TIME("silence-time", silence_time, "15", "how long a client may send nothing"),
    TIME("seat-time", seat_time, "120", "how long a seat is kept for a player who drops out"),
    TIME("idle-time", idle_time, "60",
         "how long a player may keep others waiting in a persistent room"),
    TIME("pause-time", pause_time, "60",
         "how long a match may be paused in all, while others play in it"),
    TIME("drain-time", drain_time, "60", "how long matches may go on after SIGTERM"),
    {0},
};
