/* Plays a match of bots and draws it as a client would, 60 times a second. It prints the CPU
 * time of the scene alone, and can save the last picture. */
#include "client/render/messages/apply_message.h"
#include "client/render/text/hud.h"
#include "common/options/options.h"
#include "server/effects/catalog.h"
#include "server/engine/match/lockstep.h"
#include "server/maps/catalog.h"
#include "server/rules/rule_options.h"
#include "server/stream/match_messages.h"
#include "tests/support/pictures.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
    const char *map, *png;
    int teams, particles, skip, frames, detail, width, height, zoom, zooming, effects, rate;
} options;

#define NUMBER(member, usual, most_, help_)                                             \
    {                                                                                   \
        .name = #member, .kind = SP_OPTION_NUMBER, .offset = offsetof(options, member), \
        .value_name = "N", .default_value = (usual), .max = (most_), .help = (help_)    \
    }

static const sp_option OPTIONS[] = {
    {.name = "map",
     .kind = SP_OPTION_TEXT,
     .offset = offsetof(options, map),
     .value_name = "NAME",
     .default_value = SP_DEFAULT_MAP,
     .help = "or a file"},
    {.name = "png",
     .kind = SP_OPTION_TEXT,
     .offset = offsetof(options, png),
     .value_name = "FILE",
     .help = "save the last picture"},
    NUMBER(teams, "4", SP_MAX_TEAMS, "how many armies"),
    NUMBER(particles, "0", 12000000, "of all teams; 0 for the usual"),
    NUMBER(skip, "600", 100000, "ticks to play first"),
    NUMBER(frames, "150", 100000, "frames to draw"),
    NUMBER(rate, "30", 60, "frames a second: 30 or 60"),
    NUMBER(detail, "1", 8, "1, 2, 4 or 8"),
    NUMBER(width, "1920", SP_SCENE_MAX_SIDE, "in pixels"),
    NUMBER(height, "1080", SP_SCENE_MAX_SIDE, "in pixels"),
    NUMBER(zoom, "1", 100, "on the first team's cursor"),
    NUMBER(effects, "2", 2, "0 for off, 1 for low and 2 for full"),
    NUMBER(zooming, "0", 1, "1 changes the zoom at each draw, so nothing is kept"),
    {0},
};

/* The first few frames shade the walls and touch new memory. */
enum { WARM_UP_FRAMES = 4 };

static sp_error error = {"out of memory, or a bad size."};

static void check(bool done) {
    if (done) return;
    fprintf(stderr, "bench_scene: %s\n", error.text);
    exit(1);
}

static void feed_packet(sp_scene *scene, sp_packet *packet) {
    static spate_ServerMessage message;
    check(packet &&
          sp_message_decode(
              spate_ServerMessage_fields, &message,
              (sp_bytes){packet->bytes + SP_PREFIX_BYTES, packet->size - SP_PREFIX_BYTES}, &error));
    check(sp_apply_message(scene, &message, NULL));
    sp_packet_release(packet);
}

/* Kept whole, so that callgrind can count it: --toggle-collect=show_frame*. */
static __attribute__((noinline)) uint8_t *show_frame(sp_scene *scene, sp_font *font,
                                                     const options *chosen,
                                                     const spate_ServerMessage *message,
                                                     const sp_snapshot_reader *reader) {
    static const char *const NAMES[] = {"Ada", "Björn", "Чайка", "Quick wizard"};
    const spate_Frame *frame = &message->kind.frame;
    sp_hud hud = {.team_count = sp_min(frame->teams_count, SP_MAX_LISTED_TEAMS)};
    for (int team = 0; team < hud.team_count; team++)
        hud.teams[team] =
            (sp_hud_team){.name = NAMES[team % 4], .army = frame->teams[team].army, .own = !team};
    check(sp_apply_message(scene, message, reader));
    sp_scene_aim(scene, 0, (float)frame->teams[0].cursor_x, (float)frame->teams[0].cursor_y);
    uint8_t *pixels = NULL;
    for (int draw = 0; draw < 60 / chosen->rate; draw++) {
        if (chosen->zooming) sp_scene_zoom(scene, (frame->tick + draw) % 2 ? 0.9F : 1.1F, 0, 0);
        sp_scene_advance(scene, 1.0F / 60);
        pixels = sp_scene_draw(scene);
        sp_painter painter = sp_painter_on(pixels, chosen->width, chosen->height, font);
        sp_hud_draw_bar(&painter, &hud, (int)frame->tick / 60);
    }
    return pixels;
}

