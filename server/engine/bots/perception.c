#include "server/engine/bots/perception.h"

#include <stdlib.h>
#include <string.h>

enum {
    TICKS_BETWEEN_LOOKS = 30,
    TICKS_BETWEEN_GLANCES = 6,
    ROWS_IN_A_GLANCE = 64, /* about; so a glance grows with a map's width, and not with its area */
    FACING_REACH = 3,
};

enum { ENEMY = 1, OWN = -1 }; /* how a cell turns the facing of a contact toward itself */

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
    int8_t (*pulls)[SP_MAX_TEAMS + 1]; /* by team and a cell's owner: ENEMY, OWN or 0 */
} glance;

static void find_pulls(glance *seen) {
    const sp_world *world = seen->world;
    for (int team = 0; team < world->teams; team++) {
        seen->pulls[team][SP_EMPTY] = 0;
        for (int other = 0; other < world->teams; other++)
            seen->pulls[team][other + 1] = world->sides[other] != world->sides[team] ? ENEMY : 0;
        seen->pulls[team][team + 1] = OWN;
    }
}

static void notice_contact(glance *seen, int team, sp_point place, uint8_t other) {
    seen->contacts[team].to_skip -= seen->pulls[team][other] == ENEMY;
    if (seen->contacts[team].to_skip >= 0) return;
    sp_glimpse *army = &seen->glimpses[team];
    sp_contact contact = {.place = place, .enemy = other - 1};
    add_sample(&seen->contacts[team], army->contacts, &army->contact_count, SP_MAX_CONTACTS,
               &contact, sizeof contact);
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "`pack_flags` reads bytes as a word");

/* A bit for each of a span's flags, which are 0 or 1. The product gathers eight in its top byte. */
static uint64_t pack_flags(const uint8_t *flags) {
    uint64_t bits = 0;
    for (int first = 0; first < SP_SPAN; first += 8) {
        uint64_t eight;
        memcpy(&eight, flags + first, sizeof eight);
        bits |= eight * UINT64_C(0x0102040810204080) >> 56 << first;
    }
    return bits;
}

static uint8_t is_other_team(uint8_t owner, uint8_t other) {
    return (other != SP_EMPTY) & (other != owner);
}

/* Few particles touch another team. A loop that the compiler vectorises finds those that do. */
static void scan_span(glance *seen, int left, int y) {
    ptrdiff_t stride = seen->world->board.stride;
    const uint8_t *owners = seen->world->board.owners + y * stride + left;
    uint8_t occupied[SP_SPAN];
    uint8_t touching[SP_SPAN];
    for (int i = 0; i < SP_SPAN; i++) {
        uint8_t owner = owners[i];
        occupied[i] = owner != SP_EMPTY;
        touching[i] =
            occupied[i] &
            (is_other_team(owner, owners[i - 1]) | is_other_team(owner, owners[i + 1]) |
             is_other_team(owner, owners[i - stride]) | is_other_team(owner, owners[i + stride]));
    }
    for (uint64_t cells = pack_flags(occupied); cells; cells &= cells - 1) {
        int i = sp_lowest_bit(cells);
        int team = owners[i] - 1;
        sp_glimpse *army = &seen->glimpses[team];
        if (!seen->scouts[team].to_skip--)
            add_sample(&seen->scouts[team], army->scouts, &army->scout_count, SP_MAX_SCOUTS,
                       &(sp_point){left + i, y}, sizeof(sp_point));
    }
    for (uint64_t cells = pack_flags(touching); cells; cells &= cells - 1) {
        int i = sp_lowest_bit(cells);
        for (int d = 0; d < SP_DIRECTIONS; d += 2)
            notice_contact(seen, owners[i] - 1, (sp_point){left + i, y},
                           owners[i + SP_DY[d] * stride + SP_DX[d]]);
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

static sp_heading find_facing(const sp_board *board, const int8_t *pulls, sp_point place) {
    sp_point sum = {0, 0};
    for (int dy = -FACING_REACH; dy <= FACING_REACH; dy++) {
        const uint8_t *row =
            board->owners + sp_clamp(place.y + dy, 0, board->height - 1) * board->stride;
        int row_pull = 0;
        for (int dx = -FACING_REACH; dx <= FACING_REACH; dx++) {
            int pull = (int)pulls[row[sp_clamp(place.x + dx, 0, board->width - 1)]];
            sum.x += pull * dx;
            row_pull += pull;
        }
        sum.y += row_pull * dy;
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
    int8_t pulls[SP_MAX_TEAMS][SP_MAX_TEAMS + 1];
    glance seen = {.world = world, .glimpses = perception->glimpses, .pulls = pulls};
    find_pulls(&seen);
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
            army->contacts[i].facing =
                find_facing(board, seen.pulls[team], army->contacts[i].place);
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
