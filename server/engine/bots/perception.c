#include "server/engine/bots/perception.h"

#include <stdlib.h>
#include <string.h>

enum {
    TICKS_BETWEEN_LOOKS = 30,
    TICKS_BETWEEN_GLANCES = 6,
    ROWS_IN_A_GLANCE = 64, /* about; so a glance grows with a map's width, and not with its area */
    FACING_REACH = 3,
};

/* In a crowd, a glance first reads its rows and then finishes its glimpses, a part in each tick. */
enum { ROWS_IN_A_RADIUS = 5, READING_TICKS = 12, FINISHING_TICKS = 6 };

bool sp_perception_create(sp_perception *perception, const sp_world *world) {
    size_t teams = (size_t)world->teams;
    *perception = (sp_perception){.glimpses = calloc(teams, sizeof(sp_glimpse)),
                                  .drafts = calloc(teams, sizeof(sp_draft)),
                                  .unfolded = calloc(teams, sizeof(sp_glimpse))};
    return perception->glimpses && perception->drafts && perception->unfolded &&
           sp_trial_fields_create(&perception->trials, world);
}

void sp_perception_destroy(sp_perception *perception) {
    free(perception->glimpses);
    free(perception->drafts);
    free(perception->unfolded);
    sp_trial_fields_destroy(&perception->trials);
}

void sp_perception_forget(sp_perception *perception, const sp_world *world) {
    size_t teams = (size_t)world->teams;
    *perception =
        (sp_perception){.glimpses = memset(perception->glimpses, 0, teams * sizeof(sp_glimpse)),
                        .drafts = memset(perception->drafts, 0, teams * sizeof(sp_draft)),
                        .unfolded = perception->unfolded,
                        .trials = perception->trials};
}

void sp_perception_refresh(sp_perception *perception, const sp_world *world) {
    if (world->tick < perception->next_look) return;
    perception->census = sp_board_census(&world->board);
    perception->next_look = world->tick + TICKS_BETWEEN_LOOKS;
}

