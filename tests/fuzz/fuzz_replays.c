/* A replay, opened, played and sought in. Unless the input's size is a multiple of 16, its
 * checksums are made right first, or no change would get past them. */
#include "server/engine/match/lockstep.h"
#include "server/engine/world/checkpoint.h"
#include "server/replay/container.h"
#include "server/replay/replay_player.h"
#include "server/replay/writer.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/maps.h"

enum { CONTAINER_VERSION_AT = 8 };

static sp_byte_buffer sealed(sp_bytes input) {
    sp_byte_buffer file = {0};
    uint64_t chain;
    sp_bytes preamble = take_bytes(&input, SP_PREAMBLE_BYTES);
    take_bytes(&preamble, CONTAINER_VERSION_AT);
    sp_preamble_write(&file, &chain, (int)take_byte(&preamble), SP_RULES_VERSION);
    while (input.size) {
        uint8_t kind = (uint8_t)take_byte(&input);
        size_t size = take_byte(&input);
        size += take_byte(&input) << 8;
        take_bytes(&input, SP_CHUNK_HEAD_BYTES - 3);
        sp_chunk_write(&file, &chain, kind, take_bytes(&input, size));
        take_bytes(&input, SP_CHECKSUM_BYTES);
    }
    return file;
}

static void play(sp_replay *replay) {
    sp_error error = {""};
    sp_replay_player *player = sp_replay_player_create(replay, 1 << 16, &error);
    if (!player) require_cause(&error);
    const uint32_t stops[] = {5, replay->ticks, replay->ticks / 2, 0};
    for (int i = 0; player && i < SP_COUNT(stops); i++) {
        sp_replay_player_seek(player, stops[i]);
        if (sp_replay_player_work(player, 24) == SP_REPLAY_PLAYER_FAILED)
            require_cause(sp_replay_player_failure(player));
        require(sp_replay_name(replay, 1, stops[i]));
    }
    sp_replay_player_destroy(player);
}

void fuzz(sp_bytes input) {
    sp_byte_buffer file = {0};
    if (input.size % 16)
        file = sealed(input);
    else
        sp_put_bytes(&file, input.data, input.size);
    sp_error error = {""};
    sp_replay *replay = sp_replay_open(file.bytes, file.size, &error);
    if (!replay || !replay->complete) require_cause(replay ? &replay->flaw : &error);
    if (replay && replay->map.width * replay->map.height <= 1 << 14) play(replay);
    sp_replay_release(replay);
}

static void add_match_seed(uint32_t ticks, int powers, bool every_mechanic) {
    ground place = {.map = make_map(MAP_OPEN, 32, 24)};
    if (every_mechanic) {
        place.map.joins = (sp_joins){SP_BOTH_AXES, SP_AXIS_X};
        lay_current(&place.map, (sp_box){0, 4, 9, 9}, 3);
    }
    prepare_ground(&place, 2);
    place.setup.rules.attack = 1;
    place.setup.rules.powers = powers;
    place.setup.rules.particles = 40;
    if (every_mechanic) {
        place.setup.rules.attack = place.setup.rules.glancing_attack = 255;
        place.setup.rules.respawn = place.setup.rules.power_cooldown = 1;
        place.setup.rules.tick_rate = 10;
        place.setup.traits[0] = SP_TRAIT_SWIFT;
        place.setup.handicaps[1] = SP_MAX_HANDICAP;
    }
    sp_lockstep game;
    sp_writer writer;
    require(sp_lockstep_create(&game, &place.setup, SP_PLAYER, &(sp_error){0}));
    sp_world *world = game.match->world;
    require(sp_writer_create(&writer, world, &(sp_replay_label){.room = "main", .map = "yard"}));
    sp_writer_event(&writer, &(sp_replay_event){SP_REPLAY_EVENT_NAME, 0, 1, "Ada", ""});
    sp_writer_event(&writer, &(sp_replay_event){SP_REPLAY_EVENT_CHAT, 0, -1, "Eve", "hello"});
    sp_world_steer(world, 0, (sp_point){16, 3});
    while (world->tick < ticks) {
        sp_powers_fire(world, 1, SP_AURA_HEAL);
        if (every_mechanic) {
            sp_powers_fire(world, 0, SP_POWER_RAGE + (int)world->tick / 11 % 4);
            sp_world_steer(world, 0, sp_world_cursor(world, 1));
        }
        sp_lockstep_tick(&game);
        sp_writer_follow(&writer, world);
    }
    sp_writer_finish(&writer, sp_replay_result_of(world));
    add_seed(writer.output.bytes, writer.output.size);
    sp_writer_destroy(&writer);
    sp_lockstep_destroy(&game);
    close_ground(&place);
}

/* These are in version 2 of the container. */
static void add_crowd_seed(int teams, sp_arena_setup arena) {
    ground place;
    open_ground(&place, MAP_OPEN, teams > 8 ? 100 : 48, teams > 8 ? 90 : 32, teams);
    place.setup.rules.attack = place.setup.rules.glancing_attack = 255;
    place.setup.rules.respawn = place.setup.rules.powers = 1;
    place.setup.rules.tick_rate = 10;
    place.setup.rules.particles = 10 * teams;
    place.setup.arena = arena;
    sp_lockstep game;
    sp_writer writer;
    require(sp_lockstep_create(&game, &place.setup, SP_PLAYER, &(sp_error){0}));
    sp_world *world = game.match->world;
    require(sp_writer_create(&writer, world, &(sp_replay_label){.room = "hall", .map = "yard"}));
    while (world->tick < 30) {
        sp_world_steer(world, 0, sp_world_cursor(world, 1));
        sp_arena_ask(world, (int)world->tick % teams, world->tick / 3 % SP_ARENA_REQUESTS);
        sp_lockstep_tick(&game);
        sp_writer_follow(&writer, world);
        if (world->tick != 12) continue;
        sp_checkpoint_save(world, writer.state);
        sp_writer_checkpoint(&writer);
    }
    sp_writer_finish(&writer, sp_replay_result_of(world));
    sp_replay *replay =
        sp_replay_open(sealed((sp_bytes){writer.output.bytes, writer.output.size}).bytes,
                       writer.output.size, &(sp_error){0});
    require(replay && replay->complete && replay->container_version == 2);
    sp_replay_release(replay);
    add_seed(writer.output.bytes, writer.output.size);
    sp_writer_destroy(&writer);
    sp_lockstep_destroy(&game);
    close_ground(&place);
}

void write_seeds(void) {
    add_crowd_seed(SP_CROWD_TEAMS, (sp_arena_setup){0});
    add_crowd_seed(4, (sp_arena_setup){true, 0, sp_team_set_all(2)});
    add_crowd_seed(4, (sp_arena_setup){true, 2, SP_NO_TEAMS});
    add_match_seed(10, 0, false);
    add_match_seed(SP_CHECKPOINT_TICKS + 10, 1, false);
    add_match_seed(SP_CHECKPOINT_TICKS + 10, 1, true);
}
