/* The first player's account, and votes: what the server says of them, and their controls. */
#pragma once

#include "client/window/client.h"
#include "client/window/ui.h"

/* Takes in a message to the first player, if it is about one of these. */
void sp_account_take_message(sp_client *client, const spate_ServerMessage *message);

/* The panel's tab. */
void sp_account_draw(sp_ui *ui, sp_client *client, sp_rect space);

/* At the top right of `space`, while a vote is open. */
void sp_vote_draw(sp_ui *ui, sp_client *client, sp_rect space);

/* Whether the first player may ask the others to remove somebody. */
bool sp_vote_can_be_called(const sp_client *client);
