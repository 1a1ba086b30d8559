#include "server/session/quick_match.h"

#include "server/session/account.h"
#include "server/session/grouping.h"

#include <stdlib.h>

#define GATHER_TIME (3 * SP_SECOND) /* for more to come, once two are waiting */
#define SEARCH_TIME (90 * SP_SECOND)
#define MAX_SILENCE (4 * SP_SECOND) /* of somebody who is given a match */

static void end_search(sp_session *session, const char *why) {
    sp_quick_match_forget(session);
    sp_send_search_state(session->viewer, spate_SEARCH_STOPPED, why);
}

void sp_quick_match_forget(sp_session *session) {
    if (!session->search_ends) return;
    session->search_ends = 0;
    TAILQ_REMOVE(&session->pool->searches, session, in_searches);
    session->pool->search_count--;
}

static bool check_search(sp_session *session, sp_error *error) {
    const sp_session_pool *pool = session->pool;
    if (pool->search_count == SP_MAX_SEARCHES)
        return sp_fail(error, "Too many are waiting for a match. Try again in a moment.");
    sp_client client = sp_session_client(session);
    return sp_room_registry_check_search(pool->config.rooms, &client, error);
}

/* Or somebody could be paired with themselves. */
static void end_other_search(const sp_session *session) {
    sp_session *other;
    TAILQ_FOREACH(other, &session->pool->searches, in_searches)
        if (sp_identity_is_same_person(&other->identity, &session->identity)) break;
    if (other) end_search(other, "You now look for a match somewhere else.");
}

void sp_quick_match_request(sp_session *session, bool wanted) {
    sp_session_pool *pool = session->pool;
    sp_error error = {""};
    sp_quick_match_forget(session);
    if (!wanted || !check_search(session, &error)) {
        sp_send_search_state(session->viewer, spate_SEARCH_STOPPED, error.text);
        return;
    }
    end_other_search(session);
    session->search_ends = sp_session_now(session) + SEARCH_TIME;
    TAILQ_INSERT_TAIL(&pool->searches, session, in_searches);
    pool->search_count++;
    sp_send_search_state(session->viewer, spate_SEARCH_WAITING, "");
}

typedef struct {
    sp_session *session;
    int rating;
    int place; /* in the queue */
} candidate;

static int by_rating(const void *first, const void *second) {
    const candidate *a = first;
    const candidate *b = second;
    return a->rating != b->rating ? a->rating - b->rating : a->place - b->place;
}

static void make_match(sp_session_pool *pool, const candidate *group, int size) {
    sp_client players[SP_MAX_QUICK_TEAMS];
    for (int i = 0; i < size; i++) {
        sp_session_claim(group[i].session);
        players[i] = sp_session_client(group[i].session);
    }
    if (!sp_room_registry_make_rated(pool->config.rooms, players, size)) return;
    for (int i = 0; i < size; i++)
        sp_quick_match_forget(group[i].session);
}

/* Those for whom there is no room go on waiting. */
static void make_matches(sp_session_pool *pool) {
    candidate candidates[SP_MAX_SEARCHES];
    int count = 0;
    sp_session *session;
    TAILQ_FOREACH(session, &pool->searches, in_searches) {
        if (sp_session_now(session) - session->last_input > MAX_SILENCE) continue;
        candidates[count] = (candidate){session, session->account.rating, count};
        count++;
    }
    qsort(candidates, (size_t)count, sizeof *candidates, by_rating);
    int ratings[SP_MAX_SEARCHES];
    for (int i = 0; i < count; i++)
        ratings[i] = candidates[i].rating;
    int sizes[SP_MAX_SEARCHES];
    int max_size = sp_min(sp_room_registry_default_teams(pool->config.rooms), SP_MAX_QUICK_TEAMS);
    int runs = sp_group_by_rating(ratings, count, max_size, sizes);
    for (int run = 0, first = 0; run < runs; first += sizes[run++])
        if (sizes[run] > 1) make_match(pool, &candidates[first], sizes[run]);
}

void sp_quick_match_update(sp_session_pool *pool) {
    sp_time now = pool->config.game->now;
    for (sp_session *oldest; (oldest = TAILQ_FIRST(&pool->searches)) && now >= oldest->search_ends;)
        end_search(oldest, "Nobody else is looking for a match just now.");
    if (pool->search_count < 2) {
        pool->group_at = 0;
    } else if (!pool->group_at) {
        pool->group_at = now + GATHER_TIME;
    } else if (now >= pool->group_at) {
        pool->group_at = 0;
        make_matches(pool);
    }
}
