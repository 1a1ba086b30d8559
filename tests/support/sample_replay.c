#include "tests/support/sample_replay.h"

#include "common/text/text.h"
#include "server/replay/container.h"
#include "tests/support/any_match.h"
#include "tests/support/test.h"

void adorn_map(sp_map *map) {
    size_t cells = (size_t)map->width * map->height;
    map->auras = calloc(cells, 1);
    map->discs = calloc(1, sizeof *map->discs);
    map->look = (sp_look){"Åsa's yard", "snow", SP_COLOUR_GIVEN | 0xffffff, SP_COLOUR_GIVEN, 2, 1,
                          malloc(6)};
    require(map->auras && map->discs && map->look.texture);
    memcpy(map->look.texture, (uint8_t[]){200, 180, 90, 40, 90, 160}, 6);
    map->discs[map->disc_count++] =
        (sp_disc){map->width / 2, 9, 5, SP_AURA_HEAL, "snow", "aura-slow"};
    for (size_t cell = 0; cell < cells; cell++)
        if (map->floor[cell] && cell / map->width % 8 == 3)
            map->auras[cell] = (uint8_t)(cell % map->width / 5 % SP_AURA_KINDS);
}

void play_at_random(sp_lockstep *game, uint64_t *chance) {
    sp_world *world = game->match->world;
    for (int team = 0; team < world->teams; team++) {
        if (sp_random(chance, 40) == 0)
            sp_world_steer(world, team, random_floor(world->setup.layout->map, chance));
        if (sp_random(chance, 30) == 0)
            sp_world_steer(world, team, sp_world_cursor(world, (team + 1) % world->teams));
        if (sp_random(chance, 20) == 0)
            sp_powers_fire(world, team, sp_random(chance, SP_AURA_KINDS));
    }
    sp_lockstep_tick(game);
}

static void make_events(sp_writer *writer, const sp_world *world) {
    static const char *const NAMES[] = {"Ada", "Bo", "Cy", "Di"};
    for (int team = 0; world->tick == 0 && team < world->teams; team++)
        sp_writer_event(writer,
                        &(sp_replay_event){SP_REPLAY_EVENT_NAME, 0, team, NAMES[team % 4], ""});
    if (world->tick == 10)
        sp_writer_event(
            writer, &(sp_replay_event){SP_REPLAY_EVENT_CHAT, 10, -1, "Eve", "hello <b>\x1b[2J"});
    if (world->tick == 20)
        sp_writer_event(writer, &(sp_replay_event){SP_REPLAY_EVENT_NAME, 20, 0, "Zoë", ""});
}

sample_replay *make_sample_replay(const sp_setup *setup, uint32_t ticks,
                                  void (*tamper)(sp_recorded_tick *recorded)) {
    sample_replay *made = calloc(1, sizeof *made);
    sp_lockstep game;
    sp_writer writer;
    sp_error error;
    require(made && ticks <= MAX_SAMPLE_TICKS &&
            sp_lockstep_create(&game, setup, SP_PLAYER, &error));
    const sp_world *world = game.match->world;
    require(sp_writer_create(&writer, world, &(sp_replay_label){"den", "yard", 1700000000}));
    for (uint64_t chance = setup->seed;;) {
        sp_recorded_tick recorded;
        sp_recorded_tick_of(&recorded, world);
        made->summaries[world->tick] = recorded.summary;
        make_events(&writer, world);
        if (world->tick == ticks || world->result.ending != SP_PLAYING) break;
        play_at_random(&game, &chance);
        if (tamper) {
            sp_recorded_tick_of(&recorded, world);
            tamper(&recorded);
            sp_writer_tick(&writer, &recorded);
        } else {
            sp_writer_follow(&writer, world);
        }
    }
    made->ticks = world->tick;
    made->result = sp_replay_result_of(world);
    sp_writer_finish(&writer, made->result);
    made->file = writer.output;
    writer.output = (sp_byte_buffer){0};
    sp_writer_destroy(&writer);
    sp_lockstep_destroy(&game);
    return made;
}

void free_sample_replay(sample_replay *made) {
    sp_byte_buffer_destroy(&made->file);
    free(made);
}

sp_byte_buffer record_any_match(sp_world *world, int ticks) {
    sp_writer writer;
    require(sp_writer_create(&writer, world, &(sp_replay_label){"den", "yard"}));
    while (ticks-- && world->result.ending == SP_PLAYING) {
        play_any_tick(world, NULL);
        sp_writer_follow(&writer, world);
    }
    sp_writer_finish(&writer, sp_replay_result_of(world));
    sp_byte_buffer file = writer.output;
    writer.output = (sp_byte_buffer){0};
    sp_writer_destroy(&writer);
    return file;
}

sp_replay *open_copy(const uint8_t *bytes, size_t size, sp_error *error) {
    uint8_t *copy = malloc(size + !size); /* no more, so that a sanitizer sees a read past it */
    require(copy);
    return sp_replay_open(memcpy(copy, bytes, size), size, error);
}

sp_replay *open_sample_replay(const sample_replay *made) {
    sp_error error;
    sp_replay *replay = open_copy(made->file.bytes, made->file.size, &error);
    if (!replay) fail_msg("%s", error.text);
    require(replay);
    return replay;
}

sp_replay_player *make_player(sp_replay *replay) {
    sp_error error;
    sp_replay_player *player = sp_replay_player_create(replay, INT32_MAX, &error);
    if (!player) fail_msg("%s", error.text);
    require(player);
    return player;
}

sp_replay *load_verified(const char *path) {
    sp_error error;
    sp_replay *replay = sp_replay_load(path, &error);
    if (!replay || !replay->complete) fail_msg("%s", replay ? replay->flaw.text : error.text);
    require(replay);
    sp_replay_player *player = make_player(replay);
    if (!sp_replay_player_verify(player))
        fail_msg("%s: %s", path, sp_replay_player_failure(player)->text);
    assert_int_equal(sp_world_hash(sp_replay_player_match(player)->world), replay->state_hash);
    sp_replay_player_destroy(player);
    return replay;
}

sp_byte_buffer forge(const sp_byte_buffer *file, chunk_editor *edit, void *context) {
    sp_byte_reader reader = {.rest = {file->bytes, file->size}};
    sp_byte_buffer forged = {0};
    uint64_t read_chain;
    uint64_t chain;
    require(sp_preamble_read(&reader, &read_chain, &(sp_replay){0}, &(sp_error){""}));
    sp_preamble_write(&forged, &chain, file->bytes[8], SP_RULES_VERSION);
    while (reader.rest.size) {
        sp_chunk chunk = sp_chunk_read(&reader, &read_chain);
        require(chunk.state == SP_CHUNK_VALID);
        sp_byte_buffer body = {0};
        sp_put_bytes(&body, chunk.body.data, chunk.body.size);
        chunk.kind = edit(context, chunk.kind, &body);
        sp_chunk_write(&forged, &chain, chunk.kind, (sp_bytes){body.bytes, body.size});
        sp_byte_buffer_destroy(&body);
    }
    return forged;
}
