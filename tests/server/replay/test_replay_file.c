#include "common/base/hash.h"
#include "common/text/text.h"
#include "server/replay/container.h"
#include "tests/support/sample_replay.h"
#include "tests/support/test.h"

/* Small, but with a chunk of every kind, and a checkpoint after the first. */
static sample_replay *small_take(ground *place) {
    open_ground(place, MAP_PILLARS, 40, 32, 3);
    adorn_map(&place->map);
    place->setup.rules.powers = 1;
    place->setup.rules.power_cooldown = 1;
    place->setup.rules.power_radius = 5;
    place->setup.rules.attack = 2;
    place->setup.rules.advantage = -7;
    place->setup.seed = (UINT64_C(1) << 53) - 1;
    place->setup.alliances[0] = place->setup.alliances[2] = 9;
    sample_replay *made = make_sample_replay(&place->setup, SP_CHECKPOINT_TICKS + 25, NULL);
    assert_int_equal(made->ticks, SP_CHECKPOINT_TICKS + 25);
    return made;
}

static void assert_same_map(const sp_map *read, const ground *place) {
    const sp_map *map = &place->map;
    size_t cells = (size_t)map->width * map->height;
    assert_int_equal(read->width, map->width);
    assert_int_equal(read->height, map->height);
    assert_int_equal(read->floor_cells, map->floor_cells);
    assert_memory_equal(read->floor, map->floor, cells);
    assert_memory_equal(read->auras, map->auras, cells);
    assert_int_equal(read->start_count, 3);
    assert_memory_equal(read->starts, place->setup.layout->starts, 3 * sizeof(sp_point));
    assert_int_equal(read->disc_count, 1);
    assert_memory_equal(read->discs, map->discs, sizeof *map->discs);
    assert_memory_equal(&read->look, &map->look, offsetof(sp_look, texture));
    assert_memory_equal(read->look.texture, map->look.texture, 6);
}

TEST(a_replay_holds_all_of_its_match) {
    ground place;
    sample_replay *made = small_take(&place);
    sp_replay *replay = open_sample_replay(made);
    assert_true(replay->complete);
    assert_string_equal(replay->release, SP_RELEASE);
    assert_int_equal(replay->rules_version, SP_RULES_VERSION);
    assert_int_equal(replay->protocol_version, SP_PROTOCOL_VERSION);
    assert_string_equal(replay->label.room, "den");
    assert_string_equal(replay->label.map, "yard");
    assert_int_equal(replay->label.started, 1700000000);
    assert_int_equal(replay->setup.seed, place.setup.seed);
    assert_memory_equal(&replay->setup.rules, &place.setup.rules, sizeof(sp_rules));
    assert_memory_equal(replay->setup.alliances, place.setup.alliances, SP_MAX_TEAMS);
    assert_same_map(&replay->map, &place);

    assert_int_equal(replay->ticks, made->ticks);
    assert_int_equal(replay->state_hash, made->summaries[made->ticks].hash);
    assert_int_equal(replay->checkpoint_count, 2);
    assert_int_equal(replay->result.ending, spate_ENDING_ABORT);
    assert_string_equal(sp_replay_name(replay, 0, 19), "Ada");
    assert_string_equal(sp_replay_name(replay, 0, 20), "Zoë");
    assert_string_equal(sp_replay_name(replay, 2, UINT32_MAX), "Cy");
    const sp_replay_event *chat = &replay->events[sp_replay_first_event(replay, 1)];
    assert_int_equal(chat->tick, 10);
    assert_int_equal(chat->team, -1);
    assert_string_equal(chat->name, "Eve");
    assert_string_equal(chat->text, "hello <b>?[2J");
    sp_replay_release(replay);
    free_sample_replay(made);
    close_ground(&place);
}

/* Requires that a spoiled file is refused for this cause, or else stops for it and is a true part
 * of the match. Returns how many ticks it has, or -1. Each length is played once. */
