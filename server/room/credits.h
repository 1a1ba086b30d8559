/* Who steered one team of a match and for how long, and so whose name the result gives it. */
#pragma once

#include "common/base/limits.h"
#include "common/wire/message.h"

enum { SP_MAX_CREDITS = 16 };

/* Starts zeroed. When it is full, whoever has steered least is summed into `unlisted_ticks`. */
typedef struct {
    spate_Controller entries[SP_MAX_CREDITS]; /* the first began the match */
    int64_t accounts[SP_MAX_CREDITS];         /* of those; 0 for a guest or a bot */
    int count, current;
    uint32_t counted_to, unlisted_ticks;
    bool walked_out;             /* a person began with the team, and gave it up */
    bool latecomer_steered_last; /* of the ticks that have been counted */
} sp_credits;

/* Credits the ticks up to this one to whoever steers. Stop calling it once the team is out. */
void sp_credits_count(sp_credits *credits, uint32_t tick);

/* From now on this person steers, or this kind of bot if `bot` is not empty. */
void sp_credits_switch(sp_credits *credits, const char *name, const char *bot);

/* The person of this name has this account, if that is who steers now. */
void sp_credits_note_account(sp_credits *credits, const char *name, int64_t account);

/* Whether the person of this name began with the team. */
bool sp_credits_began(const sp_credits *credits, const char *name);

/* Whoever began with the team, unless somebody else steered it for most of a match of this length.
 * A person who walked out keeps the name against a bot, except for that bot's win. */
const char *sp_credits_name(const sp_credits *credits, uint32_t match_ticks, bool won);

/* Fills in the standing's controllers. */
void sp_credits_list(const sp_credits *credits, spate_Standing *standing);
