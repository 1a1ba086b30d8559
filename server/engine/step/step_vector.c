/* The step in vectors. It is built once for each instruction set, and must equal `step_scalar.c`
 * bit for bit.
 *
 * A direction is a byte with one bit set, so "which neighbours aim at me" is an OR of eight shifted
 * loads. The three passes go down a band one strip of rows at a time, each a row behind the one
 * before, and keep their results in planes of the strip's size, which stay in the cache.
 *
 * Most of an army only marches, and then neither owners nor health need following. So a survey
 * sorts each strip's vectors into kinds, and a pass has a loop for each kind, with few branches. */
#include "common/base/prefetch.h"
#include "server/engine/step/joins.h"
#include "server/engine/step/kernels.h"
#include "server/engine/step/vector/commit.h"
#include "server/engine/step/vector/intend.h"

INLINE team_table team_table_of(const uint8_t *bytes) {
    return (team_table){{lanes_table(bytes), lanes_table(bytes + 16)}, bytes};
}

static void prepare_team_tables(band *self) {
    scratch *own = self->scratch;
    for (int team = 0; team < sp_max(sp_divide_up(self->step.teams, 16) * 16, FEW_TEAMS); team++) {
        int known = sp_min(team, self->step.teams - 1);
        const sp_team_params *params = &self->step.params[known];
        own->sides[team] = self->step.sides[known];
        own->frontal_hits[team] = params->frontal_hit;
        own->glancing_hits[team] = params->glancing_hit;
        own->vulnerabilities[team] = params->vulnerability;
        own->speeds[team] = params->speed;
    }
    self->sides = team_table_of(own->sides);
    self->frontal_hits = team_table_of(own->frontal_hits);
    self->glancing_hits = team_table_of(own->glancing_hits);
    self->vulnerabilities = team_table_of(own->vulnerabilities);
    self->speeds = team_table_of(own->speeds);
}

/* By sector, the preferred directions whose ranks are the bits of `ranks`. */
static lanes sector_table(unsigned ranks) {
    uint8_t table[16] = {0};
    for (int sector = 0; sector < 16; sector++)
        for (int rank = 0; rank < SP_PREFERENCES; rank++)
            table[sector] |= (ranks >> rank & 1) << sp_preferred_direction(sector, rank);
    return lanes_table(table);
}

static void prepare_tables(band *self) {
    uint8_t table[SP_SPAN];
    self->fronts = sector_table(1);
    self->nearest_rounds[0] = sector_table(1 | 2 | 4 | 8);
    self->nearest_rounds[1] = sector_table(1 | 2);
    self->nearest_rounds[2] = sector_table(1 | 4);
    EACH_DIRECTION(d)
        self->bits[d] = lanes_all((uint8_t)(1 << d));
    self->low_nibble = lanes_all(15);
    self->jitter_mask = lanes_all(SP_JITTER - 1);
    self->healing = lanes_all(self->step.healing);
    self->converted_wounds = lanes_all(SP_FULL_HEALTH - self->step.converted_health);
    for (int round = 0; round < TIE_ROUNDS; round++) {
        memset(table, 0, sizeof table);
        for (int tie = 0; tie < 16; tie++)
            for (int rank = 0; rank < SP_DIRECTIONS; rank++)
                if (!(rank & 4 >> round)) table[tie] |= 1 << sp_tied_direction(tie, rank);
        self->tie_rounds[round] = lanes_table(table);
    }
    self->act_chance = lanes_table(self->step.act_chance);
    for (int lane = 0; lane < LANES; lane++)
        table[lane] = (uint8_t)lane;
    self->lane_numbers = lanes_load(table);
}

static void find_noise(band *self, row_range rows) {
    const sp_step *step = &self->step;
    for (int i = rows.top; i < rows.bottom; i++) {
        int y = self->origin + i;
        row *own = &self->rows[i];
        ptrdiff_t cell = (ptrdiff_t)y * self->before.stride;
        own->noise = sp_step_noise(step, y) - step->noise - cell;
        own->all_act = step->act_chance[SP_AURA_NONE] == SP_FULL_ACT_CHANCE &&
                       !step->scales_speeds && !(step->ground->auras && step->ground->spans[y]);
        if (!own->all_act) own->act_noise = sp_step_act_noise(step, y) - step->noise - cell;
    }
}

/* The rows of the strip that a stage takes on, if it is `lead` rows ahead of the last pass. It
 * covers as many on each side of the band, but for the map's first and last rows, which are wall.
 */
