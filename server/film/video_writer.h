/* Makes a video by piping pictures to ffmpeg, which is looked for on the PATH and run with no
 * shell. The video appears under its name only once it is whole. */
#pragma once

#include "common/image/image.h"

typedef struct sp_film sp_film;

/* Whether the name ends in .mp4 or .gif, in either case. */
bool sp_film_suits(const char *path);

/* The frames a second that suit such a file: 30, or 25 for GIF, which counts in hundredths. */
int sp_film_rate(const char *path);

/* Every picture must be of this size. An MP4 is padded to even sizes. */
sp_film *sp_film_start(const char *path, int width, int height, int rate, sp_error *error);

/* After false, add no more: `sp_film_finish` will tell why. */
bool sp_film_add(sp_film *film, const sp_image *picture);

/* Each frees the film. */
bool sp_film_finish(sp_film *film, sp_error *error);
void sp_film_abandon(sp_film *film);
