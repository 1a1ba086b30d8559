/* Writes a replay with one of everything, for tests/replay/golden/. Run it once for each new
 * version of the rules or the container, and never to replace a file that is there. */
#include "common/os/file.h"
#include "tests/support/any_match.h"
#include "tests/support/sample_replay.h"

#include <string.h>

static bool write_everything(const char *path, sp_error *error) {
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
    bool written = sp_file_write(path, made->file.bytes, made->file.size, error);
    free_sample_replay(made);
    close_ground(&place);
    return written;
}

/* A deathmatch with a join, currents, handicaps, traits and every power; or an arena round. */
static bool write_mechanics(const char *path, bool arena, sp_error *error) {
    ground place;
    if (arena)
        open_any_crowd(&place, 182);
    else
        open_any_match(&place, 37);
    sp_world *world = make_world(&place.setup);
    sp_byte_buffer file =
        record_any_match(world, arena ? SP_CHECKPOINT_TICKS + 20 : MAX_SAMPLE_TICKS);
    bool written = sp_file_write(path, file.bytes, file.size, error);
    sp_byte_buffer_destroy(&file);
    sp_world_destroy(world);
    close_ground(&place);
    return written;
}

int main(int count, char **arguments) {
    sp_error error = {"usage: make_golden_replay FILE [mechanics|arena]"};
    bool arena = count == 3 && strcmp(arguments[2], "arena") == 0;
    bool written = (count == 2 && write_everything(arguments[1], &error)) ||
                   (count == 3 && (arena || strcmp(arguments[2], "mechanics") == 0) &&
                    write_mechanics(arguments[1], arena, &error));
    if (!written) fprintf(stderr, "%s\n", error.text);
    return !written;
}
