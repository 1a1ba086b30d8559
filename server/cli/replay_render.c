/* `spate replay render`: a replay as a picture or a video. */
#include "common/os/path.h"
#include "server/cli/replay.h"
#include "server/film/replay_renderer.h"
#include "server/film/replay_stream.h"
#include "server/film/video_writer.h"

#include <unistd.h>

enum { RESULT_SECONDS = 2, MAX_SIDE = 3840 };

typedef struct {
    const char *output;
    sp_replay_stream_options part;
    int speed; /* in thousandths */
    int width;
    bool json;
} options;

static const sp_option OPTIONS[] = {
    SP_OUTPUT_OPTION(options, "FILE", "ends in .png, .mp4 or .gif; the last two need ffmpeg"),
    {.name = "speed",
     .kind = SP_OPTION_FACTOR,
     .offset = offsetof(options, speed),
     .value_name = "FACTOR",
     .default_value = "1",
     .min = 250,
     .max = 64000,
     .help = "of a video"},
    {.name = "width",
     .kind = SP_OPTION_NUMBER,
     .offset = offsetof(options, width),
     .value_name = "PIXELS",
     .min = 160,
     .max = MAX_SIDE,
     .help = "of the picture; up to 1,280 unless given, or 640 for a GIF"},
    SP_JSON_OPTION(options),
    {0},
};

typedef struct {
    const options *chosen;
    sp_tick_range range;
    sp_replay_renderer renderer;
    sp_replay_stream stream;
    int frames;
} job;

/* Whether the range ends in a result that somebody would want to see. */
static bool ends_in_result(const job *work) {
    const sp_replay *replay = work->renderer.replay;
    return work->range.last == replay->ticks && replay->verdict.winners;
}

/* The tick that frame number `frame` shows. */
static uint32_t tick_of(const job *work, int frame, int rate, int speed) {
    int64_t tick = work->range.first + (int64_t)frame *
                                           work->renderer.replay->setup.rules.tick_rate * speed /
                                           1000 / rate;
    return tick < work->range.last ? (uint32_t)tick : work->range.last;
}

/* The range starts a second early, so that the effects are under way. */
static bool take_picture(job *work, sp_error *error) {
    for (int frame = 0; frame == 0 || work->renderer.tick < work->range.last; frame++) {
        if (!sp_replay_stream_advance(
                &work->stream, tick_of(work, frame, SP_FRAMES_PER_SECOND, 1000), false, error))
            return false;
        sp_scene_advance(work->renderer.scene, 1.0F / SP_FRAMES_PER_SECOND);
    }
    sp_image picture =
        sp_replay_renderer_draw(&work->renderer, work->chosen->part.at < 0 && ends_in_result(work));
    work->frames = 1;
    return sp_image_save_png(&picture, work->chosen->output, error);
}

static bool add_frame(job *work, sp_video_writer *video, int rate, bool with_result) {
    sp_scene_advance(work->renderer.scene, 1.0F / (float)rate);
    sp_image picture = sp_replay_renderer_draw(&work->renderer, with_result);
    if (work->frames++ % rate == 0 && isatty(STDERR_FILENO))
        fprintf(stderr, "%s\r", sp_replay_clock(work->renderer.replay, work->renderer.tick).text);
    return sp_video_writer_add(video, &picture);
}

static bool make_video(job *work, sp_error *error) {
    const options *chosen = work->chosen;
    int rate = sp_video_writer_rate(chosen->output);
    int tick_rate = work->renderer.replay->setup.rules.tick_rate;
    sp_video_writer *video = sp_video_writer_start(chosen->output, work->renderer.width,
                                                   work->renderer.height, rate, error);
    if (!video) return false;
    bool going = true;
    while (going && (!work->frames || work->renderer.tick < work->range.last)) {
        uint32_t tick = tick_of(work, work->frames, rate, chosen->speed);
        if ((!work->frames || tick != work->renderer.tick) &&
            !sp_replay_stream_advance(&work->stream, tick, false, error)) {
            sp_video_writer_abandon(video);
            return false;
        }
        sp_scene_set_tick_rate(work->renderer.scene, tick_rate * chosen->speed / 1000);
        going = add_frame(work, video, rate, false);
    }
    for (int i = 0; going && ends_in_result(work) && i < RESULT_SECONDS * rate; i++)
        going = add_frame(work, video, rate, true);
    return sp_video_writer_finish(video, error);
}

static bool plan(job *work, sp_replay *replay, sp_error *error) {
    const options *chosen = work->chosen;
    bool is_video = chosen->output && sp_video_writer_suits(chosen->output);
    if (!is_video && (!chosen->output || !sp_path_ends_in(chosen->output, ".png")))
        return sp_fail(error, "name the file to write with -o, ending in .png, .mp4 or .gif.");
    sp_tick_range *range = &work->range;
    if (!sp_replay_range(replay, chosen->part.at < 0 ? 0 : chosen->part.at, chosen->part.length,
                         range, error))
        return false;
    if (!is_video) {
        range->last = chosen->part.at < 0 ? replay->ticks : range->first;
        range->first = (uint32_t)sp_max((int)range->last - replay->setup.rules.tick_rate, 0);
    }
    int preset = sp_path_ends_in(chosen->output, ".gif") ? 640 : 1280;
    sp_replay_stream_config config = {
        replay,         chosen->part.max_leaves, 1, chosen->part.effects, sp_replay_renderer_take,
        &work->renderer};
    return sp_replay_renderer_create(&work->renderer, replay,
                                     chosen->width ? chosen->width : preset,
                                     chosen->width ? MAX_SIDE : preset * 3 / 4, error) &&
           sp_replay_stream_start(&work->stream, &config, range->first, error);
}

int sp_replay_render_main(char **arguments) {
    options chosen = {.part.at = -1};
    const char *file = NULL;
    const sp_option_group groups[] = {
        {"Options", OPTIONS, &chosen}, {"Replay", SP_REPLAY_STREAM_OPTIONS, &chosen.part}, {0}};
    sp_command_line line = {"replay render FILE -o OUT [OPTIONS]",
                            "Draws one moment of a replay, or films it, with the names, the score\n"
                            "and a progress bar. Without --at, a picture shows the end.",
                            groups, &file};
    int status;
    sp_replay *replay = sp_replay_command(&line, arguments, &status);
    if (!replay) return status;
    sp_error error;
    job work = {.chosen = &chosen};
    status = SP_EXIT_DONE;
    sp_inputs inputs = sp_replay_stream_inputs(file, &chosen.part);
    if (!plan(&work, replay, &error) || !sp_inputs_check_output(&inputs, chosen.output, &error))
        status = sp_cli_fail(SP_EXIT_BAD_INPUT, &error);
    else if (!(sp_video_writer_suits(chosen.output) ? make_video : take_picture)(&work, &error))
        status = sp_cli_fail(SP_EXIT_FAILED, &error);
    else if (chosen.json)
        sp_cli_print_json(json_pack("{si si si si}", "width", work.renderer.width, "height",
                                    work.renderer.height, "frames", work.frames, "last_tick",
                                    (int)work.renderer.tick));
    else
        printf("Wrote %d x %d pixels, %d frame%s, up to %s.\n", work.renderer.width,
               work.renderer.height, work.frames, work.frames == 1 ? "" : "s",
               sp_replay_clock(replay, work.renderer.tick).text);
    sp_inputs_destroy(&inputs);
    sp_replay_stream_destroy(&work.stream);
    sp_replay_renderer_destroy(&work.renderer);
    sp_replay_release(replay);
    return status;
}
