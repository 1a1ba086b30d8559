#include "server/lobby/routes.h"

#include "server/lobby/segment_publisher.h"
#include "server/maps/thumbnail.h"

#include <stdlib.h>
#include <string.h>

void sp_page_say(sp_page *page, int status, const char *text) {
    *page = (sp_page){status, "text/plain; charset=utf-8", "no-store",
                      sp_packet_copy(text, strlen(text))};
}

static void show_thumbnail(sp_lobby *lobby, const char *file, sp_page *page) {
    const sp_catalog *catalog = lobby->config.catalog;
    char name[SP_NAME_BYTES] = "";
    const char *extension = strrchr(file, '.');
    if (extension && strcmp(extension, ".png") == 0 && extension - file < SP_NAME_BYTES)
        memcpy(name, file, (size_t)(extension - file));
    const sp_named_map *named = sp_catalog_find(catalog, name);
    if (!named) {
        sp_page_say(page, 404, "There is no such map.\n");
        return;
    }
    sp_packet **thumbnail = &lobby->thumbnails[named - catalog->maps];
    if (!*thumbnail) {
        size_t size;
        uint8_t *png = sp_map_thumbnail(&named->map, &size);
        if (png) *thumbnail = sp_packet_copy(png, size);
        free(png);
    }
    *page =
        (sp_page){*thumbnail ? 200 : 503, "image/png", "max-age=300", sp_packet_retain(*thumbnail)};
}

static void offer_recording(sp_lobby *lobby, const char *name, sp_page *page) {
    *page = (sp_page){200, "application/octet-stream", "no-cache"};
    if (!lobby->services.archive.recorder ||
        !lobby->services.archive.find(lobby->services.archive.recorder, name, page->file))
        sp_page_say(page, 404, "There is no such recording.\n");
}

/* What follows `folder` in the path, or NULL if it lies elsewhere. */
static const char *under(const char *folder, const char *path) {
    return strncmp(path, folder, strlen(folder)) == 0 ? path + strlen(folder) : NULL;
}

bool sp_lobby_page(sp_lobby *lobby, const char *path, sp_page *page, sp_time now) {
    lobby->now = now;
    bool closing = sp_lobby_is_closing(lobby);
    if (strcmp(path, "/healthz") == 0)
        sp_page_say(page, closing ? 503 : 200, closing ? "draining\n" : "ok\n");
    else if (strcmp(path, "/metrics") == 0)
        sp_page_metrics(lobby, page);
    else if (under("/maps/", path))
        show_thumbnail(lobby, under("/maps/", path), page);
    else if (under("/recordings/", path))
        offer_recording(lobby, under("/recordings/", path), page);
    else if (under("/live/", path))
        sp_segment_publisher_page(lobby, under("/live/", path), page);
    else
        return false;
    return true;
}
