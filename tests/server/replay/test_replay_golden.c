/* Files from every version of the format and the rules, which every later release must play.
 * If this fails, the change is at fault and not the files: see docs/replay-format.md. */
#include "tests/support/sample_replay.h"
#include "tests/support/test.h"

#include <glob.h>

#define GOLDEN SP_SOURCE "/tests/replay/golden/"

TEST(every_golden_replay_verifies_and_one_is_of_todays_versions) {
    glob_t files;
    assert_int_equal(glob(GOLDEN "*.spate", 0, NULL, &files), 0);
    bool current = false;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        sp_replay *replay = load_verified(files.gl_pathv[i]);
        current |= replay->rules_version == SP_RULES_VERSION &&
                   replay->container_version == SP_CONTAINER_VERSION;
        sp_replay_release(replay);
    }
    assert_true(current);
    globfree(&files);
}

TEST(what_no_hash_covers_is_still_read_as_it_was_written) {
    sp_replay *replay = load_verified(GOLDEN "rules-1-everything.spate");
    assert_int_equal(replay->label.started, 1700000000);
    assert_string_equal(replay->label.room, "den");
    assert_string_equal(replay->map.look.title, "Åsa's yard");
    assert_int_equal(replay->map.look.wall_colour, SP_COLOUR_GIVEN | 0xffffff);
    assert_int_equal(replay->map.look.texture[5], 160);
    assert_string_equal(replay->map.discs[0].aura_effect, "aura-slow");
    assert_string_equal(sp_replay_name(replay, 0, 20), "Zoë");
    assert_string_equal(replay->events[4].name, "Eve");
    sp_replay_release(replay);
}

RUN_TESTS(CASE(every_golden_replay_verifies_and_one_is_of_todays_versions),
          CASE(what_no_hash_covers_is_still_read_as_it_was_written))
