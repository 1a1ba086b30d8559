#include "server/engine/bots/perception.h"

#include <stdlib.h>
#include <string.h>

enum {
    TICKS_BETWEEN_LOOKS = 30,
    TICKS_BETWEEN_GLANCES = 6,
    ROWS_IN_A_GLANCE = 64, /* about; so a glance grows with a map's width, and not with its area */
    FACING_REACH = 3,
};

void sp_perception_refresh(sp_perception *perception, const sp_world *world) {
    if (world->tick < perception->next_look) return;
    perception->census = sp_board_census(&world->board);
    perception->next_look = world->tick + TICKS_BETWEEN_LOOKS;
}

/* Takes an even sample of a stream of unknown length: when it is full, every second item goes, and
 * from then on it takes half as many. */
typedef struct {
    int gap, to_skip;
} sampler;

static void add_sample(sampler *state, void *items, int *count, int max, const void *item,
                       size_t size) {
    char *bytes = items;
    if (*count == max) {
        *count /= 2;
        for (int i = 1; i < *count; i++)
            memcpy(bytes + i * size, bytes + i * size * 2, size);
        state->gap = 2 * state->gap + 1;
    }
    memcpy(bytes + (*count)++ * size, item, size);
    state->to_skip = state->gap;
}

typedef struct {
    const sp_world *world;
    sp_glimpse *glimpses;
    sampler scouts[SP_MAX_TEAMS], contacts[SP_MAX_TEAMS];
} glance;

static bool is_enemy(const sp_world *world, int team, uint8_t owner) {
    return owner != SP_EMPTY && world->sides[owner - 1] != world->sides[team];
}

static void notice_contact(glance *seen, int team, sp_point place, uint8_t other) {
    if (!is_enemy(seen->world, team, other) || seen->contacts[team].to_skip--) return;
    sp_glimpse *army = &seen->glimpses[team];
    sp_contact contact = {.place = place, .enemy = other - 1};
    add_sample(&seen->contacts[team], army->contacts, &army->contact_count, SP_MAX_CONTACTS,
               &contact, sizeof contact);
}

static void scan_span(glance *seen, int left, int y) {
    const sp_board *board = &seen->world->board;
    const uint8_t *row = board->owners + y * board->stride;
    for (int x = left; x < left + SP_SPAN; x++) {
        if (row[x] == SP_EMPTY) continue;
        int team = row[x] - 1;
        sp_point place = {x, y};
        sp_glimpse *army = &seen->glimpses[team];
        if (!seen->scouts[team].to_skip--)
            add_sample(&seen->scouts[team], army->scouts, &army->scout_count, SP_MAX_SCOUTS, &place,
                       sizeof place);
        for (int d = 0; d < SP_DIRECTIONS; d += 2) {
            uint8_t other = row[x + SP_DY[d] * board->stride + SP_DX[d]];
            if (other != row[x]) notice_contact(seen, team, place, other);
        }
    }
}

/* A remnant can slip between the rows of a glance. */
static void find_remnant(const sp_board *board, int team, sp_glimpse *army) {
    for (int y = 0; y < board->height && !army->scout_count; y++) {
        const uint8_t *row = board->owners + y * board->stride;
        const uint8_t *found = board->occupied[y] ? memchr(row, team + 1, board->width) : NULL;
        if (found) army->scouts[army->scout_count++] = (sp_point){(int)(found - row), y};
    }
}

static sp_heading find_facing(const sp_world *world, int team, sp_point place) {
    const sp_board *board = &world->board;
    sp_point sum = {0, 0};
    for (int dy = -FACING_REACH; dy <= FACING_REACH; dy++) {
        for (int dx = -FACING_REACH; dx <= FACING_REACH; dx++) {
            uint8_t owner = sp_board_owner(board, sp_clamp(place.x + dx, 0, board->width - 1),
                                           sp_clamp(place.y + dy, 0, board->height - 1));
            int pull = is_enemy(world, team, owner) - (owner == team + 1);
            sum.x += pull * dx;
            sum.y += pull * dy;
        }
    }
    return sp_heading_of(sum.x, sum.y);
}

static sp_point find_core(const sp_glimpse *army) {
    sp_point core = {0, 0};
    int min = INT32_MAX;
    for (int i = 0; i < army->scout_count; i++) {
        int spread = 0;
        for (int j = 0; j < army->scout_count; j++)
            spread += abs(army->scouts[i].x - army->scouts[j].x) +
                      abs(army->scouts[i].y - army->scouts[j].y);
        if (spread >= min) continue;
        min = spread;
        core = army->scouts[i];
    }
    return core;
}

void sp_perception_glance(sp_perception *perception, const sp_world *world) {
    if (world->tick < perception->next_glance) return;
    perception->next_glance = world->tick + TICKS_BETWEEN_GLANCES;
    const sp_board *board = &world->board;
    glance seen = {.world = world, .glimpses = perception->glimpses};
    for (int team = 0; team < world->teams; team++)
        perception->glimpses[team].scout_count = perception->glimpses[team].contact_count = 0;
    int pitch = sp_divide_up(board->height, ROWS_IN_A_GLANCE);
    for (int y = (int)(sp_mix(world->tick) % pitch); y < board->height; y += pitch)
        for (uint64_t spans = board->occupied[y]; spans; spans &= spans - 1)
            scan_span(&seen, sp_lowest_bit(spans) * SP_SPAN, y);

    for (int team = 0; team < world->teams; team++) {
        sp_glimpse *army = &perception->glimpses[team];
        if (world->armies[team]) find_remnant(board, team, army);
        army->core = find_core(army);
        army->front = army->contact_count * (seen.contacts[team].gap + 1) * pitch;
        for (int i = 0; i < army->contact_count; i++)
            army->contacts[i].facing = find_facing(world, team, army->contacts[i].place);
    }
}

sp_point sp_glimpse_nearest(const sp_glimpse *army, sp_point to) {
    sp_point nearest = army->core;
    int min = INT32_MAX;
    for (int i = 0; i < army->scout_count; i++) {
        int dx = army->scouts[i].x - to.x;
        int dy = army->scouts[i].y - to.y;
        if (dx * dx + dy * dy >= min) continue;
        min = dx * dx + dy * dy;
        nearest = army->scouts[i];
    }
    return nearest;
}
