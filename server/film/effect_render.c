#include "server/film/effect_render.h"

#include "client/particles/xyz.h"
#include "server/film/video_writer.h"

#include <string.h>

static void draw(sp_preview *preview, const sp_effect_picture_config *config,
                 const sp_image *image) {
    static const uint8_t GROUNDS[2][2][4] = {{{12, 14, 22, 255}, {66, 72, 92, 255}},
                                             {{200, 200, 200, 255}, {130, 130, 130, 255}}};
    float zoom = (float)config->zoom / 1000;
    uint8_t *pixel = image->pixels;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++, pixel += 4) {
            bool wall = sp_fx_walls_cover(
                &preview->walls, preview->centre.x + (x + 0.5F - (float)image->width / 2) / zoom,
                preview->centre.y + (y + 0.5F - (float)image->height / 2) / zoom);
            memcpy(pixel, GROUNDS[config->light][wall], 4);
        }
    }
    sp_preview_draw(preview, (sp_canvas){image->pixels, image->width, image->height, image->width,
                                         .zoom = zoom});
}

static bool write_video(sp_preview *preview, const sp_effect_picture_config *config,
                        const sp_image *image, double at, sp_error *error) {
    double seconds = sp_preview_duration(preview, at, config->seconds);
    int rate = sp_video_writer_rate(config->output);
    sp_video_writer *video =
        sp_video_writer_start(config->output, image->width, image->height, rate, error);
    if (!video) return false;
    for (int frame = 0; frame < sp_max((int)(seconds * rate + 0.5), 1); frame++) {
        draw(preview, config, image);
        if (!sp_video_writer_add(video, image)) break;
        sp_fx_advance(preview->fx, 1.0 / rate);
    }
    return sp_video_writer_finish(video, error);
}

bool sp_preview_save_picture(sp_preview *preview, const sp_effect_picture_config *config, double at,
                             sp_error *error) {
    bool moving = sp_video_writer_suits(config->output);
    sp_image image;
    if (!sp_image_create(&image, config->width, config->height, error)) return false;
    if (!moving) draw(preview, config, &image);
    bool done = moving ? write_video(preview, config, &image, at, error)
                       : sp_image_save_png(&image, config->output, error);
    sp_image_destroy(&image);
    return done;
}

typedef struct {
    sp_xyz centre;
    float reach;
} extent;

static void widen(void *context, const sp_fx_particle *particle) {
    extent *box = context;
    sp_xyz away = sp_xyz_subtract(particle->at, box->centre);
    box->reach = fmaxf(box->reach, fmaxf(fabsf(away.x), fabsf(away.y)) + particle->size / 2);
}

/* Each frame is drawn on black and on white. What shows through is how transparent it is, and
 * light that was added becomes a colour that is as opaque as it is bright. */
static void take_alpha(uint8_t *on_black, const uint8_t *on_white) {
    int alpha = 0;
    for (int i = 0; i < 3; i++)
        alpha = sp_max(alpha, sp_min(255 - on_white[i] + on_black[i], 255));
    for (int i = 0; i < 3 && alpha; i++)
        on_black[i] = (uint8_t)sp_min((on_black[i] * 255 + alpha / 2) / alpha, 255);
    on_black[3] = (uint8_t)alpha;
}

/* A frame shows the middle of its share of the time. Returns how many cells a frame spans. */
static float bake(sp_preview *preview, const sp_sheet_config *config, const sp_image sheets[2],
                  double at, double step) {
    extent box = {preview->centre, 0.5F};
    sp_preview_seek(preview, at + step / 2);
    for (int frame = 0; frame < config->frames; frame++) {
        sp_fx_visit(preview->fx, false, widen, &box);
        sp_fx_visit(preview->fx, true, widen, &box);
        sp_fx_advance(preview->fx, step);
    }
    float cells = ceilf(2 * box.reach * (float)config->size / (float)(config->size - 2));
    size_t bytes = (size_t)4 * sheets->width * sheets->height;
    memset(sheets[1].pixels, 255, bytes);
    sp_preview_seek(preview, at + step / 2);
    for (int frame = 0; frame < config->frames; frame++) {
        for (int i = 0; i < 2; i++)
            sp_preview_draw(preview, (sp_canvas){sheets[i].pixels + 4 * frame * config->size,
                                                 config->size, config->size, sheets->width,
                                                 .zoom = (float)config->size / cells});
        sp_fx_advance(preview->fx, step);
    }
    for (size_t i = 0; i < bytes; i += 4)
        take_alpha(sheets[0].pixels + i, sheets[1].pixels + i);
    return cells;
}

bool sp_preview_save_sheet(sp_preview *preview, const sp_sheet_config *config, double at,
                           double *cells, sp_error *error) {
    double step = sp_preview_duration(preview, at, config->seconds) / config->frames;
    sp_image sheets[2] = {0};
    bool done = sp_image_create(&sheets[0], config->frames * config->size, config->size, error) &&
                sp_image_create(&sheets[1], sheets[0].width, config->size, error);
    *cells = done ? bake(preview, config, sheets, at, step) : 0;
    done = done && sp_image_save_png(&sheets[0], config->output, error);
    sp_image_destroy(&sheets[0]);
    sp_image_destroy(&sheets[1]);
    return done;
}