static sp_box regions_shown(const sp_scene *scene, const sp_board *board, const options *chosen) {
    sp_box cells = {(int)sp_scene_cell_x(scene, 0), (int)sp_scene_cell_y(scene, 0),
                    (int)sp_scene_cell_x(scene, (float)chosen->width) + 1,
                    (int)sp_scene_cell_y(scene, (float)chosen->height) + 1};
    return sp_regions_of(sp_box_overlap(cells, (sp_box){0, 0, board->width, board->height}),
                         chosen->detail);
}

static void draw_match(sp_scene *scene, sp_lockstep *game, const options *chosen) {
    static spate_ServerMessage message = {.which_kind = spate_ServerMessage_frame_tag};
    const sp_board *board = &game->match->world->board;
    sp_font *font = sp_font_create();
    check(font);
    picture_stream stream = open_picture_stream(board->width, board->height, chosen->detail);
    sp_image image = {chosen->width, chosen->height, NULL};
    clock_t spent = 0;
    for (int i = -WARM_UP_FRAMES; i < chosen->frames; i++) {
        if (!i) spent = 0;
        for (int tick = 0; tick < 60 / chosen->rate; tick++)
            sp_lockstep_tick(game);
        send_board(&stream, board, regions_shown(scene, board, chosen));
        message.kind.frame = (spate_Frame){.tick = game->match->world->tick};
        sp_describe_frame(&message.kind.frame, game->match, false);
        spent -= clock();
        image.pixels = show_frame(scene, font, chosen, &message, &stream.reader);
        spent += clock();
    }
    printf("%.2f ms a draw\n",
           1000.0 * (double)spent / CLOCKS_PER_SEC / (60.0 / chosen->rate * chosen->frames));
    check(!chosen->png || sp_image_save_png(&image, chosen->png, &error));
    close_picture_stream(&stream);
    sp_font_destroy(font);
}

int main(int count, char **arguments) {
    static sp_catalog catalog;
    options chosen = {0};
    const sp_option_group groups[] = {{"Options", OPTIONS, &chosen}, {0}};
    sp_options_reset(OPTIONS, &chosen);
    if (count < 1 || !sp_options_parse(groups, arguments + 1, NULL, &error)) {
        sp_options_print_help(groups, stderr);
        check(false);
    }
    check((chosen.rate == 30 || chosen.rate == 60) && chosen.frames && chosen.detail &&
          !(chosen.detail & (chosen.detail - 1)));
    const sp_named_map *map = sp_catalog_load(&catalog, chosen.map, &error);
    check(map);
    sp_setup setup = {.layout = sp_layout_create(&map->map, chosen.teams, 1 << 24, &error),
                      .rules = sp_rules_default(),
                      .seed = 1};
    setup.rules.particles = chosen.particles;
    sp_lockstep game;
    check(setup.layout && sp_lockstep_create(&game, &setup, SP_BOT_NORMAL, &error));
    for (int i = 0; i < chosen.skip; i++)
        sp_lockstep_tick(&game);

    sp_scene *scene = sp_scene_create();
    check(scene && sp_scene_set_viewport(scene, chosen.width, chosen.height));
    sp_scene_set_margins(scene, 0, sp_hud_bar_height(chosen.width, chosen.height), 0, 0);
    sp_scene_set_crowd(scene, chosen.teams > SP_MAX_LISTED_TEAMS, 0);
    size_t size;
    uint8_t *set = sp_effects_compile(NULL, &size, &error);
    check(set && sp_scene_set_effects(scene, set, size));
    free(set);
    sp_scene_set_effects_level(scene, (sp_game_effects_level)chosen.effects);
    feed_packet(scene, sp_describe_map(map->name, &map->map));
    sp_point cursor = sp_world_cursor(game.match->world, 0);
    sp_scene_zoom(scene, (float)chosen.zoom, sp_scene_pixel_x(scene, (float)cursor.x),
                  sp_scene_pixel_y(scene, (float)cursor.y));
    draw_match(scene, &game, &chosen);
    sp_scene_destroy(scene);
    sp_lockstep_destroy(&game);
    sp_layout_release(setup.layout);
    sp_catalog_destroy(&catalog);
    return 0;
}
