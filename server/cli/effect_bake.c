#include "server/cli/effect.h"

#include "client/particles/xyz.h"
#include "common/image/image.h"
#include "common/os/path.h"

#include <string.h>

typedef struct {
    const char *output;
    int frames, size;
    sp_time seconds;
} options;

static const sp_option OPTIONS[] = {
    SP_OUTPUT_OPTION(options, "FILE", "the PNG to write"),
    {.name = "frames",
     .kind = SP_OPTION_NUMBER,
     .offset = offsetof(options, frames),
     .value_name = "N",
     .default_value = "16",
     .min = 1,
     .max = SP_MAX_SPRITE_FRAMES,
     .help = "how many, side by side"},
    {.name = "size",
     .kind = SP_OPTION_NUMBER,
     .offset = offsetof(options, size),
     .value_name = "PIXELS",
     .default_value = "64",
     .min = 4,
     .max = SP_MAX_SPRITE_SIDE,
     .help = "a frame's side"},
    {.name = "seconds",
     .kind = SP_OPTION_SECONDS,
     .offset = offsetof(options, seconds),
     .value_name = "SECONDS",
     .min = SP_MILLISECOND,
     .max = 600 * SP_SECOND,
     .help = "how much to bake; by default, to the effect's end"},
    {0},
};

static bool check_options(const options *chosen, sp_error *error) {
    if (!chosen->output || !sp_path_ends_in(chosen->output, ".png"))
        return sp_fail(error, "give -o and a name that ends in .png.");
    if (chosen->frames * chosen->size > SP_MAX_MAP_SIDE)
        return sp_fail(error, "%d frames of %d pixels are wider than the limit of %d.",
                       chosen->frames, chosen->size, SP_MAX_MAP_SIDE);
    if (4 * chosen->frames * chosen->size * chosen->size >= SP_MAX_EFFECT_SET_BYTES)
        sp_cli_warn("note: at 4 bytes a pixel, this sheet is past the 1 MiB that effects may use.");
    return true;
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
static float bake(sp_preview *preview, const options *chosen, const sp_image sheets[2], double at,
                  double step) {
    extent box = {preview->centre, 0.5F};
    sp_preview_seek(preview, at + step / 2);
    for (int frame = 0; frame < chosen->frames; frame++) {
        sp_fx_visit(preview->fx, false, widen, &box);
        sp_fx_visit(preview->fx, true, widen, &box);
        sp_fx_advance(preview->fx, step);
    }
    float cells = ceilf(2 * box.reach * (float)chosen->size / (float)(chosen->size - 2));
    size_t bytes = (size_t)4 * sheets->width * sheets->height;
    memset(sheets[1].pixels, 255, bytes);
    sp_preview_seek(preview, at + step / 2);
    for (int frame = 0; frame < chosen->frames; frame++) {
        for (int i = 0; i < 2; i++)
            sp_preview_draw(preview, (sp_canvas){sheets[i].pixels + 4 * frame * chosen->size,
                                                 chosen->size, chosen->size, sheets->width,
                                                 .zoom = (float)chosen->size / cells});
        sp_fx_advance(preview->fx, step);
    }
    for (size_t i = 0; i < bytes; i += 4)
        take_alpha(sheets[0].pixels + i, sheets[1].pixels + i);
    return cells;
}

static bool save(sp_preview *preview, const options *chosen, sp_error *error) {
    double at = sp_preview_time(preview, 0);
    double seconds = preview->ends ? fmax(preview->length - at, 0) : preview->length;
    if (chosen->seconds) seconds = (double)chosen->seconds / SP_SECOND;
    sp_image sheets[2] = {0};
    bool done = sp_image_create(&sheets[0], chosen->frames * chosen->size, chosen->size, error) &&
                sp_image_create(&sheets[1], sheets[0].width, chosen->size, error);
    double cells = done ? bake(preview, chosen, sheets, at, seconds / chosen->frames) : 0;
    done = done && sp_image_save_png(&sheets[0], chosen->output, error);
    sp_image_destroy(&sheets[0]);
    sp_image_destroy(&sheets[1]);
    if (!done) return false;
    sp_preview_seek(preview, at);
    if (preview->json)
        sp_cli_print_json(json_pack("{si sf si si sf sf}", "particles", sp_fx_count(preview->fx),
                                    "at", at, "frames", chosen->frames, "size", chosen->size,
                                    "cells", cells, "seconds", seconds));
    else
        printf("Baked %d frames. As a \"sprite\" it matches the effect at a size of %.0f and a "
               "lifetime of %.3g.\n",
               chosen->frames, cells, seconds);
    return true;
}

int sp_effect_bake_main(char **arguments) {
    sp_preview preview = {0};
    options chosen = {0};
    int status = SP_EXIT_DONE;
    if (!sp_preview_parse(&preview, "effect bake FILE -o OUT [OPTIONS]",
                          "Draws an effect as a strip of square frames on a transparent ground.",
                          (sp_option_group){"The sheet", OPTIONS, &chosen}, arguments, &status))
        return status;
    sp_error error;
    if (!check_options(&chosen, &error) || !sp_preview_open(&preview, 320, 240, &error) ||
        !sp_preview_check_output(&preview, chosen.output, &error))
        status = sp_cli_fail(SP_EXIT_BAD_INPUT, &error);
    else if (!save(&preview, &chosen, &error))
        status = sp_cli_fail(SP_EXIT_FAILED, &error);
    sp_preview_close(&preview);
    return status;
}
