#include "client/window/app.h"
#include "common/text/text.h"

#include <stdio.h>

#define LISTING_GAP (2 * SP_SECOND)

static spate_Detail detail_of(int choice) {
    return (spate_Detail)((1 << choice) / 2);
}

static void connect_player(sp_app *app, int index, const spate_Join *join) {
    sp_local_player *player = &app->players[index];
    player->loop = &app->loop;
    player->endpoint = app->players[0].endpoint;
    player->config =
        (sp_link_config){.name = index ? app->options.names[index] : app->name,
                         .operator_token = index ? NULL : app->operator_token,
                         .on_message = index ? sp_messages_for_others : sp_messages_for_first,
                         .context = app,
                         .skips_pictures = index > 0};
    sp_local_player_connect(player, join);
}

/* Returns false, and says why at the door, unless the address is one. */
static bool start_afresh(sp_app *app) {
    for (int i = 0; i < SP_MAX_PLAYERS; i++)
        sp_local_player_leave(&app->players[i]);
    app->room = (spate_Room){0};
    app->frame.teams_count = app->timeline.teams_count = 0;
    sp_paged_list_clear(&app->rooms);
    app->chosen_writer.member = 0;
    app->search[0] = app->notice.text[0] = '\0';
    app->has_result = app->menu_open = app->reconnecting = app->failed = false;
    app->log_count = app->first_row = app->tab = 0;
    app->shown_field = -1;
    app->seek_wanted = -1;
    app->next_listing = 0;
    app->ui.text = NULL;
    app->trouble.text[0] = '\0';
    sp_scene_clear_match(app->scene);
    SDL_SetWindowTitle(app->display.window, "Spate");
    sp_endpoint endpoint;
    sp_text_trim(app->address);
    if (!sp_endpoint_parse(&endpoint, app->address, &app->trouble)) return false;
    sp_endpoint *known = &app->players[0].endpoint;
    /* The operator's token is for the server that was named with it, and for no other. */
    if (known->host[0] &&
        (strcmp(known->host, endpoint.host) != 0 || strcmp(known->port, endpoint.port) != 0))
        app->operator_token[0] = '\0';
    *known = endpoint;
    return true;
}

void sp_session_browse(sp_app *app) {
    if (start_afresh(app)) connect_player(app, 0, NULL);
}

void sp_session_join(sp_app *app, bool play, bool create) {
    spate_Join join = {.play = play,
                       .create = create,
                       .unlisted = create && app->options.unlisted,
                       .detail = detail_of(app->options.detail)};
    SP_TEXT_SET(join.room, app->room_name);
    SP_TEXT_SET(join.password, app->password);
    app->options.watch = !play;
    if (start_afresh(app)) connect_player(app, 0, &join);
}

/* Back to the door, where the rooms are listed again if the server is still there to ask. */
static void give_up(sp_app *app) {
    sp_local_player *first = &app->players[0];
    sp_error trouble = first->trouble;
    bool refused = first->joins && first->link.state == SP_LINK_DISCONNECTED &&
                   first->link.reason != spate_REASON_SHUTTING_DOWN;
    /* An operator needs no password, so with a token it is the token that is wrong. */
    bool wrong_secret = first->link.reason == spate_REASON_WRONG_PASSWORD;
    bool wants_password = wrong_secret && !app->operator_token[0];
    if (wrong_secret) app->operator_token[0] = '\0';
    fprintf(stderr, "spate-play: %s\n", trouble.text);
    if (start_afresh(app) && refused) connect_player(app, 0, NULL);
    if (wants_password) {
        app->password[0] = '\0';
        sp_ui_edit(&app->ui, app->password, sizeof app->password, (int)sizeof app->password);
    }
    app->trouble = trouble;
    app->failed = true;
    app->quitting |= app->options.once || app->options.seconds || app->options.file;
}

/* The others follow the first into its room, one at a time, so that they sit in order. */
static void tend_others(sp_app *app) {
    bool its_turn =
        sp_local_player_in_room(&app->players[0]) && !app->options.watch && !app->room.replay;
    for (int i = 1; i < app->options.players; i++) {
        sp_local_player *player = &app->players[i];
        if (player->state == SP_LOCAL_PLAYER_FAILED && player->trouble.text[0]) {
            sp_messages_log(app, SP_WARNING_RGB, "Player %d is left out. %s", i + 1,
                            player->trouble.text);
            player->trouble.text[0] = '\0';
        }
        if (player->state == SP_LOCAL_PLAYER_ABSENT && its_turn) {
            spate_Join join = {.play = true, .detail = spate_DETAIL_NONE};
            SP_TEXT_SET(join.room, app->room.name);
            SP_TEXT_SET(join.password, app->players[0].join.password);
            connect_player(app, i, &join);
        }
        its_turn &= player->entered || player->state == SP_LOCAL_PLAYER_FAILED;
    }
}

void sp_session_update(sp_app *app) {
    sp_local_player *first = &app->players[0];
    for (int i = 0; i < SP_MAX_PLAYERS; i++) {
        sp_local_player *player = &app->players[i];
        bool was_in = player->entered && !player->lost_at;
        sp_local_player_update(player, app->now);
        if (!was_in && app->options.ready && sp_local_player_team(player) >= 0)
            SP_SEND(player, ready, true);
    }
    if (first->state == SP_LOCAL_PLAYER_FAILED) give_up(app);
    if (first->lost_at && !app->reconnecting)
        sp_messages_log(app, SP_WARNING_RGB, "%s Trying again.", first->trouble.text);
    app->reconnecting = first->lost_at;
    tend_others(app);
    if (first->joins || first->link.state != SP_LINK_BROWSING || app->now < app->next_listing)
        return;
    app->next_listing = app->now + LISTING_GAP;
    SP_SEND(first, list_rooms, 0);
}

void sp_session_set_players(sp_app *app, int count) {
    app->options.players = sp_clamp(count, 1, SP_MAX_PLAYERS);
    app->options.watch &= count < 2;
    for (int i = app->options.players; i < SP_MAX_PLAYERS; i++)
        sp_local_player_leave(&app->players[i]);
}

void sp_session_set_ready(sp_app *app, bool ready) {
    for (int i = 0; i < SP_MAX_PLAYERS; i++)
        if (sp_local_player_team(&app->players[i]) >= 0) SP_SEND(&app->players[i], ready, ready);
}

void sp_session_set_detail(sp_app *app, int choice) {
    app->options.detail = choice % SP_DETAIL_CHOICES;
    app->players[0].join.detail = detail_of(app->options.detail);
    SP_SEND(&app->players[0], set_detail, app->players[0].join.detail);
}

void sp_session_set_effects(sp_app *app, int level) {
    app->options.effects = level % (SP_GAME_EFFECTS_FULL + 1);
    sp_scene_set_effects_level(app->scene, (sp_game_effects_level)app->options.effects);
}

void sp_session_show_field(sp_app *app, int team) {
    app->shown_field = team;
    sp_scene_hide_field(app->scene);
    SP_SEND(&app->players[0], show_field, team >= 0, (uint32_t)sp_max(team, 0));
}

sp_local_player *sp_session_host(sp_app *app) {
    for (int i = 0; i < SP_MAX_PLAYERS; i++) {
        sp_local_player *player = &app->players[i];
        if (sp_local_player_in_room(player) &&
            (player->link.joined.member == app->room.host || app->operator_token[0]))
            return player;
    }
    return NULL;
}
