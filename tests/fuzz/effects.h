/* For the two targets that make a set of effects. */
#pragma once

#include "client/render/scene.h"
#include "common/effect/set.h"
#include "tests/fuzz/fuzz.h"

/* Returns whether the bytes are a set. If so, plays its first effect as weather and on a disc. */
static inline bool play_effects(sp_bytes bytes) {
    sp_effect_set set;
    if (!sp_effect_set_read(&set, bytes.data, bytes.size)) return false;
    sp_scene *scene = sp_scene_create();
    require(scene && sp_scene_set_viewport(scene, 32, 24));
    require(sp_scene_read_map(scene, 16, 12, (const uint8_t *)"\x21\x7e\x21", 3));
    require(sp_scene_set_effects(scene, bytes.data, bytes.size));
    const char *name = set.effect_count ? set.effects[0].name : "";
    sp_scene_set_weather(scene, name);
    sp_scene_add_ground(scene, 1, 8, 6, 4, 1, 0, name, name, 0);
    for (int frame = 0; frame < 4; frame++)
        sp_scene_advance(scene, 0.1F);
    require(sp_scene_draw(scene));
    sp_scene_destroy(scene);
    sp_effect_set_destroy(&set);
    return true;
}
