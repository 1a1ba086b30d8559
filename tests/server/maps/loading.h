/* One map at a time, loaded from a tree of files. */
#pragma once

#include "server/maps/catalog.h"
#include "tests/server/maps/sketch.h"

typedef struct {
    scratch tree;
    sp_map_options options;
    sp_named_map named;
    sp_map_report report;
    sp_error error;
} loading;

static inline void unload(loading *at) {
    sp_map_destroy(&at->named.map);
    free(at->report.light);
    at->report.light = NULL;
}

static inline bool try_load(loading *at, const char *name) {
    unload(at);
    return sp_map_load(&at->named, name[0] == '/' ? name : scratch_path(&at->tree, name),
                       &at->options, &at->report, &at->error);
}

static inline const sp_map *load(loading *at, const char *name) {
    if (!try_load(at, name)) fail_msg("%s", at->error.text);
    require(at->named.map.floor);
    return &at->named.map;
}

static inline void assert_not_loaded(loading *at, const char *name, const char *words) {
    assert_false(try_load(at, name));
    assert_contains(at->error.text, words);
}

static inline bool noted(const loading *at, const char *words) {
    for (int i = 0; i < at->report.note_count; i++)
        if (strstr(at->report.notes[i].text, words)) return true;
    return false;
}

static inline int aura_at(const sp_map *map, int x, int y) {
    require(map->auras);
    return map->auras[y * map->width + x];
}

static inline uint32_t texel_at(const sp_map *map, int x, int y) {
    require(map->look.texture);
    const uint8_t *texel = map->look.texture + 3 * (y * map->look.texture_width + x);
    return (uint32_t)(texel[0] << 16 | texel[1] << 8 | texel[2]);
}

static inline void finish_loading(loading *at) {
    unload(at);
    if (at->tree.folder[0]) remove_tree(&at->tree);
}
