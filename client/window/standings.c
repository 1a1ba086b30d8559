#include "client/window/standings.h"

#include "common/text/text.h"

#include <stdio.h>

static void describe_controllers(const sp_client *client, const spate_Standing *standing,
                                 char *text, size_t size) {
    text[0] = '\0';
    for (int i = 0; standing->controllers_count > 1 && i < standing->controllers_count; i++) {
        const spate_Controller *one = &standing->controllers[i];
        const char *unnamed = one->bot[0] ? " bot" : "others";
        sp_text_append(text, size, "%s%s%s (%s)", i ? ", " : "",
                       one->name[0] ? one->name : one->bot, one->name[0] ? "" : unnamed,
                       sp_hud_clock(sp_client_seconds_of(client, one->ticks)).text);
    }
}

void sp_standings_note(const sp_client *client, int team, char *text, size_t size) {
    const spate_Seat *seat = &client->room.seats[team];
    uint32_t trait = seat->trait;
    snprintf(text, size, "%s",
             trait && trait < client->welcome.traits_count ? client->welcome.traits[trait].name
                                                           : "");
    if (seat->handicap) sp_text_append(text, size, "%s–%u%%", text[0] ? ", " : "", seat->handicap);
}

sp_hud sp_standings_hud(const sp_client *client, const spate_Standing *standings, int count) {
    sp_hud hud = {.team_count =
                      sp_min(count ? count : client->frame.teams_count, SP_MAX_LISTED_TEAMS),
                  .scored = sp_room_rule(&client->room, "respawn", 0),
                  .palette = *sp_scene_palette(client->scene)};
    for (int team = 0; team < hud.team_count; team++) {
        const spate_Standing *own = count ? &standings[team] : NULL;
        hud.teams[team] = own ? (sp_hud_team){.name = own->name,
                                              .army = own->army,
                                              .history = own->history,
                                              .samples = own->history_count,
                                              .score = client->result.scores[team]}
                              : (sp_hud_team){.name = client->room.seats[team].name,
                                              .army = client->frame.teams[team].army,
                                              .score = client->frame.teams[team].score,
                                              .respawn_seconds = sp_client_seconds_until(
                                                  client, client->frame.teams[team].respawn)};
        sp_standings_note(client, team, hud.teams[team].note, sizeof hud.teams[team].note);
    }
    /* A standing is a player's own only if it bears their name. */
    for (int i = 0; i < SP_MAX_PLAYERS; i++) {
        const sp_local_player *player = &client->players.each[i];
        int team = sp_local_player_team(player);
        if (team >= 0 && team < SP_MAX_LISTED_TEAMS)
            hud.teams[team].own =
                team >= count || strcmp(standings[team].name, player->link.joined.name) == 0;
    }
    return hud;
}

sp_hud sp_standings_of_timeline(const sp_client *client) {
    const spate_Timeline *timeline = &client->timeline;
    sp_hud hud = sp_standings_hud(client, timeline->teams, timeline->teams_count);
    for (int i = 0; timeline->team_count && i < hud.team_count; i++)
        hud.palette.teams[i] = sp_scene_team_rgb(client->scene, (int)timeline->teams[i].team);
    return hud;
}

void sp_standings_of_result(sp_standings *standings, const sp_client *client) {
    const spate_Result *result = &client->result;
    sp_hud *hud = &standings->hud;
    *hud = sp_standings_hud(client, result->teams, result->teams_count);
    for (int i = 0; i < result->winners_count; i++)
        if (result->winners[i] < SP_MAX_LISTED_TEAMS) hud->teams[result->winners[i]].won = true;
    for (int team = 0; team < result->teams_count; team++) {
        describe_controllers(client, &result->teams[team], standings->controllers[team],
                             sizeof standings->controllers[team]);
        hud->teams[team].controllers = standings->controllers[team];
    }
    sp_hud_headline(standings->headline, sizeof standings->headline, hud, (int)result->ending);
}
