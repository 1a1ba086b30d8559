/* Old replays under a release whose defaults have all changed. This program stands for that
 * release: the linker takes its `sp_rules_default` in place of the library's. */
#include "server/replay/container.h"
#include "server/replay/index.h"
#include "tests/support/sample_replay.h"
#include "tests/support/test.h"

#define GOLDEN SP_SOURCE "/tests/replay/golden/"

/* Add a line for each new rule. Never change one. */
static const sp_rules FROZEN = {
    .particles = 0,
    .attack = 12,
    .glancing_attack = 2,
    .healing = 3,
    .converted_health = 64,
    .advantage = 12,
    .cursor_speed = 360,
    .tick_rate = 60,
    .time_limit = 300,
    .pace = 0,
    .powers = 0,
    .power_cooldown = 10,
    .power_radius = 22,
    .power_time = 4,
    .respawn = 0,
    .wrap = 0,
    .wrap_mirror = 0,
};

sp_rules sp_rules_default(void) {
    sp_rules rules;
    for (const sp_option *rule = SP_RULE_OPTIONS; rule->name; rule++) {
        int64_t value = sp_rule_value(&FROZEN, rule) == rule->max ? rule->min : rule->max;
        require(sp_rules_set(&rules, rule->name, value, &(sp_error){""}));
    }
    return rules;
}

static bool is_frozen_value(const char *name, int64_t value) {
    sp_rules rules = FROZEN;
    require(sp_rules_set(&rules, name, value, &(sp_error){""}));
    return memcmp(&rules, &FROZEN, sizeof rules) == 0;
}

/* Makes a file look older than each rule that it leaves at its frozen value, and counts those. */
static uint8_t drop_frozen_rules(void *dropped, uint8_t kind, sp_byte_buffer *body) {
    if (kind != SP_CHUNK_SETUP) return kind;
    sp_byte_reader reader = {.rest = {body->bytes, body->size}};
    sp_take_text(&reader, SP_LABEL_BYTES);
    sp_take_text(&reader, SP_LABEL_BYTES);
    sp_take_number(&reader, UINT64_MAX);
    sp_take_fixed(&reader, 8);
    sp_byte_buffer edited = {0};
    sp_put_bytes(&edited, body->bytes, body->size - reader.rest.size);

    sp_byte_buffer kept = {0};
    int count = sp_take_int(&reader, SP_RULE_COUNT);
    for (int i = 0; i < count; i++) {
        const char *name = sp_take_text(&reader, SP_RULE_NAME_BYTES);
        int64_t value = sp_take_signed(&reader);
        if (is_frozen_value(name, value)) {
            ++*(int *)dropped;
        } else {
            sp_put_text(&kept, name, SP_RULE_NAME_BYTES);
            sp_put_signed(&kept, value);
        }
    }
    sp_put_number(&edited, (uint64_t)(count - *(int *)dropped));
    sp_put_bytes(&edited, kept.bytes, kept.size);
    sp_put_bytes(&edited, reader.rest.data, reader.rest.size);
    sp_byte_buffer_destroy(&kept);
    sp_byte_buffer_destroy(body);
    *body = edited;
    return kind;
}

TEST(the_frozen_values_are_as_they_always_were) {
    sp_rules frozen = sp_rules_frozen();
    assert_memory_equal(&frozen, &FROZEN, sizeof frozen);
}

TEST(changed_defaults_do_not_change_a_replay_that_lacks_those_rules) {
    const char *const paths[] = {GOLDEN "rules-1-bots.spate", GOLDEN "rules-1-everything.spate"};
    for (int i = 0; i < SP_COUNT(paths); i++) {
        sp_replay *whole = load_verified(paths[i]);
        int dropped = 0;
        sp_byte_buffer file =
            forge(&(sp_byte_buffer){whole->index->file, whole->size}, drop_frozen_rules, &dropped);
        assert_in_range(dropped, 5, SP_RULE_COUNT);
        sp_replay *old = sp_replay_open(file.bytes, file.size, &(sp_error){""});
        require(old && old->complete);
        assert_memory_equal(&old->setup.rules, &whole->setup.rules, sizeof(sp_rules));
        sp_replay_player *player = make_player(old);
        assert_true(sp_replay_player_verify(player));
        sp_replay_player_destroy(player);
        sp_replay_release(old);
        sp_replay_release(whole);
    }
}

TEST(a_replay_is_played_by_its_own_version_of_the_rules) {
    sp_replay *replay = load_verified(GOLDEN "rules-1-bots.spate");
    sp_replay_player *player = make_player(replay);
    assert_int_equal(replay->setup.rules_version, 1);
    assert_int_equal(sp_replay_player_match(player)->world->setup.rules_version, 1);
    sp_replay_player_destroy(player);
    sp_replay_release(replay);
}

RUN_TESTS(CASE(the_frozen_values_are_as_they_always_were),
          CASE(changed_defaults_do_not_change_a_replay_that_lacks_those_rules),
          CASE(a_replay_is_played_by_its_own_version_of_the_rules))
