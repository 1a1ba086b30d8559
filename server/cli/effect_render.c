#include "server/cli/effect_options.h"

#include "common/os/path.h"
#include "common/text/text.h"
#include "server/film/effect_render.h"
#include "server/film/video_writer.h"

typedef struct {
    sp_effect_picture_config picture;
    const char *size;
} options;

static const sp_option OPTIONS[] = {
    SP_OPTION(TEXT, "o", "FILE", options, picture.output,
              "ends in .png, .mp4 or .gif; the last two need ffmpeg"),
    SP_OPTION(TEXT, "size", "WxH", options, size, "in pixels", .default_value = "640x480"),
    SP_OPTION(FACTOR, "zoom", "FACTOR", options, picture.zoom, "pixels to a cell",
              .default_value = "2", .min = 100, .max = 64000),
    SP_OPTION(SECONDS, "seconds", "SECONDS", options, picture.seconds,
              "an animation's length; by default, to the effect's end", .min = SP_SECOND / 25,
              .max = 600 * SP_SECOND),
    SP_FLAG("light", options, picture.light,
            "draw on a light floor, to see dark and multiplied layers"),
    {0},
};

static bool check_options(sp_effect_picture_config *chosen, const char *size, sp_error *error) {
    if (!chosen->output ||
        (!sp_path_ends_in(chosen->output, ".png") && !sp_video_writer_suits(chosen->output)))
        return sp_fail(error, "give -o and a name that ends in .png, .mp4 or .gif.");
    int64_t side = 0;
    if (!sp_cli_read_size(size, &chosen->width, &chosen->height) &&
        sp_text_number(size, 0, &side, NULL) == SP_NUMBER_READ && side > 0 &&
        side <= SP_MAX_MAP_SIDE)
        chosen->width = chosen->height = (int)side;
    return (sp_min(chosen->width, chosen->height) >= 8 &&
            sp_max(chosen->width, chosen->height) <= SP_MAX_MAP_SIDE) ||
           sp_fail(error, "--size takes two numbers from 8 to %d, as in 640x480.", SP_MAX_MAP_SIDE);
}

static bool render(sp_preview *preview, const sp_effect_picture_config *chosen, bool json,
                   sp_error *error) {
    bool moving = sp_video_writer_suits(chosen->output);
    double at = sp_preview_time(preview, moving ? 0 : preview->length / 2);
    sp_preview_seek(preview, at);
    int particles = sp_fx_count(preview->fx);
    bool done = sp_preview_save_picture(preview, chosen, at, error);
    if (done && json)
        sp_cli_print_json(json_pack("{si sf si si}", "particles", particles, "at", at, "width",
                                    chosen->width, "height", chosen->height));
    else if (done && moving)
        printf("Drew the effect from %.4g s on.\n", at);
    else if (done)
        printf("Drew %s particles at %.4g s.\n", sp_grouped(particles).text, at);
    return done;
}

int sp_effect_render_main(char **arguments) {
    sp_preview preview;
    options chosen = {0};
    sp_effect_picture_config *picture = &chosen.picture;
    bool json =
        sp_effect_command(arguments, &preview, (sp_option_group){"The picture", OPTIONS, &chosen},
                          "effect render FILE -o OUT [OPTIONS]",
                          "Draws an effect, with every label at the picture's centre.");
    sp_error error;
    float cells = 1000 / (float)picture->zoom;
    bool opened = check_options(picture, chosen.size, &error) &&
                  sp_preview_open(&preview, (float)picture->width * cells,
                                  (float)picture->height * cells, picture->output, &error);
    bool done = opened && render(&preview, picture, json, &error);
    sp_preview_close(&preview);
    return sp_cli_status(opened, done, &error);
}
