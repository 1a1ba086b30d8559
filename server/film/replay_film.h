/* Draws a clip of a replay to a file: a PNG of its first moment, or a video of all of it. Each
 * shows the scene, with the names, the score and a progress bar. */
#pragma once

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

typedef struct {
    int width, height; /* even, as video wants */
    int frames;
    uint32_t last_tick;
} sp_film_totals;

sp_clip_result sp_replay_film(const sp_replay_film_config *config, sp_film_totals *totals,
                              sp_error *error);
