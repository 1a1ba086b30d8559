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

void sp_fx_find_fronts(sp_fx_fronts *fronts, const sp_picture *picture,
                       const int sides[SP_MAX_TEAMS], uint64_t *rng) {
    fronts->count = 0;
    int skip = picture->width * picture->height / MAX_BLOCKS + 1;
    float detail = (float)picture->detail;
    int found = 0;
    for (int y = (int)sp_random(rng, (uint32_t)skip); y < picture->height; y += skip) {
        const uint16_t *row = picture->blocks + y * picture->stride;
        for (int x = 0; x < picture->width; x++) {
            if (!row[x]) continue;
            int team = sp_block_team(row[x]);
            sp_xyz at = {(x + 0.5F) * detail, (y + 0.5F) * detail, 0};
            fronts->seen |= 1U << team;
            fronts->sightings[team] = at;
            const uint16_t neighbours[] = {row[x + 1], row[x + picture->stride]};
            for (int i = 0; i < 2; i++) {
                int other = sp_block_team(neighbours[i]);
                if (!neighbours[i] || sides[other] == sides[team]) continue;
                sp_xyz between = {at.x + (i ? 0 : detail / 2), at.y + (i ? detail / 2 : 0), 0};
                sample_clash(fronts, &found,
                             (sp_fx_clash){between, sp_random(rng, 2) ? team : other}, rng);
            }
        }
    }
    fronts->length = (float)found * (float)skip * detail;
}
