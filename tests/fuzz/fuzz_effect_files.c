/* Whatever the server compiles from an effect's JSON, a client accepts and can play. */
#include "server/effects/catalog.h"
#include "tests/fuzz/effects.h"

void fuzz(sp_bytes input) {
    if (leaves_folder(input)) return;
    sp_error error = {""};
    size_t size;
    uint8_t *set = sp_effects_compile_one(as_file("effect.json", input), &size, &error);
    if (set)
        require(play_effects((sp_bytes){set, size}));
    else
        require_cause(&error);
    free(set);
}

void write_seeds(void) {
    add_seed_files("server/effects/built-in/*.json");
    add_seed_files("tests/client/particles/*.json");
}
