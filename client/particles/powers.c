#include "client/particles/powers.h"

#include "client/particles/draw.h"
#include "client/particles/xyz.h"
#include "common/base/position.h"

#include <string.h>

static const float PULSE_SECONDS = 0.5F;

/* So that no one effect takes the whole pool. */
enum { GROUND_BUDGET = 2000, PULSE_BUDGET = 1000, PROJECTILE_BUDGET = 2000 };

/* By the protocol's numbers. */
static const struct {
    const char *ground, *pulse;
    uint32_t rgb;
} AURAS[] = {{NULL, NULL, 0xc0c8d8},
             {"ground-slow", "aura-slow", 0x6cc8ff},
             {"ground-haste", "aura-haste", 0xffd84a},
             {"ground-heal", "aura-heal", 0x5cf08a},
             {"ground-hurt", "aura-hurt", 0xff5a3c},
             {"ground-stun", "aura-stun", 0xc58cff}};

static int known_aura(int aura) {
    return aura > 0 && aura < SP_COUNT(AURAS) ? aura : 0;
}

uint32_t sp_power_rgb(int power) {
    switch (power) {
    case SP_GAME_EFFECTS_RAGE: return 0xff9a2e;
    case SP_GAME_EFFECTS_SHIELD: return 0xcdf3ff;
    case SP_GAME_EFFECTS_SPRINT: return 0xc8ff5a;
    case SP_GAME_EFFECTS_ESCAPE: return 0xff8fd8;
    default: return AURAS[known_aura(power)].rgb;
    }
}

static sp_rgb rgb_of(uint32_t colour) {
    return (sp_rgb){(float)(colour >> 16 & 255) / 255, (float)(colour >> 8 & 255) / 255,
                    (float)(colour & 255) / 255};
}

static sp_xyz image_of(sp_wrap wrap, sp_position place, sp_point copy) {
    place = sp_position_image(wrap, place, copy);
    return (sp_xyz){place.x, place.y, 0};
}

/* Lists the copies of the map in which a line, widened by `reach`, lies over the map itself.
 * That copy comes first. */
static int list_copies(sp_wrap wrap, sp_position from, sp_position to, float reach,
                       sp_point copies[SP_FX_IMAGES]) {
    sp_box near = sp_wrap_near_copies(wrap);
    int count = 0;
    copies[count++] = (sp_point){0, 0};
    for (int y = near.top; y < near.bottom; y++) {
        for (int x = near.left; x < near.right && count < SP_FX_IMAGES; x++) {
            sp_xyz a = image_of(wrap, from, (sp_point){x, y});
            sp_xyz b = image_of(wrap, to, (sp_point){x, y});
            if ((x || y) && fmaxf(a.x, b.x) + reach > (float)wrap.tile.left &&
                fminf(a.x, b.x) - reach < (float)wrap.tile.right &&
                fmaxf(a.y, b.y) + reach > (float)wrap.tile.top &&
                fminf(a.y, b.y) - reach < (float)wrap.tile.bottom)
                copies[count++] = (sp_point){x, y};
        }
    }
    return count;
}

static void stop_images(sp_fx *fx, const sp_fx_id playing[SP_FX_IMAGES]) {
    for (int image = 0; image < SP_FX_IMAGES; image++)
        sp_fx_stop(fx, playing[image]);
}

void sp_fx_copy_name(char to[SP_EFFECT_WORD_BYTES], const char *name) {
    to[0] = '\0';
    if (name) strncat(to, name, SP_EFFECT_WORD_BYTES - 1);
}

static sp_fx_ground ground_from(const sp_game_effects_ground *listed, sp_wrap wrap) {
    sp_fx_ground ground = {.id = listed->id,
                           .radius = (float)sp_clamp(listed->radius, 1, SP_MAX_MAP_SIDE) + 0.5F,
                           .aura = known_aura(listed->aura)};
    sp_fx_copy_name(ground.effect, listed->effect);
    sp_fx_copy_name(ground.aura_effect, listed->aura_effect);
    sp_position centre = sp_position_of_cell(listed->x, listed->y);
    sp_point copies[SP_FX_IMAGES];
    ground.images = list_copies(wrap, centre, centre, ground.radius, copies);
    for (int image = 0; image < ground.images; image++)
        ground.at[image] = image_of(wrap, centre, copies[image]);
    return ground;
}

void sp_fx_grounds_list(sp_fx_grounds *grounds, sp_fx_context context,
                        const sp_game_effects_ground *listed, int count) {
    sp_fx_grounds old = *grounds;
    grounds->count = sp_clamp(count, 0, SP_GAME_EFFECTS_MAX_GROUNDS);
    for (int i = 0; i < grounds->count; i++) {
        int found = 0;
        while (found < old.count && old.items[found].id != listed[i].id)
            found++;
        grounds->items[i] =
            found < old.count ? old.items[found] : ground_from(&listed[i], context.wrap);
        if (found < old.count) old.items[found] = old.items[--old.count];
    }
    for (int i = 0; i < old.count; i++)
        stop_images(context.fx, old.items[i].playing);
}

