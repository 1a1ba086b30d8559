#include "server/accounts/ratings.h"

static sp_skill_estimate read_skill(sp_database *database, int64_t account) {
    sqlite3_stmt *row =
        SP_QUERY(database, "SELECT mu, sigma FROM ratings WHERE account = ?", SP_INTEGER(account));
    if (!sp_next_row(database, row)) return SP_NEW_SKILL;
    return (sp_skill_estimate){sqlite3_column_double(row, 0), sqlite3_column_double(row, 1)};
}

int sp_rating_read(sp_database *database, int64_t account) {
    return sp_skill_rating(read_skill(database, account));
}

/* Returns how many it put in `chosen`. */
static int choose(sp_participant *participants, int count, sp_participant **chosen) {
    int chosen_count = 0;
    for (sp_participant *each = participants; each < participants + count; each++) {
        if (!each->contests) continue;
        int at = 0;
        while (at < chosen_count && (!each->account || chosen[at]->account != each->account))
            at++;
        if (at == chosen_count && at < SP_MAX_RATED_PLAYERS)
            chosen[chosen_count++] = each;
        else if (at < chosen_count && each->place > chosen[at]->place)
            chosen[at] = each;
    }
    return chosen_count;
}

static bool is_contest(sp_participant *const *chosen, int count) {
    for (int i = 1; i < count; i++)
        if (chosen[i]->side != chosen[0]->side &&
            (chosen[i]->place != chosen[0]->place || !chosen[i]->left))
            return true;
    return false;
}

static void write_skill(sp_database *database, const sp_participant *player,
                        sp_skill_estimate skill) {
    SP_EXECUTE(database,
               "INSERT INTO ratings (account, mu, sigma, rating, matches, wins) "
               "VALUES (?1, ?2, ?3, ?4, 1, ?5) ON CONFLICT DO UPDATE "
               "SET mu = ?2, sigma = ?3, rating = ?4, matches = matches + 1, wins = wins + ?5",
               SP_INTEGER(player->account), SP_REAL(skill.mu), SP_REAL(skill.sigma),
               SP_INTEGER(player->after), SP_INTEGER(player->won));
}

void sp_ratings_update(sp_database *database, sp_participant *participants, int count) {
    sp_participant *chosen[SP_MAX_RATED_PLAYERS];
    count = choose(participants, count, chosen);
    if (!is_contest(chosen, count)) return;
    sp_skill_estimate old[SP_MAX_RATED_PLAYERS];
    sp_contestant players[SP_MAX_RATED_PLAYERS];
    for (int i = 0; i < count; i++) {
        old[i] = read_skill(database, chosen[i]->account);
        players[i] = (sp_contestant){old[i], chosen[i]->side, chosen[i]->place};
    }
    sp_weng_lin_update(players, count, SP_SKILL_DRIFT);
    for (int i = 0; i < count; i++) {
        sp_participant *player = chosen[i];
        if (!player->account) continue;
        player->rated = true;
        player->before = sp_skill_rating(old[i]);
        bool gains_by_leaving = player->left && sp_skill_rating(players[i].skill) > player->before;
        sp_skill_estimate skill = gains_by_leaving ? old[i] : players[i].skill;
        player->after = sp_skill_rating(skill);
        write_skill(database, player, skill);
    }
}
