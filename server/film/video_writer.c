#include "server/film/video_writer.h"

#include "common/os/path.h"
#include "common/text/text.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct sp_video_writer {
    int width, height;
    pid_t ffmpeg;
    int input; /* a socket, where a write can ask for an error in place of SIGPIPE */
    FILE *ffmpeg_log;
    bool broken;
    char path[PATH_MAX], temporary[PATH_MAX + 32];
};

bool sp_video_writer_suits(const char *path) {
    return sp_path_ends_in(path, ".mp4") || sp_path_ends_in(path, ".gif");
}

int sp_video_writer_rate(const char *path) {
    return sp_path_ends_in(path, ".gif") ? 25 : 30;
}

/* One palette lets a GIF keep only what changes. It comes from the first four seconds, because
 * ffmpeg holds every frame until it has the palette. */
#define GIF_OUTPUT                                                                               \
    "-vf", "split[a][b];[a]trim=end_frame=100,palettegen[p];[b][p]paletteuse=dither=none", "-f", \
        "gif"

/* Left alone, ffmpeg converts with BT.601 and tags nothing, and players then guess. The pixels are
 * sRGB, which has the primaries of BT.709 and a transfer curve of its own. */
#define MP4_FILTERS                                                                            \
    ("pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p," \
     "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1")
#define MP4_OUTPUT                                                                           \
    "-vf", MP4_FILTERS, "-c:v", "libx264", "-preset", "veryfast", "-crf", "20", "-movflags", \
        "+faststart", "-f", "mp4"

/* Returns 0 or an error number. */
static int spawn(sp_video_writer *video, int rate, int input) {
    char size[32];
    char frames[16];
    char output[sizeof video->temporary + 8];
    snprintf(size, sizeof size, "%dx%d", video->width, video->height);
    snprintf(frames, sizeof frames, "%d", rate);
    /* With "file:" before it, no name is taken for an option or an address. */
    snprintf(output, sizeof output, "file:%s", video->temporary);
#define INPUT                                                                                      \
    "ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgba", "-s", size, "-r", frames, \
        "-i", "pipe:0"
    char *gif[] = {INPUT, GIF_OUTPUT, output, NULL};
    char *mp4[] = {INPUT, MP4_OUTPUT, output, NULL};

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(video->ffmpeg_log), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(video->ffmpeg_log), STDERR_FILENO);
    int fault = posix_spawnp(&video->ffmpeg, "ffmpeg", &actions, NULL,
                             sp_path_ends_in(video->path, ".gif") ? gif : mp4, environ);
    posix_spawn_file_actions_destroy(&actions);
    return fault;
}

static bool start(sp_video_writer *video, int rate, sp_error *error) {
    int temporary = open(video->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (temporary < 0) {
        video->temporary[0] = '\0';
        return sp_fail(error, "%s: %s.", video->path, strerror(errno));
    }
    close(temporary);
    int ends[2];
    video->ffmpeg_log = tmpfile();
    if (!video->ffmpeg_log || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return sp_fail(error, "could not run ffmpeg: %s.", strerror(errno));
    video->input = ends[0];
    int fault = spawn(video, rate, ends[1]);
    close(ends[1]);
    if (!fault) return true;
    video->ffmpeg = 0;
    if (fault != ENOENT) return sp_fail(error, "could not run ffmpeg: %s.", strerror(fault));
    return sp_fail(error, "video needs ffmpeg, which is not on the PATH.\n"
                          "Install it (on Debian: apt install ffmpeg), or ask for a .png.");
}

sp_video_writer *sp_video_writer_start(const char *path, int width, int height, int rate,
                                       sp_error *error) {
    assert(sp_video_writer_suits(path));
    sp_video_writer *video = strlen(path) < PATH_MAX ? malloc(sizeof *video) : NULL;
    if (!video) {
        sp_error_set(error, "the video's name is too long, or memory has run out.");
        return NULL;
    }
    *video = (sp_video_writer){.width = width, .height = height, .input = -1};
    sp_text_copy(video->path, sizeof video->path, path);
    snprintf(video->temporary, sizeof video->temporary, "%s.%d.part", path, (int)getpid());
    if (start(video, rate, error)) return video;
    sp_video_writer_abandon(video);
    return NULL;
}

bool sp_video_writer_add(sp_video_writer *video, const sp_image *picture) {
    assert(picture->width == video->width && picture->height == video->height);
    size_t size = (size_t)4 * video->width * video->height;
    for (size_t sent = 0; sent < size && !video->broken;) {
        ssize_t count = send(video->input, picture->pixels + sent, size - sent, MSG_NOSIGNAL);
        if (count > 0) sent += (size_t)count;
        video->broken = count < 0 && errno != EINTR;
    }
    return !video->broken;
}

/* Ends ffmpeg's input, and returns whether it then ended well. */
static bool await_ffmpeg(sp_video_writer *video) {
    if (video->input >= 0) close(video->input);
    int status = -1;
    while (video->ffmpeg && waitpid(video->ffmpeg, &status, 0) < 0 && errno == EINTR) {
    }
    video->input = -1;
    video->ffmpeg = 0;
    return status == 0;
}

bool sp_video_writer_finish(sp_video_writer *video, sp_error *error) {
    bool done = await_ffmpeg(video) && !video->broken;
    if (!done) {
        char words[300] = {0};
        rewind(video->ffmpeg_log);
        size_t count = fread(words, 1, sizeof words - 1, video->ffmpeg_log);
        sp_text_trim(words);
        sp_text_clean(words, true);
        sp_error_set(error, "ffmpeg could not write %s%s%s", video->path, count ? ":\n" : ".",
                     words);
    } else if (rename(video->temporary, video->path) != 0) {
        done = sp_fail(error, "%s: %s.", video->path, strerror(errno));
    }
    sp_video_writer_abandon(video);
    return done;
}

void sp_video_writer_abandon(sp_video_writer *video) {
    if (video->ffmpeg) kill(video->ffmpeg, SIGKILL);
    await_ffmpeg(video);
    if (video->temporary[0]) unlink(video->temporary);
    if (video->ffmpeg_log) fclose(video->ffmpeg_log);
    free(video);
}
