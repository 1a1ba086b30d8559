/* A result as a message for Discord. */
#pragma once

/* `line` is the stored JSON. No name in the message can ping anybody, link or format. The caller
 * frees it. NULL when memory runs out. */
char *sp_discord_message(const char *line);
