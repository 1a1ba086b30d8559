#include "client/window/message_log.h"

#include "client/render/palette.h"
#include "common/text/text.h"

#include <stdio.h>
#include <string.h>
#include <uv.h>

sp_log_line *sp_message_log_add(sp_message_log *log, uint32_t rgb, const char *format, ...) {
    if (log->count == SP_LOG_LINES)
        memmove(log->lines, log->lines + 1, (size_t)--log->count * sizeof log->lines[0]);
    sp_log_line *line = &log->lines[log->count++];
    *line = (sp_log_line){(sp_time)uv_hrtime(), rgb};
    SP_FORMAT_ARGUMENTS(line->text, sizeof line->text, format);
    sp_text_clean(line->text, false);
    puts(line->text);
    fflush(stdout);
    return line;
}

void sp_message_log_notice(sp_message_log *log, const char *text) {
    if (!log->count || strcmp(log->lines[log->count - 1].text, text) != 0)
        sp_message_log_add(log, SP_WARNING_RGB, "%s", text);
    log->notice = log->lines[log->count - 1];
    log->notice.time = (sp_time)uv_hrtime();
}
