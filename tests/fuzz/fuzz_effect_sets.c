/* Compiled effects, as a server sends them. */
#include "server/effects/catalog.h"
#include "tests/fuzz/effects.h"

void fuzz(sp_bytes input) {
    play_effects(input);
}

static void add_compiled_seed(const char *name_or_path) {
    sp_error error;
    size_t size;
    uint8_t *set = sp_effects_compile_one(name_or_path, &size, &error);
    if (!set) fail_msg("%s", error.text);
    add_seed(set, size);
    free(set);
}

void write_seeds(void) {
    static const char *const NAMES[] = {"snow", "fall", "fireworks", "trail", "ground-hurt"};
    for (int i = 0; i < SP_COUNT(NAMES); i++)
        add_compiled_seed(NAMES[i]);
    static const char SPRITE[] = "P2 2 2 9 9 0 0 9";
    static const char EFFECT[] =
        "{\"source\": {\"npart\": 9, \"zone\": {\"PointZone\": [[0, 0, 0]]}},"
        " \"sprite\": \"dot.pgm\"}";
    as_file("dot.pgm", (sp_bytes){(const uint8_t *)SPRITE, sizeof SPRITE - 1});
    add_compiled_seed(as_file("dot.json", (sp_bytes){(const uint8_t *)EFFECT, sizeof EFFECT - 1}));
}
