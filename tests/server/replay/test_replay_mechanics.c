/* Replays of matches with joins, currents, deathmatch, traits and every power. */
#include "server/replay/container.h"
#include "tests/support/any_match.h"
#include "tests/support/sample_replay.h"
#include "tests/support/test.h"

/* Records a match, with the map or setup changed by `spoil` if that is not NULL. */
static sp_byte_buffer record(uint64_t seed, int ticks, void (*spoil)(sp_world *),
                             uint32_t *scores) {
    ground place;
    open_any_match(&place, seed);
    place.map.look.team_colours[1] = SP_COLOUR_GIVEN | 0x123456;
    sp_world *world = make_world(&place.setup);
    if (spoil) spoil(world);
    sp_byte_buffer file = record_any_match(world, ticks);
    for (int team = 0; scores && team < world->teams; team++)
        scores[team] = sp_score(world, team);
    sp_world_destroy(world);
    close_ground(&place);
    return file;
}

static sp_replay *open_file(sp_byte_buffer file, sp_error *error) {
    return sp_replay_open(file.bytes, file.size, error);
}

TEST(any_match_verifies_seeks_and_gives_its_scores) {
    for (uint64_t seed = 0; seed < 16; seed++) {
        uint32_t scores[SP_MAX_TEAMS] = {0};
        sp_replay *replay = open_file(record(seed, 600, NULL, scores), &(sp_error){""});
        require(replay && replay->complete);
        assert_memory_equal(replay->scores, scores, sizeof scores);
        assert_int_equal(replay->map.look.team_colours[1], SP_COLOUR_GIVEN | 0x123456);
        sp_replay_player *player = make_player(replay);
        assert_true(sp_replay_player_verify(player));
        assert_true(sp_replay_player_go(player, replay->ticks * 3 / 5));
        sp_replay_player_destroy(player);
        sp_replay_release(replay);
    }
}

static sp_byte_buffer record_crowd(uint64_t seed, int ticks, uint64_t *hash) {
    ground place;
    open_any_crowd(&place, seed);
    sp_world *world = make_world(&place.setup);
    sp_byte_buffer file = record_any_match(world, ticks);
    if (hash) *hash = sp_world_hash(world);
    sp_world_destroy(world);
    close_ground(&place);
    return file;
}

TEST(crowds_and_arenas_verify_and_seek_past_a_checkpoint) {
    static const uint64_t SEEDS[] = {39, 5};
    for (int i = 0; i < samples(SP_COUNT(SEEDS), 24); i++) {
        uint64_t hash;
        uint64_t seed = i < SP_COUNT(SEEDS) ? SEEDS[i] : (uint64_t)i + 3;
        sp_replay *replay =
            open_file(record_crowd(seed, SP_CHECKPOINT_TICKS + 12, &hash), &(sp_error){""});
        require(replay && replay->complete);
        assert_int_equal(replay->setup.arena.on, seed % 3 != 0);
        assert_int_equal(replay->container_version, 1 + sp_replay_is_crowd(replay));
        sp_replay_player *player = make_player(replay);
        assert_true(sp_replay_player_go(player, replay->ticks));
        assert_int_equal(sp_world_hash(sp_replay_player_match(player)->world), hash);
        assert_true(sp_replay_player_verify(player));
        sp_replay_player_destroy(player);
        sp_replay_release(replay);
    }
}

static uint8_t spoil_a_byte(void *context, uint8_t kind, sp_byte_buffer *body) {
    uint64_t *chance = context;
    if ((kind == SP_CHUNK_TICKS || kind == SP_CHUNK_CHECKPOINT) && sp_random(chance, 2))
        body->bytes[sp_random(chance, (uint32_t)body->size - 4)] ^= 16;
    return kind;
}

TEST(an_arenas_forged_chunks_fail_cleanly) {
    sp_byte_buffer file = record_crowd(1, 20, NULL);
    int caught = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        sp_error error;
        sp_replay *replay = open_file(forge(&file, spoil_a_byte, &(uint64_t){seed}), &error);
        sp_replay_player *player =
            replay ? sp_replay_player_create(replay, INT32_MAX, &error) : NULL;
        caught += !player || !replay->complete || !sp_replay_player_verify(player);
        sp_replay_player_destroy(player);
        sp_replay_release(replay);
    }
    assert_in_range(caught, 25, 40);
    sp_byte_buffer_destroy(&file);
}

static void spoil_trait(sp_world *world) {
    world->setup.traits[0] = SP_TRAIT_KINDS;
}

static void spoil_handicap(sp_world *world) {
    world->setup.handicaps[1] = 100;
}

static void spoil_mirror(sp_world *world) {
    world->setup.rules.wrap = SP_AXIS_X;
    world->setup.rules.wrap_mirror = SP_AXIS_Y;
}

static void spoil_current(sp_world *world) {
    sp_map *map = (sp_map *)world->setup.layout->map;
    lay_current(map, (sp_box){0, 0, map->width, map->height}, SP_DIRECTIONS);
}

TEST(a_setup_that_no_match_can_have_is_refused_as_damaged) {
    void (*const spoilers[])(sp_world *) = {spoil_trait, spoil_handicap, spoil_mirror,
                                            spoil_current};
    for (int i = 0; i < SP_COUNT(spoilers); i++) {
        sp_error error;
        assert_null(open_file(record(1, 0, spoilers[i], NULL), &error));
        assert_non_null(strstr(error.text, "damaged"));
    }
}

static void turn_on_respawn(sp_world *world) {
    world->setup.rules.respawn = 50;
}

static uint8_t change_last_score(void *context, uint8_t kind, sp_byte_buffer *body) {
    (void)context;
    if (kind == SP_CHUNK_TICKS) body->bytes[body->size - 1] ^= 1;
    return kind;
}

TEST(scores_that_the_match_does_not_give_fail_to_verify) {
    sp_byte_buffer file = record(1, 5, turn_on_respawn, NULL);
    sp_replay *replay = open_file(forge(&file, change_last_score, NULL), &(sp_error){""});
    require(replay);
    sp_replay_player *player = make_player(replay);
    assert_false(sp_replay_player_verify(player));
    assert_non_null(strstr(sp_replay_player_failure(player)->text, "scores"));
    sp_replay_player_destroy(player);
    sp_replay_release(replay);
    sp_byte_buffer_destroy(&file);
}

RUN_TESTS(CASE(any_match_verifies_seeks_and_gives_its_scores),
          CASE(crowds_and_arenas_verify_and_seek_past_a_checkpoint),
          CASE(an_arenas_forged_chunks_fail_cleanly),
          CASE(a_setup_that_no_match_can_have_is_refused_as_damaged),
          CASE(scores_that_the_match_does_not_give_fail_to_verify))
