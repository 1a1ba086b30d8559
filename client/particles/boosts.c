#include "client/particles/boosts.h"

#include "client/particles/xyz.h"

static const float BURSTS_A_TEAM = 110; /* a second */
static const float MAX_BURSTS = 330;
static const float BURST_SECONDS = 1;

enum { MAX_PROBES = 2000, BUDGET = 64 };

static const char *effect_of(const sp_game_effects_frame *frame, int team) {
    switch (team < frame->team_count ? frame->teams[team].power : 0) {
    case SP_GAME_EFFECTS_RAGE: return "power-rage";
    case SP_GAME_EFFECTS_SHIELD: return frame->crowded ? NULL : "power-shield";
    case SP_GAME_EFFECTS_SPRINT: return "power-sprint";
    default: return NULL;
    }
}

void sp_fx_play_boosts(sp_fx_context context, const sp_game_effects_frame *frame, sp_box cells,
                       float seconds, uint64_t *rng) {
    const sp_picture *picture = frame->picture;
    sp_box box = sp_box_overlap(sp_box_coarsen(cells, picture->detail), picture->area);
    int teams = 0;
    for (int team = 0; team < frame->team_count; team++)
        teams += effect_of(frame, team) != NULL;
    if (!teams || sp_box_is_empty(box)) return;
    float rate = sp_fx_min(BURSTS_A_TEAM * (float)teams, MAX_BURSTS) * context.share;
    int due = (int)(rate * seconds + sp_fx_chance(rng));
    float detail = (float)picture->detail;
    for (int probe = 0; due && probe < MAX_PROBES; probe++) {
        int x = box.left + (int)sp_random(rng, (uint32_t)(box.right - box.left));
        int y = box.top + (int)sp_random(rng, (uint32_t)(box.bottom - box.top));
        uint16_t block = picture->blocks[y * picture->stride + x];
        const char *name = block ? effect_of(frame, sp_block_team(block)) : NULL;
        if (!name) continue;
        sp_xyz at = {((float)x + sp_fx_chance(rng)) * detail, 0, 0};
        at.y = ((float)y + sp_fx_chance(rng)) * detail;
        const sp_fx_label labels[] = {{.name = "target", .at = at}, {0}};
        sp_fx_settings settings =
            sp_fx_coloured(context, frame->teams[sp_block_team(block)].colour);
        settings.stop_after = BURST_SECONDS;
        settings.budget = BUDGET;
        settings.scale = sp_fx_max(sqrtf((float)sp_box_size(cells) / (400 * 300)), 1);
        sp_fx_start(context.fx, name, labels, &settings);
        due--;
    }
}
