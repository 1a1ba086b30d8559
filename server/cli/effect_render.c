#include "server/cli/effect.h"

#include "common/os/path.h"
#include "common/text/text.h"
#include "server/film/video_writer.h"

#include <string.h>

typedef struct {
    const char *output, *size;
    int zoom; /* in thousandths */
    sp_time seconds;
    bool light;
    int width, height; /* read from `size` */
} options;

static const sp_option OPTIONS[] = {
    SP_OUTPUT_OPTION(options, "FILE", "ends in .png, .mp4 or .gif; the last two need ffmpeg"),
    {.name = "size",
     .kind = SP_OPTION_TEXT,
     .offset = offsetof(options, size),
     .value_name = "WxH",
     .default_value = "640x480",
     .help = "in pixels"},
    {.name = "zoom",
     .kind = SP_OPTION_FACTOR,
     .offset = offsetof(options, zoom),
     .value_name = "FACTOR",
     .default_value = "2",
     .min = 100,
     .max = 64000,
     .help = "pixels to a cell"},
    {.name = "seconds",
     .kind = SP_OPTION_SECONDS,
     .offset = offsetof(options, seconds),
     .value_name = "SECONDS",
     .min = SP_SECOND / 25,
     .max = 600 * SP_SECOND,
     .help = "an animation's length; by default, to the effect's end"},
    {.name = "light",
     .kind = SP_OPTION_FLAG,
     .offset = offsetof(options, light),
     .help = "draw on a light floor, to see dark and multiplied layers"},
    {0},
};

static bool check_options(options *chosen, sp_error *error) {
    if (!chosen->output ||
        (!sp_path_ends_in(chosen->output, ".png") && !sp_video_writer_suits(chosen->output)))
        return sp_fail(error, "give -o and a name that ends in .png, .mp4 or .gif.");
    int64_t side = 0;
    if (!sp_cli_read_size(chosen->size, &chosen->width, &chosen->height) &&
        sp_text_number(chosen->size, 0, &side, NULL) == SP_NUMBER_READ && side > 0 &&
        side <= SP_MAX_MAP_SIDE)
        chosen->width = chosen->height = (int)side;
    return (sp_min(chosen->width, chosen->height) >= 8 &&
            sp_max(chosen->width, chosen->height) <= SP_MAX_MAP_SIDE) ||
           sp_fail(error, "--size takes two numbers from 8 to %d, as in 640x480.", SP_MAX_MAP_SIDE);
}

static void draw(sp_preview *preview, const options *chosen, const sp_image *image) {
    static const uint8_t GROUNDS[2][2][4] = {{{12, 14, 22, 255}, {66, 72, 92, 255}},
                                             {{200, 200, 200, 255}, {130, 130, 130, 255}}};
    float zoom = (float)chosen->zoom / 1000;
    uint8_t *pixel = image->pixels;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++, pixel += 4) {
            bool wall = sp_fx_walls_cover(
                &preview->walls, preview->centre.x + (x + 0.5F - (float)image->width / 2) / zoom,
                preview->centre.y + (y + 0.5F - (float)image->height / 2) / zoom);
            memcpy(pixel, GROUNDS[chosen->light][wall], 4);
        }
    }
    sp_preview_draw(preview, (sp_canvas){image->pixels, image->width, image->height, image->width,
                                         .zoom = zoom});
}

static bool write_video(sp_preview *preview, const options *chosen, const sp_image *image,
                        double at, sp_error *error) {
    double seconds = preview->ends ? preview->length - at : preview->length;
    if (chosen->seconds) seconds = (double)chosen->seconds / SP_SECOND;
    int rate = sp_video_writer_rate(chosen->output);
    sp_video_writer *video =
        sp_video_writer_start(chosen->output, image->width, image->height, rate, error);
    if (!video) return false;
    for (int frame = 0; frame < sp_max((int)(seconds * rate + 0.5), 1); frame++) {
        draw(preview, chosen, image);
        if (!sp_video_writer_add(video, image)) break;
        sp_fx_advance(preview->fx, 1.0 / rate);
    }
    return sp_video_writer_finish(video, error);
}

static bool render(sp_preview *preview, const options *chosen, sp_error *error) {
    bool moving = sp_video_writer_suits(chosen->output);
    double at = sp_preview_time(preview, moving ? 0 : preview->length / 2);
    sp_preview_seek(preview, at);
    int particles = sp_fx_count(preview->fx);
    sp_image image;
    if (!sp_image_create(&image, chosen->width, chosen->height, error)) return false;
    if (!moving) draw(preview, chosen, &image);
    bool done = moving ? write_video(preview, chosen, &image, at, error)
                       : sp_image_save_png(&image, chosen->output, error);
    sp_image_destroy(&image);
    if (done && preview->json)
        sp_cli_print_json(json_pack("{si sf si si}", "particles", particles, "at", at, "width",
                                    chosen->width, "height", chosen->height));
    else if (done && moving)
        printf("Drew the effect from %.4g s on.\n", at);
    else if (done)
        printf("Drew %s particles at %.4g s.\n", sp_grouped(particles).text, at);
    return done;
}

int sp_effect_render_main(char **arguments) {
    sp_preview preview = {0};
    options chosen = {0};
    int status = SP_EXIT_DONE;
    if (!sp_preview_parse(&preview, "effect render FILE -o OUT [OPTIONS]",
                          "Draws an effect, with every label at the picture's centre.",
                          (sp_option_group){"The picture", OPTIONS, &chosen}, arguments, &status))
        return status;
    sp_error error;
    float cells = 1000 / (float)chosen.zoom;
    if (!check_options(&chosen, &error) ||
        !sp_preview_open(&preview, (float)chosen.width * cells, (float)chosen.height * cells,
                         &error) ||
        !sp_preview_check_output(&preview, chosen.output, &error))
        status = sp_cli_fail(SP_EXIT_BAD_INPUT, &error);
    else if (!render(&preview, &chosen, &error))
        status = sp_cli_fail(SP_EXIT_FAILED, &error);
    sp_preview_close(&preview);
    return status;
}
