/* What anybody may read of the history and the ratings, as JSON. Each is for a transaction, and
 * reads only about as many rows as it writes. */
#pragma once

#include "server/store/database.h"

#include <stdio.h>

typedef struct {
    int limit;
    int64_t skip;
    int64_t before; /* a result's id */
    uint64_t name_key;
} sp_page_query;

/* Returns false, having written nothing, if there is no such thing. */
typedef bool sp_page_writer(sp_database *database, const sp_page_query *query, FILE *out);

sp_page_writer sp_write_results_page, sp_write_leaderboard_page, sp_write_player_page;

/* The end of an object that has a page of a list of `total`: "total", "next" and the brace. */
void sp_write_page_end(const sp_page_query *query, int64_t total, FILE *out);
