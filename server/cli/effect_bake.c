#include "server/cli/effect_options.h"

#include "common/os/path.h"
#include "server/film/effect_render.h"

typedef sp_sheet_config options;

static const sp_option OPTIONS[] = {
    SP_OPTION(TEXT, "o", "FILE", options, output, "the PNG to write"),
    SP_OPTION(NUMBER, "frames", "N", options, frames, "how many, side by side",
              .default_value = "16", .min = 1, .max = SP_MAX_SPRITE_FRAMES),
    SP_OPTION(NUMBER, "size", "PIXELS", options, size, "a frame's side", .default_value = "64",
              .min = 4, .max = SP_MAX_SPRITE_SIDE),
    SP_OPTION(SECONDS, "seconds", "SECONDS", options, seconds,
              "how much to bake; by default, to the effect's end", .min = SP_MILLISECOND,
              .max = 600 * SP_SECOND),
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

static bool save(sp_preview *preview, const options *chosen, bool json, sp_error *error) {
    double at = sp_preview_time(preview, 0);
    double seconds = sp_preview_duration(preview, at, chosen->seconds);
    double cells;
    if (!sp_preview_save_sheet(preview, chosen, at, &cells, error)) return false;
    sp_preview_seek(preview, at);
    if (json)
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
    sp_preview preview;
    options chosen = {0};
    bool json =
        sp_effect_command(arguments, &preview, (sp_option_group){"The sheet", OPTIONS, &chosen},
                          "effect bake FILE -o OUT [OPTIONS]",
                          "Draws an effect as a strip of square frames on a transparent ground.");
    sp_error error;
    bool opened = check_options(&chosen, &error) &&
                  sp_preview_open(&preview, 320, 240, chosen.output, &error);
    bool done = opened && save(&preview, &chosen, json, &error);
    sp_preview_close(&preview);
    return sp_cli_status(opened, done, &error);
}