static int check_spoiled(const sample_replay *made, size_t size, const char *cause, bool *played) {
    sp_error error = {""};
    sp_replay *replay = open_copy(made->file.bytes, size, &error);
    assert_contains(replay ? replay->flaw.text : error.text, cause);
    if (!replay) return -1;
    int ticks = (int)replay->ticks;
    const sp_tick_summary *truth = &made->summaries[ticks];
    char place[32];
    snprintf(place, sizeof place, "stops at tick %d.", ticks);
    assert_contains(replay->flaw.text, place);
    assert_false(replay->complete);
    assert_int_equal(replay->result.ending, spate_ENDING_UNKNOWN);
    assert_int_equal(replay->state_hash, truth->hash);
    assert_memory_equal(replay->armies, truth->armies,
                        (size_t)replay->teams * sizeof *truth->armies);
    if (!played[ticks]) {
        sp_replay_player *player = make_player(replay);
        assert_true(sp_replay_player_verify(player));
        assert_int_equal(sp_world_hash(sp_replay_player_match(player)->world), truth->hash);
        sp_replay_player_destroy(player);
    }
    played[ticks] = true;
    sp_replay_release(replay);
    return ticks;
}

TEST(a_file_cut_at_any_byte_plays_its_valid_part) {
    ground place;
    sample_replay *made = small_take(&place);
    bool played[MAX_SAMPLE_TICKS + 1] = {false};
    int ticks = check_spoiled(made, 0, "empty", played);
    for (size_t size = 1; size < made->file.size; size++) {
        int more = check_spoiled(made, size, "cut short", played);
        assert_in_range(more - ticks, 0, place.setup.rules.tick_rate);
        ticks = more;
    }
    assert_int_equal(ticks, made->ticks);
    free_sample_replay(made);
    close_ground(&place);
}

TEST(a_file_with_any_byte_changed_plays_up_to_the_damage) {
    ground place;
    sample_replay *made = small_take(&place);
    bool played[MAX_SAMPLE_TICKS + 1] = {false};
    uint64_t chance = 1;
    for (size_t at = 0; at < made->file.size; at++) {
        int if_cut = check_spoiled(made, at, "", played);
        uint8_t changes[] = {1, 0x80, (uint8_t)(1 + sp_random(&chance, 255))};
        for (int i = 0; i < SP_COUNT(changes); i++) {
            made->file.bytes[at] ^= changes[i];
            assert_int_equal(check_spoiled(made, made->file.size, "damaged", played), if_cut);
            made->file.bytes[at] ^= changes[i];
        }
    }
    free_sample_replay(made);
    close_ground(&place);
}

typedef struct {
    size_t at; /* counts down through the bodies */
    uint8_t change;
} mutation;

static uint8_t mutate(void *context, uint8_t kind, sp_byte_buffer *body) {
    mutation *plan = context;
    if (plan->at < body->size) body->bytes[plan->at] ^= plan->change;
    if (plan->at == body->size) kind ^= plan->change;
    plan->at -= body->size + 1;
    return kind;
}

/* The checksums vouch for nothing here, so the reader's and the player's own checks are tried. */
TEST(a_forged_file_is_refused_or_fails_or_plays_the_true_match) {
    ground place;
    sample_replay *made = small_take(&place);
    uint64_t chance = 2;
    int refused = 0;
    int failed = 0;
    for (int i = 0; i < 1500; i++) {
        mutation plan = {sp_random(&chance, i % 2 ? 900 : (uint32_t)made->file.size),
                         (uint8_t)(1 << sp_random(&chance, 8))};
        sp_byte_buffer forged = forge(&made->file, mutate, &plan);
        sp_error error;
        sp_replay *replay = sp_replay_open(forged.bytes, forged.size, &error);
        sp_replay_player *player =
            replay ? sp_replay_player_create(replay, INT32_MAX, &error) : NULL;
        refused += !player;
        if (player && sp_replay_player_go(player, sp_random(&chance, made->ticks + 1))) {
            const sp_world *world = sp_replay_player_match(player)->world;
            assert_int_equal(sp_world_hash(world), made->summaries[world->tick].hash);
        } else if (player) {
            failed++;
        }
        sp_replay_player_destroy(player);
        sp_replay_release(replay);
    }
    assert_in_range(refused, 100, 1400);
    assert_in_range(failed, 20, 1400);
    free_sample_replay(made);
    close_ground(&place);
}