/* A name that the set lacks gives way to the aura's own effect: a disc must never be invisible. */
static sp_fx_id start_on(const sp_fx_ground *ground, int image, sp_fx_context context,
                         const char *name, const char *default_name, sp_fx_settings settings) {
    const sp_fx_label labels[] = {{.name = "target", .at = ground->at[image]}, {0}};
    settings.share = context.share;
    settings.reach_x = settings.reach_y = ground->radius;
    return sp_fx_start(context.fx, sp_effect_set_find(context.set, name) ? name : default_name,
                       labels, &settings);
}

void sp_fx_grounds_play(sp_fx_grounds *grounds, sp_fx_context context, float seconds) {
    for (int i = 0; i < grounds->count; i++) {
        sp_fx_ground *ground = &grounds->items[i];
        for (int image = 0; image < ground->images; image++)
            if (!sp_fx_running(context.fx, ground->playing[image]))
                ground->playing[image] =
                    start_on(ground, image, context, ground->effect, AURAS[ground->aura].ground,
                             (sp_fx_settings){.budget = GROUND_BUDGET});
        ground->until_pulse -= seconds;
        if (ground->until_pulse > 0) continue;
        ground->until_pulse += PULSE_SECONDS;
        for (int image = 0; image < ground->images; image++)
            start_on(ground, image, context, ground->aura_effect, AURAS[ground->aura].pulse,
                     (sp_fx_settings){.stop_after = PULSE_SECONDS, .budget = PULSE_BUDGET});
    }
}

void sp_fx_grounds_outline(const sp_fx_grounds *grounds, const sp_canvas *canvas) {
    static const sp_effect_appearance RING = {.shape = SP_SHAPE_RING};
    for (const sp_fx_ground *each = grounds->items; each < grounds->items + grounds->count; each++)
        for (int image = 0; image < each->images; image++)
            sp_fx_draw_particle(&(sp_fx_particle){.at = each->at[image],
                                                  .size = 2 * each->radius,
                                                  .colour = rgb_of(AURAS[each->aura].rgb),
                                                  .alpha = 0.7F,
                                                  .appearance = &RING},
                                canvas);
}

sp_fx_settings sp_fx_coloured(sp_fx_context context, uint32_t colour) {
    return (sp_fx_settings){.has_colour = true, .colour = rgb_of(colour), .share = context.share};
}

/* One that is first seen in mid-flight flies the rest of the way. */
static sp_fx_id launch(const sp_game_effects_projectile *shot, sp_fx_context context,
                       const sp_game_effects_frame *frame, sp_xyz from, sp_xyz to) {
    from = sp_xyz_between(to, from,
                          (float)shot->ticks_left / (float)sp_max(shot->ticks, shot->ticks_left));
    const sp_fx_label labels[] = {
        {.name = "target", .at = to}, {.name = "source", .at = from}, {0}};
    float seconds = (float)shot->ticks_left / (float)sp_max(frame->tick_rate, 1);
    sp_fx_settings settings = sp_fx_coloured(context, frame->teams[shot->team].colour);
    settings.budget = PROJECTILE_BUDGET;
    float units = sp_xyz_length(sp_xyz_subtract(to, from)) / SP_EFFECT_UNIT;
    return sp_fx_projectile(context.fx, units / seconds, "projectile", labels, &settings);
}

static void launch_images(const sp_game_effects_projectile *shot, sp_fx_context context,
                          const sp_game_effects_frame *frame, sp_fx_id playing[SP_FX_IMAGES]) {
    if (context.share == 0 || shot->ticks_left <= 0 || shot->team < 0 ||
        shot->team >= frame->team_count)
        return;
    sp_wrap wrap = context.wrap;
    sp_position from = sp_position_of_cell(shot->from_x, shot->from_y);
    sp_position to = sp_position_near(wrap, sp_position_of_cell(shot->to_x, shot->to_y), from);
    sp_point copies[SP_FX_IMAGES];
    for (int image = list_copies(wrap, from, to, 0, copies); image--;)
        playing[image] = launch(shot, context, frame, image_of(wrap, from, copies[image]),
                                image_of(wrap, to, copies[image]));
}

void sp_fx_flights_list(sp_fx_flights *flights, sp_fx_context context,
                        const sp_game_effects_frame *frame) {
    sp_fx_flights old = *flights;
    *flights = (sp_fx_flights){
        .count = sp_clamp(frame->projectile_count, 0, SP_GAME_EFFECTS_MAX_PROJECTILES)};
    for (int i = 0; i < flights->count; i++) {
        const sp_game_effects_projectile *shot = &frame->projectiles[i];
        int found = 0;
        while (found < old.count && old.ids[found] != shot->id)
            found++;
        flights->ids[i] = shot->id;
        if (found == old.count) {
            launch_images(shot, context, frame, flights->playing[i]);
            continue;
        }
        memcpy(flights->playing[i], old.playing[found], sizeof old.playing[found]);
        memset(old.playing[found], 0, sizeof old.playing[found]);
    }
    for (int i = 0; i < old.count; i++)
        stop_images(context.fx, old.playing[i]);
}
