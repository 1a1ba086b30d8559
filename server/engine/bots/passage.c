#include "server/engine/bots/passage.h"

enum {
    TIGHT_ROOM = 450,    /* as much as a front leaves that is 4.5 times the smaller army's radius */
    STEADINESS = 16,     /* thoughts over which the room is averaged */
    WIDEST_PASSAGE = 64, /* cells */
    MARGIN = 8,          /* rows that are played beyond the front */
    PLAYS = 8,           /* places that are played for one choice */
    NEW_PLACES = 4,      /* among them */
    DEEPEST = 24,        /* cells behind the enemy's front */
    MIN_TICKS_APART = 24, /* between the choices of one bot */
    SPANS_A_TICK = 2048,  /* that all the experts of a match step, on average */
};

bool sp_passage_holds(const sp_bot_state *state, const sp_situation *now) {
    return now->trials->lookahead.planes && state->room < TIGHT_ROOM;
}

/* In percent: how much of an army stands where the floor is wider than `width`. */
static int share_in_the_open(const sp_map *map, const sp_glimpse *army, int width) {
    enum { SAMPLES = 8 };
    int open = 0;
    for (int i = 0; i < SAMPLES; i++) {
        sp_point middle;
        open += !sp_is_narrow(map, army->scouts[i * army->scout_count / SAMPLES], width, &middle);
    }
    return 100 * open / SAMPLES;
}

/* There is room to manoeuvre if the front is long, or if either army stands in the open. */
void sp_passage_watch(sp_bot_state *state, const sp_situation *now) {
    const sp_glimpse *army = &now->armies[now->team];
    int own = sp_army_radius(now->world, now->team);
    int prey = sp_army_radius(now->world, state->prey);
    int width = sp_min((own + prey) * 2 / 3, WIDEST_PASSAGE);
    int open = sp_max(share_in_the_open(now->map, army, width),
                      share_in_the_open(now->map, &now->armies[state->prey], width));
    int room = 100 * army->front / sp_min(own, prey) + TIGHT_ROOM * open / 100;
    state->room += (room - state->room) / STEADINESS;
}

sp_point sp_passage_propose(sp_bot_state *state, const sp_situation *now) {
    const sp_glimpse *own = &now->armies[now->team];
    sp_contact contact = own->contacts[sp_random(&state->chance, own->contact_count)];
    sp_heading heading = (sp_heading)(contact.facing + sp_random(&state->chance, 128) - 64);
    return sp_walk_toward(now->map, contact.place, heading,
                          2 + (int)sp_random(&state->chance, DEEPEST));
}

/* Returns how many spans it will play. */
static int begin_at_front(const sp_situation *now) {
    const sp_glimpse *own = &now->armies[now->team];
    int middle = sp_fold(now->map, own->contacts[own->contact_count / 2].place).y;
    int top = middle;
    int bottom = middle;
    for (int i = 0; i < own->contact_count; i++) {
        int y = sp_fold(now->map, own->contacts[i].place).y;
        top = sp_min(top, y);
        bottom = sp_max(bottom, y);
    }
    return sp_lookahead_begin(&now->trials->lookahead, now->world, top - MARGIN, middle,
                              bottom + 1 + MARGIN);
}

/* How soon a trial should be played: first the present aim, and then the kind that is wanted. Of
 * new places the newest is best, and of others the one that did best when it was last played. */
static int urgency(const sp_trial *trial, int age, sp_point aim, bool wants_new) {
    enum { WANTED = 1 << 29 };
    if (trial->place.x == aim.x && trial->place.y == aim.y) return INT32_MAX;
    return (trial->played != wants_new) * WANTED - (trial->played ? trial->shortfall : age);
}

/* Returns how many it lists. */
static int shortlist(sp_team_trials *solved, sp_point aim, sp_trial **listed) {
    bool taken[SP_TRIALS] = {0};
    int count = sp_min(solved->count, PLAYS);
    for (int n = 0; n < count; n++) {
        int best = 0;
        int max = INT32_MIN;
        for (int i = 0; i < solved->count; i++) {
            int age = (solved->oldest + SP_TRIALS - 1 - i) % SP_TRIALS;
            int own = urgency(&solved->trials[i], age, aim, n >= PLAYS - NEW_PLACES);
            if (taken[i] || own <= max) continue;
            max = own;
            best = i;
        }
        taken[best] = true;
        listed[n] = &solved->trials[best];
    }
    return count;
}

sp_point sp_passage_choose(sp_bot_state *state, const sp_situation *now) {
    uint32_t tick = now->world->tick;
    if (tick < state->next_lookahead || tick < now->trials->lookahead.next_use) return state->aim;
    int share = begin_at_front(now) * PLAYS * SP_LOOKAHEAD_TICKS *
                sp_team_set_count(now->trials->users) / SPANS_A_TICK;
    state->next_lookahead = tick + (uint32_t)sp_max(share, MIN_TICKS_APART);
    now->trials->lookahead.next_use = tick + 1;

    sp_trial *listed[PLAYS];
    int count = shortlist(&now->trials->teams[now->team], sp_fold(now->map, state->aim), listed);
    int leads[PLAYS];
    int max = INT32_MIN;
    sp_point best = state->aim;
    for (int i = 0; i < count; i++) {
        leads[i] = sp_lookahead_play(&now->trials->lookahead, now->world, now->team, listed[i],
                                     sp_mix(state->chance));
        if (leads[i] <= max) continue;
        max = leads[i];
        best = listed[i]->place;
    }
    for (int i = 0; i < count; i++) {
        listed[i]->played = true;
        listed[i]->shortfall = max - leads[i];
    }
    return best;
}
