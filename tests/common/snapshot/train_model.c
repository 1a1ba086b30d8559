/* Plays some matches, counts the symbols of their frames, and prints common/snapshot/model.c.
 * The model is part of the format, so a new one needs a new version of the protocol.
 * None of these matches is one that `spate bench` plays. */
#include "common/snapshot/codec.h"
#include "common/snapshot/model.h"
#include "server/engine/match/lockstep.h"
#include "server/maps/catalog.h"
#include "server/rules/rule_options.h"
#include "server/stream/downsample.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *map;
    int teams, particles, bot, ticks;
} sample;

static const sample SAMPLES[] = {
    {"confluence", 4, 0, SP_BOT_NORMAL, 6000},
    {"delta", 4, 0, SP_BOT_CHASER, 3000},
    {"labyrinth", 4, 0, SP_BOT_HARD, 3000},
    {"lotus", 8, 0, SP_BOT_EASY, 3000},
    {"colosseum", 32, 0, SP_BOT_NORMAL, 2000},
    {"pillars-640x480", 5, 70000, SP_BOT_CHASER, 2000},
    {"pillars-2560x1440", 6, 900000, SP_BOT_CHASER, 1500},
};

enum { SEED = 77, DETAILS = 4, KEY_GAP = 30, ENTRIES = SP_MODEL_CONTEXTS * SP_SYMBOLS };

typedef struct {
    uint16_t entries[SP_MAX_REGION_SYMBOLS];
    double counts[DETAILS][ENTRIES]; /* of one match */
    double weights[ENTRIES];
} trainer;

static void *or_exit(void *result, const char *cause) {
    if (result) return result;
    fprintf(stderr, "train_model: %s\n", cause);
    exit(1);
}

static void count_region(trainer *self, sp_region *shown, const sp_region *now, int level,
                         bool key) {
    size_t count = sp_region_to_entries(shown, now, 1 << level, key, self->entries);
    for (size_t i = 0; i < count; i++)
        self->counts[level][self->entries[i]]++;
}

static void count_frame(trainer *self, const sp_board *board, int level, sp_region *shown,
                        bool key) {
    sp_box all = sp_map_regions(board->width, board->height, 1 << level);
    for (int i = 0; i < sp_box_size(all); i++) {
        sp_region now;
        sp_downsample(board, (sp_point){i % all.right, i / all.right}, 1 << level, &shown[i], &now);
        if (now.first_owner && !sp_region_equals(&shown[i], &now))
            count_region(self, &shown[i], &now, level, false);
        if (now.first_owner && key) count_region(self, &shown[i], &now, level, true);
        shown[i] = now;
    }
}

/* Each match and each detail weighs the same, however many symbols it has. */
static void add_weights(trainer *self, double *counts) {
    double total = 0;
    for (int i = 0; i < ENTRIES; i++)
        total += counts[i];
    for (int i = 0; i < ENTRIES; i++) {
        self->weights[i] += counts[i] / total;
        counts[i] = 0;
    }
}

static void play(trainer *self, const sample *match, sp_catalog *catalog) {
    sp_error error;
    const sp_named_map *named =
        or_exit((void *)sp_catalog_load(catalog, match->map, &error), error.text);
    const sp_map *map = &named->map;
    sp_setup setup = {
        .layout = or_exit(sp_layout_create(map, match->teams, INT32_MAX, &error), error.text),
        .rules = sp_rules_default(),
        .seed = SEED};
    setup.rules.particles = match->particles;
    sp_lockstep game;
    if (!sp_lockstep_create(&game, &setup, match->bot, &error)) or_exit(NULL, error.text);
    const sp_world *world = game.match->world;
    size_t regions = (size_t)sp_box_size(sp_map_regions(map->width, map->height, 1));
    sp_region *shown = or_exit(calloc(DETAILS * regions, sizeof *shown), "out of memory.");
    for (int frame = 1; frame <= match->ticks / 2 && world->result.ending == SP_PLAYING; frame++) {
        sp_lockstep_tick(&game);
        sp_lockstep_tick(&game);
        for (int level = 0; level < DETAILS; level++)
            count_frame(self, &world->board, level, shown + level * regions, frame % KEY_GAP == 0);
    }
    for (int level = 0; level < DETAILS; level++)
        add_weights(self, self->counts[level]);
    free(shown);
    sp_lockstep_destroy(&game);
    sp_layout_release(setup.layout);
}

/* Every symbol gets 1, and the rest is shared out. `prior` keeps a rare context from being sure. */
static void print_row(const double *weights, double prior) {
    double total = 0;
    for (int i = 0; i < SP_SYMBOLS; i++)
        total += weights[i] + prior;
    double so_far = 0;
    printf("   ");
    for (int i = 0; i < SP_SYMBOLS; i++) {
        so_far += weights[i] + prior;
        printf(" %4d,", i + 1 + (int)(so_far / total * (SP_FREQUENCY_TOTAL - SP_SYMBOLS) + 0.5));
    }
    printf("\n");
}

static void print_model(const trainer *self) {
    static const char *const TABLES[SP_MODEL_CONTEXTS] = {[SP_MODEL_NAME] = "name",
                                                          [SP_MODEL_TEAM] = "team",
                                                          [SP_MODEL_PLAIN] = "plain",
                                                          [SP_MODEL_MOVED_TILES] = "moved_tiles",
                                                          [SP_MODEL_FILLED] = "filled",
                                                          [SP_MODEL_KEY_FILLED] = "key_filled",
                                                          [SP_MODEL_WRONG_TILES] = "wrong_tiles",
                                                          [SP_MODEL_WRONG] = "wrong",
                                                          [SP_MODEL_BLOCK] = "block"};
    printf("/* Printed by tests/common/snapshot/train_model.c. A line is one context. */\n"
           "#include \"common/snapshot/model.h\"\n\n/* clang-format off */\n"
           "_Alignas(32) const uint16_t SP_MODEL[(1 + SP_MODEL_CONTEXTS) * SP_SYMBOLS] = {\n"
           "    [SP_SYMBOLS - 1] = 0,\n");
    for (ptrdiff_t context = 0; context < SP_MODEL_CONTEXTS; context++) {
        if (TABLES[context]) printf("    /* %s */\n", TABLES[context]);
        /* No team's number is to cost more than another's. */
        print_row(self->weights + context * SP_SYMBOLS, context == SP_MODEL_NAME ? 1e9 : 1e-7);
    }
    printf("};\n");
}

int main(void) {
    static trainer self;
    static sp_catalog catalog;
    for (int i = 0; i < SP_COUNT(SAMPLES); i++)
        play(&self, &SAMPLES[i], &catalog);
    sp_catalog_destroy(&catalog);
    print_model(&self);
    return 0;
}
