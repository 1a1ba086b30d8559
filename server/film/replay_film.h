/* Draws a clip of a replay to a file: a PNG of its first moment, or a video of all of it. */
#pragma once

#include "server/film/replay_renderer.h"
#include "server/film/replay_stream.h"

enum { SP_MAX_FILM_SIDE = 3840 };

typedef struct {
    sp_replay_clip clip;
    const char *output;
    int width;      /* 0 chooses one that suits the kind of file */
    int speed;      /* of a video, in thousandths */
    bool shows_end; /* a PNG is of the replay's end instead, with the result */
    void (*on_progress)(const sp_replay *replay, uint32_t tick); /* for each second of a video */
} sp_replay_film_config;

/* It must stay where it is once it is open. */
typedef struct {
    sp_replay_film_config config;
    sp_replay_renderer renderer;
    sp_replay_stream stream;
    int frames; /* written */
} sp_replay_film;

/* `film` must be zeroed. It writes nothing yet. Destroy it either way. */
bool sp_replay_film_open(sp_replay_film *film, const sp_replay_film_config *config,
                         sp_error *error);
bool sp_replay_film_write(sp_replay_film *film, sp_error *error);
void sp_replay_film_destroy(sp_replay_film *film);
