#include "common/os/path.h"
#include "server/cli/replay_options.h"
#include "server/film/replay_film.h"
#include "server/film/video_writer.h"

#include <unistd.h>

typedef struct {
    sp_replay_film_config film;
    sp_clip_options part;
    bool json;
} options;

static const sp_option OPTIONS[] = {
    SP_OPTION(TEXT, "o", "FILE", options, film.output,
              "ends in .png, .mp4 or .gif; the last two need ffmpeg"),
    SP_OPTION(FACTOR, "speed", "FACTOR", options, film.speed, "of a video", .default_value = "1",
              .min = 250, .max = 64000),
    SP_OPTION(NUMBER, "width", "PIXELS", options, film.width,
              "of the picture; up to 1,280 unless given, or 640 for a GIF", .min = 160,
              .max = SP_MAX_FILM_SIDE),
    SP_JSON_OPTION(options),
    {0},
};

static void show_progress(const sp_replay *replay, uint32_t tick) {
    if (isatty(STDERR_FILENO)) fprintf(stderr, "%s\r", sp_replay_clock(replay, tick).text);
}

static bool open_film(sp_replay_film *film, sp_replay *replay, options *chosen, sp_error *error) {
    sp_replay_film_config *config = &chosen->film;
    if (!config->output ||
        (!sp_video_writer_suits(config->output) && !sp_path_ends_in(config->output, ".png")))
        return sp_fail(error, "name the file to write with -o, ending in .png, .mp4 or .gif.");
    config->shows_end = chosen->part.at < 0;
    config->on_progress = show_progress;
    return sp_clip_of(replay, &chosen->part, &config->clip, error) &&
           sp_replay_film_open(film, config, error);
}

int sp_replay_render_main(char **arguments) {
    options chosen = {.part.at = -1};
    const char *file = NULL;
    const sp_option_group groups[] = {
        {"Options", OPTIONS, &chosen}, {"Replay", SP_CLIP_OPTIONS, &chosen.part}, {0}};
    sp_command_line line = {"replay render FILE -o OUT [OPTIONS]",
                            "Draws one moment of a replay, or films it, with the names, the score\n"
                            "and a progress bar. Without --at, a picture shows the end.",
                            groups, &file};
    int status;
    sp_replay *replay = sp_replay_command(&line, arguments, &status);
    if (!replay) return status;
    sp_error error;
    sp_replay_film film = {0};
    status = SP_EXIT_DONE;
    sp_inputs inputs = sp_clip_inputs(file, &chosen.part);
    if (!open_film(&film, replay, &chosen, &error) ||
        !sp_inputs_check_output(&inputs, chosen.film.output, &error))
        status = sp_cli_fail(SP_EXIT_BAD_INPUT, &error);
    else if (!sp_replay_film_write(&film, &error))
        status = sp_cli_fail(SP_EXIT_FAILED, &error);
    else if (chosen.json)
        sp_cli_print_json(json_pack("{si si si si}", "width", film.renderer.width, "height",
                                    film.renderer.height, "frames", film.frames, "last_tick",
                                    (int)film.renderer.tick));
    else
        printf("Wrote %d x %d pixels, %d frame%s, up to %s.\n", film.renderer.width,
               film.renderer.height, film.frames, film.frames == 1 ? "" : "s",
               sp_replay_clock(replay, film.renderer.tick).text);
    sp_inputs_destroy(&inputs);
    sp_replay_film_destroy(&film);
    sp_replay_release(replay);
    return status;
}
