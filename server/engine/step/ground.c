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

enum { MAX_IMAGES = 9 };

/* A disc, and its images beyond each join. Returns how many. */
static int find_images(const sp_map *map, sp_ground_effect effect, sp_ground_effect *images) {
    sp_wrap wrap = sp_map_wrap(map);
    sp_box copies = sp_wrap_near_copies(wrap);
    int count = 0;
    for (int y = copies.top; y < copies.bottom; y++) {
        for (int x = copies.left; x < copies.right; x++) {
            images[count] = effect;
            images[count++].centre = sp_wrap_image(wrap, effect.centre, (sp_point){x, y});
        }
    }
    return count;
}

static sp_box box_of(const sp_ground_effect *disc) {
    return (sp_box){disc->centre.x - disc->radius, disc->centre.y - disc->radius,
                    disc->centre.x + disc->radius + 1, disc->centre.y + disc->radius + 1};
}

static void paint_chord(uint8_t *row, int y, sp_box box, const sp_ground_effect *effect) {
    int rise = y - effect->centre.y;
    int reach = (int)sp_square_root((uint64_t)(effect->radius * effect->radius - rise * rise));
    int left = sp_max(effect->centre.x - reach, box.left);
    int right = sp_min(effect->centre.x + reach + 1, box.right);
    if (left < right) memset(row + left, (int)effect->aura, (size_t)(right - left));
}

static void paint_disc(sp_ground *ground, sp_box box, const sp_ground_effect *effect) {
    sp_ground_effect images[MAX_IMAGES];
    for (int i = 0, count = find_images(ground->map, *effect, images); i < count; i++) {
        sp_box part = sp_box_overlap(box, box_of(&images[i]));
        for (int y = part.top; part.left < part.right && y < part.bottom; y++)
            paint_chord(ground->auras + (size_t)y * ground->stride, y, part, &images[i]);
    }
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
    }
    for (int i = 0; i < count; i++)
        paint_disc(ground, box, &effects[i]);
    for (int y = box.top; y < box.bottom; y++)
        ground->spans[y] =
            renew_spans(ground->spans[y], ground->auras + (size_t)y * ground->stride, box);
}

void sp_ground_repaint(sp_ground *ground, const sp_ground_effect *changed,
                       const sp_ground_effect *effects, int count) {
    sp_box whole = {0, 0, ground->map->width, ground->map->height};
    sp_ground_effect images[MAX_IMAGES];
    for (int i = find_images(ground->map, *changed, images); i--;) {
        sp_box box = sp_box_overlap(whole, box_of(&images[i]));
        if (!sp_box_is_empty(box)) sp_ground_paint(ground, box, effects, count);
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

/* A span's auras as its particles feel them. Returns `felt`. */
static const uint8_t *spare(const uint8_t *auras, const uint8_t *owners, const sp_team_set *immune,
                            uint8_t *felt) {
    for (int i = 0; i < SP_SPAN; i++) {
        bool spared = auras[i] == SP_AURA_HURT && owners[i] != SP_EMPTY &&
                      sp_team_set_has(*immune, owners[i] - 1);
        felt[i] = spared ? SP_AURA_NONE : auras[i];
    }
    return felt;
}

void sp_ground_apply_auras(const sp_ground *ground, sp_board *board, sp_team_set immune, int top,
                           int bottom) {
    for (int y = top; ground->auras && y < bottom; y++) {
        for (uint64_t spans = ground->spans[y] & board->occupied[y]; spans; spans &= spans - 1) {
            int cell = y * ground->stride + sp_lowest_bit(spans) * SP_SPAN;
            const uint8_t *auras = ground->auras + cell;
            uint8_t felt[SP_SPAN];
            if (sp_team_set_any(immune)) auras = spare(auras, board->owners + cell, &immune, felt);
            if (apply_to_span(auras, board->owners + cell, board->wounds + cell))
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
