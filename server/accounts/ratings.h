/* The accounts' ratings, and how a match moves them. Each function is for a transaction. */
#pragma once

#include "common/base/limits.h"
#include "server/accounts/weng_lin.h"
#include "server/store/database.h"

/* An account that steered a team. */
typedef struct {
    int64_t account;
    char name[SP_NAME_BYTES]; /* that it played under */
    int team;
    bool won; /* its team won, and bears its name */

    /* The rest is only for one who began a rated match. */
    bool contests;
    bool left;       /* so it gains nothing */
    int side, place; /* as in `sp_contestant` */

    /* `sp_ratings_update` sets these. */
    bool rated;
    int before, after;
} sp_participant;

/* As `sp_skill_rating` gives it. An account with no rated match has a new player's. */
int sp_rating_read(sp_database *database, int64_t account);

/* Rates those who contest, if they are on two sides or more and did not all leave at once. Guests
 * and bots count for nothing. An account that held two seats has the worse one's place. One that
 * has been deleted, and so is 0, counts as a new player for the others. */
void sp_ratings_update(sp_database *database, sp_participant *participants, int count);
