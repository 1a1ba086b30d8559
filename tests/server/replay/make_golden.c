/* Writes a replay with one of everything, for tests/replay/golden/. Run it once for each new
 * version of the rules or the container, and never to replace a file that is there. */
#include "common/os/file.h"
#include "tests/support/sample_replay.h"

int main(int count, char **arguments) {
    ground place;
    open_ground(&place, MAP_PINCHED, 96, 64, 4);
    adorn_map(&place.map);
    place.setup.alliances[1] = place.setup.alliances[3] = 1;
    sp_rules *rules = &place.setup.rules;
    rules->powers = 1;
    rules->power_cooldown = 2;
    rules->power_radius = 9;
    rules->advantage = 600;
    rules->tick_rate = 50;
    rules->time_limit = 24;
    sample_replay *made = make_sample_replay(&place.setup, MAX_SAMPLE_TICKS, NULL);
    sp_error error = {"usage: make_golden_replay FILE"};
    bool written =
        count == 2 && sp_file_write(arguments[1], made->file.bytes, made->file.size, &error);
    if (!written) fprintf(stderr, "%s\n", error.text);
    free_sample_replay(made);
    close_ground(&place);
    return !written;
}
