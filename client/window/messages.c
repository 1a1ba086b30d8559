#include "client/render/palette.h"
#include "client/window/app.h"
#include "common/text/text.h"

#include <stdarg.h>
#include <stdio.h>

void sp_messages_log(sp_app *app, uint32_t rgb, const char *format, ...) {
    if (app->log_count == SP_LOG_LINES)
        memmove(app->log, app->log + 1, (size_t)--app->log_count * sizeof app->log[0]);
    sp_log_line *line = &app->log[app->log_count++];
    line->time = app->now;
    line->rgb = rgb;
    line->writer.member = 0;
    va_list values;
    va_start(values, format);
    vsnprintf(line->text, sizeof line->text, format, values);
    va_end(values);
    sp_text_clean(line->text, false);
    puts(line->text);
    fflush(stdout);
}

void sp_messages_notice(sp_app *app, const char *text) {
    if (!app->log_count || strcmp(app->log[app->log_count - 1].text, text) != 0)
        sp_messages_log(app, SP_WARNING_RGB, "%s", text);
    app->notice.time = app->now;
    SP_TEXT_SET(app->notice.text, text);
}

void sp_messages_controllers(const sp_app *app, int team, char *text, size_t size) {
    const spate_Standing *standing = &app->result.teams[team];
    text[0] = '\0';
    for (int i = 0; standing->controllers_count > 1 && i < standing->controllers_count; i++) {
        const spate_Controller *one = &standing->controllers[i];
        const char *unnamed = one->bot[0] ? " bot" : "others";
        int seconds = (int)(one->ticks / (uint32_t)sp_app_tick_rate(app) % INT32_MAX);
        sp_text_append(text, size, "%s%s%s (%s)", i ? ", " : "",
                       one->name[0] ? one->name : one->bot, one->name[0] ? "" : unnamed,
                       sp_hud_clock(seconds).text);
    }
}

sp_hud sp_messages_hud(const sp_app *app, const spate_Standing *standings, int count) {
    sp_hud hud = {.team_count = count ? count : app->frame.teams_count};
    for (int team = 0; team < hud.team_count; team++) {
        const spate_Standing *own = count ? &standings[team] : NULL;
        hud.teams[team] = own ? (sp_hud_team){.name = own->name,
                                              .army = own->army,
                                              .history = own->history,
                                              .samples = own->history_count}
                              : (sp_hud_team){.name = app->room.seats[team].name,
                                              .army = app->frame.teams[team].army};
    }
    /* A standing is a player's own only if it bears their name. */
    for (const sp_local_player *player = app->players; player < app->players + SP_MAX_PLAYERS;
         player++) {
        int team = sp_local_player_team(player);
        if (team >= 0)
            hud.teams[team].own =
                team >= count || strcmp(standings[team].name, player->link.joined.name) == 0;
    }
    return hud;
}

sp_hud sp_messages_result(const sp_app *app, char *headline, size_t size) {
    const spate_Result *result = &app->result;
    sp_hud hud = sp_messages_hud(app, result->teams, result->teams_count);
    for (int i = 0; i < result->winners_count; i++)
        if (result->winners[i] < SP_MAX_TEAMS) hud.teams[result->winners[i]].won = true;
    sp_hud_headline(headline, size, &hud, (int)result->ending);
    return hud;
}

static void take_joined(sp_app *app, const spate_Joined *joined) {
    char title[160];
    snprintf(title, sizeof title, "Spate: %s", joined->room);
    SDL_SetWindowTitle(app->display.window, title);
    SP_TEXT_SET(app->room_name, joined->room);
    sp_paged_list_clear(&app->roster);
    if (!app->options.file)
        sp_messages_log(app, SP_FAINT_RGB, "Joined %s as %s.", joined->room, joined->name);
    if (app->shown_field >= 0) sp_session_show_field(app, app->shown_field);
}

static void take_room(sp_app *app, const spate_Room *room) {
    bool new_match = room->match != app->room.match;
    if (new_match || room->phase == spate_PHASE_LOBBY) app->frame.teams_count = 0;
    if (new_match) {
        sp_scene_clear_match(app->scene);
        app->menu_open = app->mouse_steers = app->ui.focused = false;
        app->counted = 0;
        for (int i = 0; i < SP_MAX_PLAYERS; i++)
            app->players[i].aimed = false;
    }
    if (room->phase == spate_PHASE_PLAYING && app->room.phase != room->phase) {
        if (app->room.phase == spate_PHASE_COUNTDOWN) app->sounds |= 1U << SP_SOUND_START;
        /* An aim that came before the match began may have been dropped. */
        for (int i = 0; i < SP_MAX_PLAYERS && !(app->frame.teams_count && app->frame.tick); i++)
            app->players[i].sent_x = -1;
    }
    if (sp_app_in_room(app) && room->host != app->room.host &&
        room->host == app->players[0].link.joined.member)
        sp_messages_log(app, SP_FAINT_RGB, "You are now the room's host.");
    app->has_result &= room->phase == spate_PHASE_RESULT && !new_match;
    app->phase_ends = room->countdown_ms ? app->now + room->countdown_ms * SP_MILLISECOND : 0;
    app->room = *room;
}