static void assert_from_the_future(const uint8_t *bytes, size_t size, const char *what) {
    sp_error error;
    assert_null(open_copy(bytes, size, &error));
    assert_contains(error.text, "from a newer release");
    assert_contains(error.text, what);
}

static uint8_t rename_a_rule(void *context, uint8_t kind, sp_byte_buffer *body) {
    (void)context;
    uint8_t *name = memmem(body->bytes, body->size, "healing", 7);
    if (kind == SP_CHUNK_SETUP) name[0] = 'd';
    return kind;
}

TEST(a_file_from_a_newer_release_says_so) {
    ground place;
    sample_replay *made = small_take(&place);
    sp_byte_buffer forged = forge(&made->file, rename_a_rule, NULL);
    assert_from_the_future(forged.bytes, forged.size, "dealing");
    sp_byte_buffer_destroy(&forged);
    for (int field = 0; field < 2; field++) {
        uint8_t preamble[SP_PREAMBLE_BYTES];
        memcpy(preamble, made->file.bytes, sizeof preamble);
        preamble[8 + 2 * field] = 1 + (field ? SP_RULES_VERSION : SP_CONTAINER_VERSION);
        memcpy(preamble + 14, "9.0.0", 6);
        uint64_t checksum = sp_hash(preamble, 32, 0);
        for (int i = 0; i < 8; i++)
            preamble[32 + i] = (uint8_t)(checksum >> 8 * i);
        assert_from_the_future(preamble, sizeof preamble, field ? "rules" : "container");
        assert_from_the_future(preamble, sizeof preamble, "(9.0.0)");
    }
    free_sample_replay(made);
    close_ground(&place);
}

/* As an older release would have written it, or a later one with more to say. */
static uint8_t age_and_extend(void *context, uint8_t kind, sp_byte_buffer *body) {
    static const char RULE[] = "healing\0\6";
    (void)context;
    if (kind == SP_CHUNK_CHAT) kind = 'z';
    if (kind == SP_CHUNK_SETUP) {
        uint8_t *rule = memmem(body->bytes, body->size, RULE, sizeof RULE - 1);
        uint8_t *first = memmem(body->bytes, body->size, "particles", 9);
        require(rule && first);
        first[-1]--;
        body->size -= sizeof RULE - 1;
        memmove(rule, rule + sizeof RULE - 1, body->size - (size_t)(rule - body->bytes));
    }
    sp_put_bytes(body, "more", 4);
    return kind;
}

TEST(a_missing_rule_takes_its_default_and_what_may_be_passed_over_is) {
    ground place;
    sample_replay *made = small_take(&place);
    sp_byte_buffer forged = forge(&made->file, age_and_extend, NULL);
    sp_replay *replay = sp_replay_open(forged.bytes, forged.size, &(sp_error){""});
    require(replay && replay->complete);
    assert_int_equal(replay->event_count, 4);
    sp_replay_player *player = make_player(replay);
    assert_true(sp_replay_player_verify(player));
    sp_replay_player_destroy(player);
    sp_replay_release(replay);
    free_sample_replay(made);
    close_ground(&place);
}

TEST(the_tail_of_another_file_is_no_part_of_this_one) {
    ground place;
    sample_replay *made = small_take(&place);
    sp_byte_buffer other =
        forge(&made->file, mutate, &(mutation){0, 1}); /* the room's name differs */
    size_t half = other.size / 2;
    memcpy(made->file.bytes + half, other.bytes + half, other.size - half);
    bool played[MAX_SAMPLE_TICKS + 1] = {false};
    assert_in_range(check_spoiled(made, other.size, "damaged", played), 1, made->ticks - 60);
    sp_byte_buffer_destroy(&other);
    free_sample_replay(made);
    close_ground(&place);
}

RUN_TESTS(CASE(a_replay_holds_all_of_its_match), CASE(a_file_cut_at_any_byte_plays_its_valid_part),
          CASE(a_file_with_any_byte_changed_plays_up_to_the_damage),
          CASE(a_forged_file_is_refused_or_fails_or_plays_the_true_match),
          CASE(a_file_from_a_newer_release_says_so),
          CASE(a_missing_rule_takes_its_default_and_what_may_be_passed_over_is),
          CASE(the_tail_of_another_file_is_no_part_of_this_one))
