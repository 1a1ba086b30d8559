#include "client/window/arena_screen.h"

#include "client/render/colouring.h"

#include <stdio.h>

enum { GREETING_SECONDS = 4 };

/* A card with a line of text and a button, with its top at (x, y). */
static void offer_entry(sp_ui *ui, sp_client *client, sp_position at, const char *words,
                        const char *button) {
    sp_rect card =
        sp_ui_panel(ui, (sp_rect){at.x - 14 * ui->unit, at.y, 28 * ui->unit, 7 * ui->unit});
    sp_ui_text(ui, sp_ui_top(ui, &card, 2), SP_ALIGN_CENTRE, 1.3F, SP_TEXT_RGB, words);
    if (sp_ui_button(ui, card, SP_CHOSEN, button)) sp_players_enter(&client->players);
}

/* While a new army is shielded, and at the start of a round. */
static void draw_arrival(sp_ui *ui, const sp_client *client, sp_position at) {
    const spate_Team *own = &client->crowd.own_entry;
    bool shielded = own->power == spate_POWER_SHIELD && !own->cooldown;
    if (!shielded && sp_client_seconds_of(client, client->frame.tick) >= GREETING_SECONDS) return;
    char shield[32] = "";
    if (shielded)
        snprintf(shield, sizeof shield, " Shielded for %d s.",
                 sp_client_seconds_until(client, own->power_ticks));
    sp_ui_tag(ui, at.x, at.y + 3 * ui->unit, 1.1F, SP_TEXT_RGB, "%s%s",
              sp_scene_is_following(client->scene) ? "Press and hold to keep moving."
                                                   : "Your army follows your cursor.",
              shield);
    if (client->room.sides)
        sp_ui_tag(ui, at.x, at.y, 1.6F, SP_TEXT_RGB, "You fight for %s",
                  sp_side_name(sp_client_team(client) % (int)client->room.sides));
}

static void draw_first_player(sp_ui *ui, sp_client *client, sp_position at) {
    const sp_room_model *room = &client->players.each[0].room;
    const char *taker = client->crowd.taker.name;
    char words[SP_NAME_BYTES + 32];
    switch (sp_room_model_arena_state(room)) {
    case SP_ARENA_STATE_WATCHING:
        offer_entry(ui, client, at, "Watching", "Join the fight (Space)");
        break;
    case SP_ARENA_STATE_QUEUED:
        sp_ui_tag(ui, at.x, at.y + 3 * ui->unit, 1.2F, SP_TEXT_RGB,
                  "The arena is full. You are %s in the queue.",
                  sp_hud_ordinal(sp_room_model_queue_place(room)).text);
        break;
    case SP_ARENA_STATE_ENTERING:
        sp_ui_tag(ui, at.x, at.y + 3 * ui->unit, 1.2F, SP_TEXT_RGB, "Your army is on its way…");
        break;
    case SP_ARENA_STATE_FIGHTING: draw_arrival(ui, client, at); break;
    case SP_ARENA_STATE_BEATEN:
        snprintf(words, sizeof words, taker[0] ? "%s took your army" : "Your army is gone", taker);
        offer_entry(ui, client, at, words, "Fight again (Space)");
        break;
    }
}

void sp_arena_screen_draw(sp_ui *ui, sp_client *client, sp_rect space) {
    sp_position at = {space.x + space.width / 2, space.y + space.height - 10 * ui->unit};
    if (client->room.phase == spate_PHASE_LOBBY || client->room.phase == spate_PHASE_COUNTDOWN)
        sp_ui_tag(ui, at.x, at.y + 3 * ui->unit, 1.2F, SP_TEXT_RGB, "The round is about to begin…");
    if (client->room.phase != spate_PHASE_PLAYING) return;
    draw_first_player(ui, client, at);
    for (int i = 1; i < SP_MAX_PLAYERS; i++) {
        const sp_local_player *player = &client->players.each[i];
        if (!sp_local_player_in_room(player) || !sp_room_model_may_enter(&player->room)) continue;
        at.y -= 2.2F * ui->unit;
        sp_ui_tag(ui, at.x, at.y, 1.1F, SP_WARNING_RGB,
                  "%s: the key that uses a power gets an army", player->link.joined.name);
    }
}
