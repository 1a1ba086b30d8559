#include "server/film/replay_film.h"

#include "common/os/path.h"
#include "server/film/video_writer.h"

enum { RESULT_SECONDS = 2 };

/* Whether the clip ends in a result that somebody would want to see. */
static bool ends_in_result(const sp_replay_film *film) {
    const sp_replay *replay = film->renderer.replay;
    return film->config.clip.last == replay->ticks && replay->result.winners;
}

/* The tick that frame number `frame` shows. */
static uint32_t tick_of(const sp_replay_film *film, int frame, int rate, int speed) {
    int64_t tick = film->config.clip.first + (int64_t)frame *
                                                 film->renderer.replay->setup.rules.tick_rate *
                                                 speed / 1000 / rate;
    return tick < film->config.clip.last ? (uint32_t)tick : film->config.clip.last;
}

/* The clip starts a second early, so that the effects are under way. */
static bool write_picture(sp_replay_film *film, sp_error *error) {
    for (int frame = 0; frame == 0 || film->renderer.tick < film->config.clip.last; frame++) {
        if (!sp_replay_stream_advance(
                &film->stream, tick_of(film, frame, SP_FRAMES_PER_SECOND, 1000), false, error))
            return false;
        sp_scene_advance(film->renderer.scene, 1.0F / SP_FRAMES_PER_SECOND);
    }
    sp_image picture =
        sp_replay_renderer_draw(&film->renderer, film->config.shows_end && ends_in_result(film));
    film->frames = 1;
    return sp_image_save_png(&picture, film->config.output, error);
}

static bool add_frame(sp_replay_film *film, sp_video_writer *video, int rate, bool with_result) {
    sp_scene_advance(film->renderer.scene, 1.0F / (float)rate);
    sp_image picture = sp_replay_renderer_draw(&film->renderer, with_result);
    if (film->frames++ % rate == 0)
        film->config.on_progress(film->renderer.replay, film->renderer.tick);
    return sp_video_writer_add(video, &picture);
}

static bool write_video(sp_replay_film *film, sp_error *error) {
    int rate = sp_video_writer_rate(film->config.output);
    int tick_rate = film->renderer.replay->setup.rules.tick_rate;
    sp_video_writer *video = sp_video_writer_start(film->config.output, film->renderer.width,
                                                   film->renderer.height, rate, error);
    if (!video) return false;
    bool going = true;
    while (going && (!film->frames || film->renderer.tick < film->config.clip.last)) {
        uint32_t tick = tick_of(film, film->frames, rate, film->config.speed);
        if ((!film->frames || tick != film->renderer.tick) &&
            !sp_replay_stream_advance(&film->stream, tick, false, error)) {
            sp_video_writer_abandon(video);
            return false;
        }
        sp_scene_set_tick_rate(film->renderer.scene, tick_rate * film->config.speed / 1000);
        going = add_frame(film, video, rate, false);
    }
    for (int i = 0; going && ends_in_result(film) && i < RESULT_SECONDS * rate; i++)
        going = add_frame(film, video, rate, true);
    return sp_video_writer_finish(video, error);
}

bool sp_replay_film_open(sp_replay_film *film, const sp_replay_film_config *config,
                         sp_error *error) {
    film->config = *config;
    sp_replay_clip *clip = &film->config.clip;
    if (!sp_video_writer_suits(config->output)) {
        clip->last = config->shows_end ? clip->replay->ticks : clip->first;
        clip->first = (uint32_t)sp_max((int)clip->last - clip->replay->setup.rules.tick_rate, 0);
    }
    int default_width = sp_path_ends_in(config->output, ".gif") ? 640 : 1280;
    sp_replay_stream_config stream = {*clip, 1, sp_replay_renderer_take, &film->renderer};
    return sp_replay_renderer_create(
               &film->renderer, clip->replay, config->width ? config->width : default_width,
               config->width ? SP_MAX_FILM_SIDE : default_width * 3 / 4, error) &&
           sp_replay_stream_start(&film->stream, &stream, error);
}

bool sp_replay_film_write(sp_replay_film *film, sp_error *error) {
    return (sp_video_writer_suits(film->config.output) ? write_video : write_picture)(film, error);
}

void sp_replay_film_destroy(sp_replay_film *film) {
    sp_replay_stream_destroy(&film->stream);
    sp_replay_renderer_destroy(&film->renderer);
}