static void take_result(sp_app *app, const spate_Result *result) {
    char headline[320];
    app->result = *result;
    app->has_result = true;
    sp_messages_result(app, headline, sizeof headline);
    sp_messages_log(app, SP_FAINT_RGB, "Match %u: %s.", result->match, headline);
    for (int team = 0; team < result->teams_count; team++) {
        char controllers[SP_CONTROLLERS_BYTES];
        sp_messages_controllers(app, team, controllers, sizeof controllers);
        if (controllers[0])
            sp_messages_log(app, SP_FAINT_RGB, "The team of %s was steered by %s.",
                            result->teams[team].name, controllers);
    }
    if (result->recording[0] && !app->room.replay)
        sp_messages_log(app, SP_FAINT_RGB, "Recorded as %s", result->recording);
    app->quitting |= app->options.once && app->frame.teams_count;
}

static void take_chat(sp_app *app, const spate_ChatLine *line) {
    app->sounds |= 1U << SP_SOUND_CHAT;
    sp_messages_log(app, line->team < 0 ? SP_TEXT_RGB : sp_team_rgb(line->team), "%s%s: %s",
                    line->name, line->to_allies ? " (to allies)" : "", line->text);
    sp_writer *writer = &app->log[app->log_count - 1].writer;
    writer->member = line->member;
    SP_TEXT_SET(writer->name, line->name);
}

static void take_rooms(sp_app *app, const spate_RoomList *part) {
    sp_paged_list_add(&app->rooms,
                      (sp_recording_index_part){part->rooms, sizeof part->rooms[0],
                                                part->rooms_count, part->skip, part->total});
}

static void take_roster(sp_app *app, const spate_Roster *part) {
    sp_paged_list_add(&app->roster,
                      (sp_recording_index_part){part->members, sizeof part->members[0],
                                                part->members_count, part->skip, part->total});
}

static void take_welcome(sp_app *app, const spate_Welcome *welcome) {
    app->welcome = *welcome;
    app->maps_asked = false;
    app->maps.skip = 0;
    app->maps.maps_count = welcome->maps_count;
    memcpy(app->maps.maps, welcome->maps, sizeof app->maps.maps);
}

void sp_messages_for_first(void *context, const spate_ServerMessage *message) {
    sp_app *app = context;
    switch (message->which_kind) {
    case spate_ServerMessage_welcome_tag: take_welcome(app, &message->kind.welcome); break;
    case spate_ServerMessage_room_list_tag: take_rooms(app, &message->kind.room_list); break;
    case spate_ServerMessage_joined_tag: take_joined(app, &message->kind.joined); break;
    case spate_ServerMessage_room_tag: take_room(app, &message->kind.room); break;
    case spate_ServerMessage_frame_tag: app->frame = message->kind.frame; break;
    case spate_ServerMessage_result_tag: take_result(app, &message->kind.result); break;
    case spate_ServerMessage_chat_line_tag: take_chat(app, &message->kind.chat_line); break;
    case spate_ServerMessage_timeline_tag: app->timeline = message->kind.timeline; break;
    case spate_ServerMessage_map_tag: SP_TEXT_SET(app->map_title, message->kind.map.title); break;
    case spate_ServerMessage_map_list_tag:
        app->maps = message->kind.map_list;
        app->maps_asked = false;
        break;
    case spate_ServerMessage_field_tag:
        if ((int)message->kind.field.team != app->shown_field) return; /* it was on its way */
        break;
    default: sp_messages_for_others(app, message); break;
    }
    sp_apply_message(app->scene, message, &app->players[0].link.view.picture);
}

void sp_messages_for_others(void *context, const spate_ServerMessage *message) {
    sp_app *app = context;
    if (message->which_kind == spate_ServerMessage_roster_tag)
        take_roster(app, &message->kind.roster);
    if (message->which_kind == spate_ServerMessage_notice_tag)
        sp_messages_notice(app, message->kind.notice.text);
}
