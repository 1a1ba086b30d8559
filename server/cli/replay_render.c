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

static bool check_output(const char *output, sp_error *error) {
    return (output && (sp_video_writer_suits(output) || sp_path_ends_in(output, ".png"))) ||
           sp_fail(error, "name the file to write with -o, ending in .png, .mp4 or .gif.");
}

static void report(const sp_replay *replay, const sp_film_totals *film, bool json) {
    if (json)
        sp_cli_print_json(json_pack("{si si si si}", "width", film->width, "height", film->height,
                                    "frames", film->frames, "last_tick", (int)film->last_tick));
    else
        printf("Wrote %d x %d pixels, %d frame%s, up to %s.\n", film->width, film->height,
               film->frames, film->frames == 1 ? "" : "s",
               sp_replay_clock(replay, film->last_tick).text);
}

int sp_replay_render_main(char **arguments) {
    options chosen = {.film.on_progress = show_progress, .part.at = -1};
    const char *file = NULL;
    sp_replay *replay = sp_replay_command(
        arguments,
        SP_GROUPS({"Options", OPTIONS, &chosen}, {"Replay", SP_CLIP_OPTIONS, &chosen.part}), &file,
        "replay render FILE -o OUT [OPTIONS]",
        "Draws one moment of a replay, or films it, with the names, the score\n"
        "and a progress bar. Without --at, a picture shows the end.");
    chosen.film.shows_end = chosen.part.at < 0;
    sp_error error;
    sp_film_totals totals;
    sp_clip_result result = SP_CLIP_REFUSED;
    if (check_output(chosen.film.output, &error) &&
        sp_clip_of(replay, file, &chosen.part, &chosen.film.clip, &error))
        result = sp_replay_film(&chosen.film, &totals, &error);
    if (result == SP_CLIP_DONE) report(replay, &totals, chosen.json);
    sp_inputs_destroy(&chosen.film.clip.inputs);
    sp_replay_release(replay);
    return sp_cli_status(result != SP_CLIP_REFUSED, result == SP_CLIP_DONE, &error);
}
