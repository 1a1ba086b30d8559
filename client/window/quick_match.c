#include "client/window/quick_match.h"

#include "client/render/palette.h"

sp_navigation sp_quick_match_update(sp_client *client) {
    sp_local_player *player = client->players.each;
    if (client->events & SP_CLIENT_JOINED && client->searches) {
        if (!client->room.match) SP_SEND(player, start, 0);
        SP_SEND(player, find_match, true);
    }
    if (!(client->events & SP_CLIENT_SEARCH_CHANGED)) return SP_STAY;
    switch (client->search.state) {
    case spate_SEARCH_FOUND: return SP_GO_FOUND_MATCH;
    case spate_SEARCH_CALLED_OFF: return SP_GO_QUICK_MATCH;
    case spate_SEARCH_WAITING:
        sp_message_log_add(&client->log, SP_FAINT_RGB, "Looking for people to play…");
        break;
    default: client->searches = false; sp_message_log_notice(&client->log, client->search.text);
    }
    return SP_STAY;
}
