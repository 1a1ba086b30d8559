/* What a scene is made of. scene.c takes in what the server says, and screen.c draws it. */
#pragma once

#include "client/scene/armies.h"
#include "client/scene/backdrop.h"
#include "client/scene/overlay.h"
#include "client/scene/pieces.h"
#include "common/snapshot/reader.h"

struct sp_scene {
    sp_view view;
    sp_pixel *pixels;
    sp_stretcher stretchers[2];
    sp_backdrop backdrop;
    sp_armies armies;
    sp_pieces pieces;
    sp_overlay overlay;
    sp_snapshot_reader reader;

    sp_show *show;

    char weather[SP_EFFECT_NAME_SIZE];
    sp_grounds lasting_grounds;
    bool map_is_news, frame_is_news; /* to the show, which hears of each once it is whole */

    bool has_frame, cut, over;
    uint32_t tick, tick_gap;
    int tick_rate;
    float since_frame, frame_gap; /* seconds */

    uint32_t sounds;
    uint32_t turned; /* particles that the newest frame's armies lost */
    float battle;
    int old_projectile_count;
    uint32_t old_projectiles[SP_MOST_PROJECTILES];
};

/* Call it before relying on a map or a frame that comes in parts. */
void sp_scene_digest(sp_scene *scene);

/* How far the picture has come from the frame before to the newest, from 0 to 1. */
static inline float sp_scene_progress(const sp_scene *scene) {
    return scene->since_frame >= scene->frame_gap ? 1 : scene->since_frame / scene->frame_gap;
}
