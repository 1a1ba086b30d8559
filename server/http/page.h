/* An answer over HTTP. */
#pragma once

#include "common/wire/packet.h"
#include "server/replay/recorder_ops.h"

#include <string.h>

typedef struct {
    int status;
    const char *type, *cache_control;
    sp_packet *body;          /* the caller releases it; NULL if `file` is the body */
    char file[SP_PATH_BYTES]; /* a path, or empty */
} sp_page;

/* Plain text that no cache keeps. */
static inline void sp_page_set_text(sp_page *page, int status, const char *text) {
    *page = (sp_page){status, "text/plain; charset=utf-8", "no-store",
                      sp_packet_copy(text, strlen(text))};
}
