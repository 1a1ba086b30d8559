#include "client/load/progress.h"

#include "common/text/text.h"

#include <unistd.h>

void sp_progress_show(sp_progress *progress, const char *stage, int64_t second,
                      const sp_sample *sample, int failed) {
    FILE *out = progress->out;
    if (!out) return;
    bool terminal = isatty(fileno(out));
    if (!terminal && second < progress->next_line) return;
    progress->next_line = second + 1 + second / 20; /* a long run must not flood a log */

    const int64_t *values = sample->values;
    bool steered = values[SP_COLUMN_LATENCY_P99];
    char play[64] = "no play";
    if (values[SP_COLUMN_PLAY])
        snprintf(play, sizeof play, "%.0f ticks/s",
                 1e6 * (double)values[SP_COLUMN_TICKS] / (double)values[SP_COLUMN_PLAY]);
    int64_t wait = values[steered ? SP_COLUMN_LATENCY_P99 : SP_COLUMN_GAP_P99];
    if (wait)
        sp_text_append(play, sizeof play, ", %s p99 %.0f ms", steered ? "input" : "gap",
                       (double)wait / 1000);
    /* A line that wrapped could not be redrawn, so wrapping is off while it is written. */
    fprintf(out, "%s%-14s %s in, %s failed, %s, %.1f MB/s%s", terminal ? "\r\033[?7l" : "", stage,
            sp_grouped(values[SP_COLUMN_CLIENTS]).text, sp_grouped(failed).text, play,
            (double)values[SP_COLUMN_BYTES] / 1e6, terminal ? "\033[K\033[?7h" : "\n");
    fflush(out);
    progress->drawn = terminal;
}

void sp_progress_clear(sp_progress *progress) {
    if (progress->drawn) fputs("\r\033[K", progress->out);
    progress->drawn = false;
}
