/* Draws a replay from its messages: the scene, with the names, the score and a progress bar. */
#pragma once

#include "client/render/scene.h"
#include "client/render/text/hud.h"
#include "common/image/image.h"
#include "common/snapshot/reader.h"
#include "common/wire/packet.h"
#include "server/replay/replay.h"

typedef struct {
    const sp_replay *replay;
    int width, height; /* even, as video wants */
    sp_scene *scene;
    sp_font *font;
    sp_snapshot_reader reader;
    uint32_t tick;
    sp_hud hud;
    spate_Result result;
} sp_replay_renderer;

/* The map is drawn as large as fits in a box, and the bar adds to its height.
 * Destroy the renderer either way. */
bool sp_replay_renderer_create(sp_replay_renderer *renderer, const sp_replay *replay, int box_width,
                               int box_height, sp_error *error);
void sp_replay_renderer_destroy(sp_replay_renderer *renderer);

/* For `sp_replay_stream_config.on_packet`. */
bool sp_replay_renderer_take(void *context, sp_packet *packet, sp_error *error);

/* The pixels are the renderer's, and last until the next draw. */
sp_image sp_replay_renderer_draw(sp_replay_renderer *renderer, bool with_result);
