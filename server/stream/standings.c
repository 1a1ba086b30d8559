#include "server/stream/standings.h"

enum { TAKEOVER_SECONDS = 5 };

_Static_assert(SP_MAX_SIDES <= SP_COUNT((spate_Standings){0}.sides) &&
                   SP_MAX_TEAMS <= SP_COUNT((spate_Frame){0}.teams) &&
                   SP_MAX_LISTED_TEAMS <= SP_COUNT((spate_Result){0}.teams),
               "see proto/spate.options");

int sp_rank_teams(sp_team_set ranked, const uint32_t *scores, const int *armies,
                  uint8_t order[SP_MAX_TEAMS]) {
    uint64_t keys[SP_MAX_TEAMS];
    int count = 0;
    SP_EACH_TEAM(team, ranked) {
        uint64_t key = (uint64_t)scores[team] << 32 | (uint32_t)armies[team];
        int place = count++;
        for (; place && keys[place - 1] < key; place--) {
            keys[place] = keys[place - 1];
            order[place] = order[place - 1];
        }
        keys[place] = key;
        order[place] = (uint8_t)team;
    }
    return count;
}

sp_team_set sp_ranked_teams(const sp_world *world) {
    sp_team_set ranked = sp_team_set_all(world->teams);
    for (int team = 0; world->setup.arena.on && team < world->teams; team++)
        if (world->arena.slots[team].state == SP_SLOT_VACANT) sp_team_set_remove(&ranked, team);
    return ranked;
}

pb_size_t sp_list_standings(spate_Standing *standings, bool crowd, sp_team_set ranked,
                            const uint32_t *scores, const int *armies) {
    uint8_t order[SP_MAX_TEAMS];
    int count = sp_min(sp_rank_teams(ranked, scores, armies, order), SP_MAX_LISTED_TEAMS);
    for (int i = 0; i < count; i++)
        standings[i] = (spate_Standing){.team = crowd ? order[i] : 0,
                                        .army = (uint32_t)armies[crowd ? order[i] : i]};
    return (pb_size_t)count;
}

static void describe_ranks(spate_Frame *frame, const sp_world *world) {
    uint32_t scores[SP_MAX_TEAMS];
    uint8_t order[SP_MAX_TEAMS];
    for (int team = 0; team < world->teams; team++)
        scores[team] = frame->teams[team].score;
    spate_Standings *standings = &frame->standings;
    standings->ranked =
        (uint32_t)sp_rank_teams(sp_ranked_teams(world), scores, world->armies, order);
    for (uint32_t place = 0; place < standings->ranked; place++) {
        spate_Team *team = &frame->teams[order[place]];
        team->rank = place + 1;
        if (place < SP_COUNT(standings->leaders))
            standings->leaders[standings->leaders_count++] = (spate_Leader){
                order[place], team->army, team->score, team->cursor_x, team->cursor_y};
    }
}

static void describe_sides(spate_Frame *frame, const sp_world *world) {
    int sides = world->setup.arena.sides;
    frame->standings.sides_count = (pb_size_t)sides;
    for (int side = 0; side < sides; side++) {
        spate_Side *out = &frame->standings.sides[side];
        out->score = sp_arena_side_score(world, side);
        for (int team = side; team < world->teams; team += sides) {
            out->teams += frame->teams[team].rank != 0;
            out->army += frame->teams[team].army;
        }
    }
}

/* Keeps the list in order of time. When it is full, the oldest gives way. */
static void add_takeover(spate_Standings *standings, spate_Takeover new) {
    spate_Takeover *list = standings->takeovers;
    if (standings->takeovers_count == SP_COUNT(standings->takeovers)) {
        if (new.tick <= list[0].tick) return;
        standings->takeovers_count--;
        for (int i = 0; i < standings->takeovers_count; i++)
            list[i] = list[i + 1];
    }
    int place = standings->takeovers_count++;
    for (; place && list[place - 1].tick > new.tick; place--)
        list[place] = list[place - 1];
    list[place] = new;
}

static void describe_takeovers(spate_Frame *frame, const sp_world *world) {
    uint32_t recent = (uint32_t)(TAKEOVER_SECONDS * world->setup.rules.tick_rate);
    for (int team = 0; team < world->teams; team++) {
        sp_defeat defeat = world->defeats[team];
        if (!defeat.tick) continue;
        bool beaten = world->setup.arena.on ? world->arena.slots[team].state == SP_SLOT_BEATEN
                                            : !world->armies[team];
        if (beaten) frame->teams[team].taken_by = (uint32_t)defeat.taker + 1;
        if (world->tick - defeat.tick < recent)
            add_takeover(&frame->standings,
                         (spate_Takeover){defeat.tick, (uint32_t)defeat.taker, (uint32_t)team});
    }
}

void sp_describe_standings(spate_Frame *frame, const sp_world *world) {
    frame->team_count = world->teams > SP_MAX_LISTED_TEAMS ? (uint32_t)world->teams : 0;
    frame->has_standings = sp_setup_is_crowd(&world->setup, world->teams);
    if (!frame->has_standings) return;
    const sp_rules *rules = &world->setup.rules;
    int64_t ticks_left = (int64_t)rules->time_limit * rules->tick_rate - world->tick;
    frame->standings = (spate_Standings){.ticks_left = (uint32_t)sp_max64(ticks_left, 0)};
    describe_ranks(frame, world);
    describe_sides(frame, world);
    describe_takeovers(frame, world);
}
