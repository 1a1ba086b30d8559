/* Plays every kind of effect and prints a hash of each picture. check.sh builds it natively and as
 * WebAssembly, and the two must print the same. The compiled set comes on standard input. */
#include "client/particles/game_effects.h"
#include "common/base/numbers.h"
#include "common/effect/set.h"

#include <stdio.h>
#include <string.h>

enum { WIDTH = 192, HEIGHT = 128, ZOOM = 2, FRAMES = 120 };

static uint8_t set[SP_MAX_EFFECT_SET_BYTES];
static uint8_t floor_cells[HEIGHT][WIDTH];
static uint16_t blocks[HEIGHT + 8][WIDTH + 8];
static uint8_t pixels[4 * WIDTH * ZOOM * HEIGHT * ZOOM];

static uint64_t draw(sp_game_effects *effects) {
    memset(pixels, 90, sizeof pixels);
    sp_game_effects_draw(
        effects, &(sp_canvas){pixels, WIDTH * ZOOM, HEIGHT * ZOOM, WIDTH * ZOOM, 0, 0, ZOOM});
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof pixels; i++)
        hash = sp_mix(hash + pixels[i]);
    return hash;
}

int main(void) {
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            floor_cells[y][x] = x % 40 > 8 || y % 40 > 8;
            blocks[y][x] = floor_cells[y][x] ? sp_block(x > y, 4) : 0;
        }
    }
    sp_game_effects_ground grounds[5];
    for (int i = 0; i < 5; i++)
        grounds[i] = (sp_game_effects_ground){
            .id = i, .x = 20 + 38 * i, .y = 100, .radius = 16, .aura = i + 1};
    sp_game_effects *effects = sp_game_effects_create();
    if (!effects || !sp_game_effects_load(effects, set, fread(set, 1, sizeof set, stdin)) ||
        !sp_game_effects_set_map(
            effects, &(sp_game_effects_map){WIDTH, HEIGHT, floor_cells[0], "snow", grounds, 5}))
        return 1;
    const sp_picture picture = {1, WIDTH, HEIGHT, WIDTH + 8, blocks[0], {0, 0, WIDTH, HEIGHT}};
    for (int i = 0; i < FRAMES; i++) {
        const sp_game_effects_team teams[] = {{i, 30, 1, 0xff4020, 0},
                                              {150, i, i < 50, 0x2080ff, 0}};
        const sp_game_effects_projectile shot = {1, 0, 1, 10, 10, 180, 90, 60, 60 - 2 * i};
        sp_game_effects_take_frame(
            effects,
            &(sp_game_effects_frame){2 * i, 60, &picture, NULL, teams, 2, false, &shot, i < 30});
        if (i == 70) sp_game_effects_take_result(effects, sp_team_set_of(0));
        sp_game_effects_set_self(effects, (float)i, 30);
        sp_game_effects_advance(effects, 1.0F / 30);
        if (i % 10 == 9)
            printf("%d %llx\n", sp_game_effects_particles(effects),
                   (unsigned long long)draw(effects));
    }
    sp_game_effects_destroy(effects);
    return 0;
}
