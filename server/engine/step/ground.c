#include "server/engine/step/ground.h"

#include <stdlib.h>
#include <string.h>

bool sp_ground_create(sp_ground *ground, const sp_map *map, const sp_terrain *terrain) {
    *ground = (sp_ground){.map = map,
                          .stride = terrain->stride,
                          .auras = sp_plane_create(terrain),
                          .spans = calloc((size_t)map->height, sizeof *ground->spans)};
    if (!ground->auras || !ground->spans) return false;
    if (map->auras) sp_ground_paint(ground, (sp_box){0, 0, map->width, map->height}, NULL, 0);
    return true;
}

void sp_ground_destroy(sp_ground *ground) {
    sp_plane_destroy(ground->auras);
    free(ground->spans);
    *ground = (sp_ground){0};
}

sp_box sp_ground_box(const sp_ground *ground, const sp_ground_effect *effect) {
    return (sp_box){sp_max(effect->centre.x - effect->radius, 0),
                    sp_max(effect->centre.y - effect->radius, 0),
                    sp_min(effect->centre.x + effect->radius + 1, ground->map->width),
                    sp_min(effect->centre.y + effect->radius + 1, ground->map->height)};
}

static void paint_chord(uint8_t *row, int y, sp_box box, const sp_ground_effect *effect) {
    int rise = y - effect->centre.y;
    if (abs(rise) > effect->radius) return;
    int reach = (int)sp_square_root((uint64_t)(effect->radius * effect->radius - rise * rise));
    int left = sp_max(effect->centre.x - reach, box.left);
    int right = sp_min(effect->centre.x + reach + 1, box.right);
    if (left < right) memset(row + left, (int)effect->aura, (size_t)(right - left));
}

static uint64_t renew_spans(uint64_t spans, const uint8_t *row, sp_box box) {
    for (int span = box.left / SP_SPAN; span * SP_SPAN < box.right; span++) {
        uint8_t any = 0;
        for (int i = 0; i < SP_SPAN; i++)
            any |= row[span * SP_SPAN + i];
        spans = (spans & ~(UINT64_C(1) << span)) | (uint64_t)(any != 0) << span;
    }
    return spans;
}

void sp_ground_paint(sp_ground *ground, sp_box box, const sp_ground_effect *effects, int count) {
    const sp_map *map = ground->map;
    size_t width = (size_t)(box.right - box.left);
    for (int y = box.top; y < box.bottom; y++) {
        uint8_t *row = ground->auras + (size_t)y * ground->stride;
        if (map->auras)
            memcpy(row + box.left, map->auras + (size_t)y * map->width + box.left, width);
        else
            memset(row + box.left, SP_AURA_NONE, width);
        for (int i = 0; i < count; i++)
            paint_chord(row, y, box, &effects[i]);
        ground->spans[y] = renew_spans(ground->spans[y], row, box);
    }
}

/* With no branch, so that a compiler vectorises it. Returns whether any wound is left. */
static bool apply_to_span(const uint8_t *restrict auras, const uint8_t *restrict owners,
                          uint8_t *restrict wounds) {
    uint8_t any = 0;
    for (int i = 0; i < SP_SPAN; i++) {
        int change = (auras[i] == SP_AURA_HURT) * SP_GROUND_HURT -
                     (auras[i] == SP_AURA_HEAL) * SP_GROUND_HEALING;
        wounds[i] = (uint8_t)sp_clamp(wounds[i] + change, 0, owners[i] ? SP_FULL_HEALTH - 1 : 0);
        any |= wounds[i];
    }
    return any;
}

void sp_ground_apply_auras(const sp_ground *ground, sp_board *board, int top, int bottom) {
    for (int y = top; ground->auras && y < bottom; y++) {
        for (uint64_t spans = ground->spans[y] & board->occupied[y]; spans; spans &= spans - 1) {
            int cell = y * ground->stride + sp_lowest_bit(spans) * SP_SPAN;
            if (apply_to_span(ground->auras + cell, board->owners + cell, board->wounds + cell))
                board->wounded[y] |= spans & -spans;
        }
    }
}

void sp_ground_act_chance(int pace, uint8_t act_chance[SP_AURA_KINDS]) {
    int normal = SP_FULL_ACT_CHANCE * pace / 100;
    memset(act_chance, normal, SP_AURA_KINDS);
    act_chance[SP_AURA_SLOW] = (uint8_t)sp_divide_up(normal, 3);
    act_chance[SP_AURA_HASTE] = SP_FULL_ACT_CHANCE;
    act_chance[SP_AURA_STUN] = 0;
}
