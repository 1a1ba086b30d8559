/* Makes a video by piping pictures to ffmpeg, which is looked for on the PATH and run with no
 * shell. The video appears under its name only once it is whole. */
#pragma once

#include "common/image/image.h"

typedef struct sp_video_writer sp_video_writer;

/* Whether the name ends in .mp4 or .gif, in either case. */
bool sp_video_writer_suits(const char *path);

/* The frames a second that suit such a file: 30, or 25 for GIF, which counts in hundredths. */
int sp_video_writer_rate(const char *path);

/* Every picture must be of this size. An MP4 is padded to even sizes. */
sp_video_writer *sp_video_writer_start(const char *path, int width, int height, int rate,
                                       sp_error *error);

/* After false, add no more: `sp_video_writer_finish` will tell why. */
bool sp_video_writer_add(sp_video_writer *video, const sp_image *picture);

/* Each frees the writer. */
bool sp_video_writer_finish(sp_video_writer *video, sp_error *error);
void sp_video_writer_abandon(sp_video_writer *video);
