/* The JSON under /api/, for other programs. It belongs to the lobby's thread. */
#pragma once

#include "server/http/page.h"
#include "server/lobby/lobby.h"

#include <jansson.h>

typedef struct {
    const char *path;  /* after "/api/", and unescaped */
    const char *query; /* after the "?", as it was sent */
    /* Takes over the page. It is called at once, or when the store answers; but not after
     * `sp_store_forget` has been called for the asker. */
    void (*on_page)(void *asker, sp_page *page);
    void *asker;
} sp_api_request;

void sp_api_answer(const sp_lobby *lobby, const sp_api_request *request);

/* {"error": text} */
void sp_api_set_error(sp_page *page, int status, const char *text);

json_t *sp_api_room(const spate_RoomInfo *info);