static row_range stage_rows(const band *self, row_range whole, int count, int lead) {
    int top = sp_max(whole.top - lead, 1) - self->origin;
    int bottom = self->before.height - 1 - self->origin;
    return (row_range){sp_max(1 + lead, top), sp_min(1 + count + lead, bottom)};
}

/* Unless this is inlined first, gcc finds that it has no effect and drops the call. */
INLINE void prefetch_wounds(const band *self, row_range rows) {
    EACH_SPAN(span, self->before.wounded, rows, self->before.stride / SP_SPAN) {
        __builtin_prefetch(self->before.wounds + span * SP_SPAN);
        __builtin_prefetch(self->after.wounds + span * SP_SPAN);
    }
}

/* Commits `count` rows, if they are in the band, and goes ahead with what the next ones need. */
static void step_strip(band *self, row_range whole, int count) {
    size_t columns = (size_t)self->survey.columns;
    for (int plane = OWNER; plane <= CONTENTS; plane++)
        memset(SURVEYED(&self->survey, plane) + SHARED_ROWS * columns, 0, count * columns + 1);
    row_range read = board_rows(self, stage_rows(self, whole, count, SURVEY_LEAD));
    prefetch_wounds(self, read);
    survey_read(&self->survey, self->before, self->origin, read);
    survey_classify(&self->survey, (row_range){3, 3 + count});

    memset(self->scratch->planes[AIMS] + SP_SPAN + 3 * self->stride, 0, count * self->stride + 1);
    row_range intended = stage_rows(self, whole, count, 2);
    find_noise(self, (row_range){sp_max(1, 1 - self->origin), intended.bottom});
    if (self->step.teams > FEW_TEAMS)
        intend_many_rows(self, intended);
    else
        (self->step.scales_speeds ? intend_scaled_rows : intend_rows)(self, intended);
    resolve_rows(self, stage_rows(self, whole, count, 1));
    commit_rows(self, stage_rows(self, whole, count, 0));
}

/* Moves the strip down by `count` rows, with those rows of each plane that are still to be read. */
static void slide_strip(band *self, int count) {
    static const row_range NEEDED[PLANES] = {[AIMS] = {1, 3},
                                             [ENTRIES] = {0, 2},
                                             [ARRIVALS] = {1, 2},
                                             [FORCES] = {0, 3},
                                             [FRIENDS] = {1, 3}};
    for (int plane = 0; plane < PLANES; plane++) {
        uint8_t *to = self->scratch->planes[plane] + SP_SPAN + NEEDED[plane].top * self->stride;
        memmove(to, to + count * self->stride,
                (NEEDED[plane].bottom - NEEDED[plane].top) * self->stride);
    }
    size_t columns = (size_t)self->survey.columns;
    for (int plane = 0; plane < SURVEY_PLANES; plane++) {
        uint8_t *to = SURVEYED(&self->survey, plane);
        memmove(to, to + count * columns, SHARED_ROWS * columns);
    }
    self->origin += count;
}

void SP_STEP_KERNEL(const sp_step *step, int top, int bottom, int *gains) {
    scratch written;
    int stride = step->before->stride;
    band self = {.step = *step,
                 .before = *step->before,
                 .after = *step->after,
                 .patterns = step->terrain->patterns,
                 .pattern_of = step->terrain->pattern_of,
                 .first_run = step->terrain->first_run,
                 .scratch = &written,
                 .origin = sp_max(top - SURVEY_LEAD, 1) - SHARED_ROWS,
                 .stride = (size_t)stride,
                 .row_reciprocal = UINT32_MAX / (uint32_t)(stride / LANES) + UINT64_C(1),
                 .survey.columns = stride / LANES};
    self.gains = gains;
    sp_prefetch(step->noise, SP_NOISE_PERIOD + self.stride);
    prepare_tables(&self);
    prepare_team_tables(&self);
    memset(written.planes[AIMS] + SP_SPAN, 0, 3 * self.stride);
    int most = sp_min(MAX_STRIP_CELLS / stride, MAX_STRIP_ROWS) - SHARED_ROWS;
    self.next_strip = (size_t)(most + 2) * self.stride;
    for (;; slide_strip(&self, most)) {
        int left = bottom - (self.origin + 1);
        step_strip(&self, (row_range){top, bottom}, sp_min(left, most));
        if (left <= most) break;
    }
    if (step->before->wrap.joins.joined) sp_step_joins(step, top, bottom, gains);
}
