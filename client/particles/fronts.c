#include "client/particles/fronts.h"

#include "common/base/numbers.h"

enum { MAX_BLOCKS = 40000 }; /* looked at in one picture */

/* Keeps an even sample of however many come, and in an even order. */
static void sample_clash(sp_fx_fronts *fronts, int *found, sp_fx_clash clash, uint64_t *rng) {
    int slot = (int)sp_random(rng, (uint32_t)++ * found);
    if (fronts->count < SP_FX_CLASHES) {
        fronts->clashes[fronts->count] = fronts->clashes[slot];
        fronts->count++;
    }
    if (slot < SP_FX_CLASHES) fronts->clashes[slot] = clash;
}

/* A picture can name more teams than a match has. */
static int team_of(uint16_t block) {
    return sp_block_team(block) % SP_MAX_TEAMS;
}

void sp_fx_find_fronts(sp_fx_fronts *fronts, const sp_picture *picture, sp_box cells,
                       const int sides[SP_MAX_TEAMS], uint64_t *rng) {
    sp_box box = sp_box_overlap(sp_box_coarsen(cells, picture->detail), picture->area);
    /* An army may since have left the part that is seen. */
    if (sp_box_size(box) < picture->width * picture->height) fronts->seen = SP_NO_TEAMS;
    fronts->count = 0;
    int skip = sp_box_size(box) / MAX_BLOCKS + 1;
    float detail = (float)picture->detail;
    int found = 0;
    int named = -1; /* by the last block that was not empty */
    int team = 0;
    for (int y = box.top + (int)sp_random(rng, (uint32_t)skip); y < box.bottom; y += skip) {
        const uint16_t *row = picture->blocks + y * picture->stride;
        for (int x = box.left; x < box.right; x++) {
            if (!row[x]) continue;
            if (sp_block_team(row[x]) != named) {
                named = sp_block_team(row[x]);
                team = team_of(row[x]);
                sp_team_set_add(&fronts->seen, team);
            }
            sp_xyz at = {(x + 0.5F) * detail, (y + 0.5F) * detail, 0};
            fronts->sightings[team] = at;
            const uint16_t neighbours[] = {row[x + 1], row[x + picture->stride]};
            for (int i = 0; i < 2; i++) {
                if (!neighbours[i] || sp_block_team(neighbours[i]) == named) continue;
                int other = team_of(neighbours[i]);
                if (sides[other] == sides[team]) continue;
                sp_xyz between = {at.x + (i ? 0 : detail / 2), at.y + (i ? detail / 2 : 0), 0};
                sample_clash(fronts, &found,
                             (sp_fx_clash){between, sp_random(rng, 2) ? team : other}, rng);
            }
        }
    }
    fronts->length = (float)found * (float)skip * detail;
}
