#include "server/accounts/public_pages.h"

#include <inttypes.h>
#include <jansson.h>

enum { RATING_HISTORY_POINTS = 200 };

/* Writes an object without its closing brace, and frees it. */
static void write_opening(json_t *object, FILE *out) {
    fputc('{', out);
    json_dumpf(object, out, JSON_COMPACT | JSON_EMBED);
    json_decref(object);
}

/* Each row is an id and its line, which is JSON already. There is one more than the page takes if
 * another page follows. */
static void write_results(sp_database *database, sqlite3_stmt *row, int limit, FILE *out) {
    fputs("\"results\":[", out);
    int64_t last = 0;
    for (int count = 0; sp_next_row(database, row); count++) {
        if (count == limit) {
            fprintf(out, "],\"next\":\"?before=%" PRId64 "&limit=%d\"}", last, limit);
            return;
        }
        last = sqlite3_column_int64(row, 0);
        if (count) fputc(',', out);
        fputs(sp_column_text(row, 1), out);
    }
    fputs("],\"next\":null}", out);
}

bool sp_write_results_page(sp_database *database, const sp_page_query *query, FILE *out) {
    fputc('{', out);
    write_results(database,
                  SP_QUERY(database,
                           "SELECT id, line FROM results INDEXED BY public_results "
                           "WHERE public AND id < ? ORDER BY id DESC",
                           SP_INTEGER(query->before)),
                  query->limit, out);
    return true;
}

void sp_write_page_end(const sp_page_query *query, int64_t total, FILE *out) {
    fprintf(out, "\"total\":%" PRId64 ",\"next\":", total);
    if (query->skip < total - query->limit)
        fprintf(out, "\"?skip=%" PRId64 "&limit=%d\"}", query->skip + query->limit, query->limit);
    else
        fputs("null}", out);
}

static json_t *integer_at(sqlite3_stmt *row, int column) {
    return sqlite3_column_type(row, column) == SQLITE_NULL
               ? json_null()
               : json_integer(sqlite3_column_int64(row, column));
}

/* The leaderboard from a place on. Of two with the same rating, the older account ranks first. */
static sqlite3_stmt *query_leaders(sp_database *database, int64_t skip, int limit) {
    sqlite3_stmt *count =
        SP_QUERY(database, "SELECT rating, accounts FROM rating_counts ORDER BY rating DESC");
    int64_t best = INT64_MIN;
    while (best == INT64_MIN && sp_next_row(database, count)) {
        if (skip < sqlite3_column_int64(count, 1))
            best = sqlite3_column_int64(count, 0);
        else
            skip -= sqlite3_column_int64(count, 1);
    }
    return SP_QUERY(
        database,
        "SELECT name, rating, matches, wins FROM ratings JOIN accounts ON id = account "
        "WHERE account IN (SELECT account FROM ratings WHERE rating <= ? "
        "ORDER BY rating DESC, account LIMIT ? OFFSET ?) ORDER BY +rating DESC, account",
        SP_INTEGER(best), SP_INTEGER(limit), SP_INTEGER(skip));
}

bool sp_write_leaderboard_page(sp_database *database, const sp_page_query *query, FILE *out) {
    sqlite3_stmt *row = query_leaders(database, query->skip, query->limit);
    json_t *players = json_array();
    for (json_int_t above = query->skip; sp_next_row(database, row); above++)
        json_array_append_new(players,
                              json_pack("{sI ss so so so}", "rank", above + 1, "name",
                                        sp_column_text(row, 0), "rating", integer_at(row, 1),
                                        "matches", integer_at(row, 2), "wins", integer_at(row, 3)));
    write_opening(json_pack("{so}", "players", players), out);
    fputc(',', out);
    sp_write_page_end(query, SP_EXECUTE(database, "SELECT sum(accounts) FROM rating_counts"), out);
    return true;
}

static json_t *rating_history(sp_database *database, int64_t account) {
    sqlite3_stmt *row =
        SP_QUERY(database,
                 "SELECT " SP_SQL_TIME(
                     "time") ", rating FROM participants INDEXED BY rating_history "
                             "WHERE account = ? AND rating NOT NULL ORDER BY result DESC LIMIT ?",
                 SP_INTEGER(account), SP_INTEGER(RATING_HISTORY_POINTS));
    json_t *points = json_array();
    while (sp_next_row(database, row))
        json_array_insert_new(
            points, 0,
            json_pack("{ss so}", "time", sp_column_text(row, 0), "rating", integer_at(row, 1)));
    return points;
}

bool sp_write_player_page(sp_database *database, const sp_page_query *query, FILE *out) {
    sqlite3_stmt *row = SP_QUERY(
        database,
        "SELECT id, name, " SP_SQL_TIME(
            "created") ", rating, ifnull(matches, 0), ifnull(wins, 0), "
                       "iif(rating NOT NULL, "
                       "(SELECT ifnull(sum(accounts), 0) FROM rating_counts WHERE rating > "
                       "own.rating) + "
                       "(SELECT count(*) FROM ratings WHERE rating = own.rating AND account <= "
                       "id), NULL) "
                       "FROM accounts LEFT JOIN ratings AS own ON account = id WHERE name_key = ?",
        SP_INTEGER(query->name_key));
    if (!sp_next_row(database, row)) return false;
    int64_t account = sqlite3_column_int64(row, 0);
    write_opening(json_pack("{ss ss so so so so so}", "name", sp_column_text(row, 1), "created",
                            sp_column_text(row, 2), "rating", integer_at(row, 3), "rank",
                            integer_at(row, 6), "matches", integer_at(row, 4), "wins",
                            integer_at(row, 5), "history", rating_history(database, account)),
                  out);
    fputc(',', out);
    write_results(database,
                  SP_QUERY(database,
                           "SELECT result, (SELECT line FROM results WHERE id = result) "
                           "FROM participants INDEXED BY public_matches "
                           "WHERE account = ? AND public AND result < ? "
                           "GROUP BY result ORDER BY result DESC",
                           SP_INTEGER(account), SP_INTEGER(query->before)),
                  query->limit, out);
    return true;
}