static void add_sample(sp_sampler *state, void *items, int *count, int max, const void *item,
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

static void notice_contact(sp_draft *drafts, const uint8_t *sides, int team, sp_point place,
                           uint8_t other) {
    sp_draft *draft = &drafts[team];
    draft->contacts.to_skip -= other != SP_EMPTY && sides[other - 1] != sides[team];
    if (draft->contacts.to_skip >= 0) return;
    sp_contact contact = {.place = place, .enemy = other - 1};
    add_sample(&draft->contacts, draft->army.contacts, &draft->army.contact_count, SP_MAX_CONTACTS,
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

/* Most spans hold one team, and no particle that is due to be sampled. */
static void sample_scouts(sp_draft *drafts, const uint8_t *owners, uint64_t cells, sp_point first) {
    while (cells) {
        uint8_t owner = owners[sp_lowest_bit(cells)];
        uint8_t flags[SP_SPAN];
        uint8_t count = 0;
        for (int i = 0; i < SP_SPAN; i++)
            count += flags[i] = owners[i] == owner;
        uint64_t own = pack_flags(flags);
        cells &= ~own;
        sp_draft *draft = &drafts[owner - 1];
        if (draft->scouts.to_skip >= count) {
            draft->scouts.to_skip -= count;
            continue;
        }
        for (; own; own &= own - 1)
            if (!draft->scouts.to_skip--)
                add_sample(&draft->scouts, draft->army.scouts, &draft->army.scout_count,
                           SP_MAX_SCOUTS, &(sp_point){first.x + sp_lowest_bit(own), first.y},
                           sizeof(sp_point));
    }
}

/* Few particles touch another team. A loop that the compiler vectorises finds those that do. */
static void scan_span(sp_draft *drafts, const sp_world *world, int left, int y) {
    ptrdiff_t stride = world->board.stride;
    const uint8_t *owners = world->board.owners + y * stride + left;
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
    sample_scouts(drafts, owners, pack_flags(occupied), (sp_point){left, y});
    for (uint64_t cells = pack_flags(touching); cells; cells &= cells - 1) {
        int i = sp_lowest_bit(cells);
        for (int d = 0; d < SP_DIRECTIONS; d += 2)
            notice_contact(drafts, world->sides, owners[i] - 1, (sp_point){left + i, y},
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

/* By a cell's owner, how it turns the facing of a team's contact: toward an enemy, and away from
 * the team's own. */
static void find_pulls(const sp_world *world, int team, int8_t *pulls) {
    pulls[SP_EMPTY] = 0;
    for (int other = 0; other < world->teams; other++)
        pulls[other + 1] = (int8_t)(world->sides[other] != world->sides[team]);
    pulls[team + 1] = -1;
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

static bool is_crowd(const sp_world *world) {
    return world->teams > SP_MAX_LISTED_TEAMS;
}

/* A crowd's armies are small beside the map, so the rows lie closer there. */
static int choose_pitch(const sp_world *world) {
    int pitch = sp_divide_up(world->board.height, ROWS_IN_A_GLANCE);
    if (!is_crowd(world)) return pitch;
    int particles = 0;
    int armies = 0;
    for (int team = 0; team < world->teams; team++) {
        particles += world->armies[team];
        armies += world->armies[team] > 0;
    }
    return sp_clamp(sp_disc_radius(particles / sp_max(armies, 1)) / ROWS_IN_A_RADIUS, 1, pitch);
}

static void begin_glance(sp_perception *perception, const sp_world *world) {
    perception->pitch = choose_pitch(world);
    perception->next_row = (int)(sp_mix(world->tick) % perception->pitch);
    for (sp_draft *draft = perception->drafts; draft < perception->drafts + world->teams; draft++) {
        draft->army.scout_count = draft->army.contact_count = 0;
        draft->scouts = draft->contacts = (sp_sampler){0};
    }
}

static void read_rows(sp_perception *perception, const sp_world *world, int bottom) {
    for (; perception->next_row < bottom; perception->next_row += perception->pitch) {
        int y = perception->next_row;
        for (uint64_t spans = world->board.occupied[y]; spans; spans &= spans - 1)
            scan_span(perception->drafts, world, sp_lowest_bit(spans) * SP_SPAN, y);
    }
}

/* A crowd has too many remnants to search for. Each keeps its old glimpse until a row finds it. */
static void finish_glimpse(sp_perception *perception, const sp_world *world, int team) {
    sp_draft *draft = &perception->drafts[team];
    sp_glimpse *army = &perception->glimpses[team];
    if (!world->armies[team]) {
        army->scout_count = army->contact_count = army->front = 0;
        return;
    }
    if (!is_crowd(world)) find_remnant(&world->board, team, &draft->army);
    if (!draft->army.scout_count) return;
    *army = draft->army;
    army->core = find_core(army);
    army->front = army->contact_count * (draft->contacts.gap + 1) * perception->pitch;
    int8_t pulls[SP_MAX_TEAMS + 1];
    find_pulls(world, team, pulls);
    for (int i = 0; i < army->contact_count; i++)
        army->contacts[i].facing = find_facing(&world->board, pulls, army->contacts[i].place);
}

void sp_perception_glance(sp_perception *perception, const sp_world *world) {
    if (is_crowd(world) || world->tick < perception->next_glance) return;
    perception->next_glance = world->tick + TICKS_BETWEEN_GLANCES;
    begin_glance(perception, world);
    read_rows(perception, world, world->board.height);
    for (int team = 0; team < world->teams; team++)
        finish_glimpse(perception, world, team);
}

void sp_perception_watch_crowd(sp_perception *perception, const sp_world *world) {
    if (!is_crowd(world) || world->tick < perception->next_glance) return;
    perception->next_glance = world->tick + 1;
    int part = perception->next_part;
    perception->next_part = (part + 1) % (READING_TICKS + FINISHING_TICKS);
    if (!part) begin_glance(perception, world);
    if (part < READING_TICKS)
        read_rows(perception, world, world->board.height * (part + 1) / READING_TICKS);
    else
        for (int team = part - READING_TICKS; team < world->teams; team += FINISHING_TICKS)
            finish_glimpse(perception, world, team);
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
