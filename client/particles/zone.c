#include "client/particles/zone.h"

#include "client/particles/xyz.h"

static const float SKIN = 0.5F; /* half the least thickness, in cells */

sp_fx_zone sp_fx_zone_place(const sp_effect_zone *zone, sp_xyz origin, sp_xyz end, sp_xyz cells) {
    float across = sp_fx_min(cells.x, cells.y);
    sp_fx_zone placed = {.kind = zone->kind,
                         .origin = origin,
                         .radius = {zone->radius.min * across, zone->radius.max * across},
                         .height = zone->height * cells.z};
    sp_xyz *sides = placed.sides;
    sp_xyz first = sp_xyz_multiply(zone->first, cells);
    if (zone->kind == SP_ZONE_LINE) {
        sides[0] = sp_xyz_subtract(end, origin);
    } else if (zone->kind == SP_ZONE_PARALLELOGRAM) {
        sides[0] = first;
        sides[1] = sp_xyz_multiply(zone->second, cells);
    } else if (zone->kind == SP_ZONE_CUBE) {
        sides[0].x = first.x;
        sides[1].y = first.y;
        sides[2].z = first.z;
    } else if (zone->kind == SP_ZONE_CYLINDER) {
        sides[2] = sp_xyz_unit(zone->first);
        sp_xyz other = fabsf(sides[2].y) < 0.9F ? (sp_xyz){0, 1, 0} : (sp_xyz){1, 0, 0};
        sides[0] = sp_xyz_unit(sp_xyz_cross(other, sides[2]));
        sides[1] = sp_xyz_cross(sides[2], sides[0]);
    } else if (zone->kind == SP_ZONE_CAP) {
        sp_xyz rim = sp_xyz_heading(zone->opening / 2 * SP_FX_DEGREE);
        placed.cosine = rim.x;
        placed.sine = sp_fx_max(rim.y, 0);
    }
    return placed;
}

/* Area grows with the square of the radius, and volume with its cube. */
static sp_xyz sample_cylinder(const sp_fx_zone *zone, float a, float b, float c) {
    sp_effect_range radius = zone->radius;
    float reach = sqrtf(sp_fx_mix(radius.min * radius.min, radius.max * radius.max, a));
    sp_xyz flat = sp_xyz_scale(sp_xyz_heading(b * SP_FX_TURN), reach);
    sp_xyz point = sp_xyz_along(zone->origin, zone->sides[0], flat.x);
    point = sp_xyz_along(point, zone->sides[1], flat.y);
    return sp_xyz_along(point, zone->sides[2], c * zone->height);
}

static sp_xyz sample_cap(const sp_fx_zone *zone, float a, float b, float c) {
    double inner = zone->radius.min;
    double outer = zone->radius.max;
    float reach = (float)cbrt(inner * inner * inner * (1 - a) + outer * outer * outer * a);
    float up = sp_fx_mix(1, zone->cosine, c); /* slices of one height have one area */
    sp_xyz direction =
        sp_xyz_scale(sp_xyz_heading(b * SP_FX_TURN), sqrtf(sp_fx_max(1 - up * up, 0)));
    direction.z = up;
    return sp_xyz_along(zone->origin, direction, reach);
}

static sp_xyz along_sides(const sp_fx_zone *zone, float a, float b, float c) {
    sp_xyz point = sp_xyz_along(zone->origin, zone->sides[0], a);
    return sp_xyz_along(sp_xyz_along(point, zone->sides[1], b), zone->sides[2], c);
}

sp_xyz sp_fx_zone_sample(const sp_fx_zone *zone, uint64_t *rng) {
    float a = sp_fx_chance(rng);
    float b = sp_fx_chance(rng);
    float c = sp_fx_chance(rng);
    if (zone->kind == SP_ZONE_CYLINDER) return sample_cylinder(zone, a, b, c);
    if (zone->kind == SP_ZONE_CAP) return sample_cap(zone, a, b, c);
    return along_sides(zone, a, b, c);
}

sp_xyz sp_fx_zone_centre(const sp_fx_zone *zone) {
    if (zone->kind == SP_ZONE_CYLINDER) return along_sides(zone, 0, 0, zone->height / 2);
    return along_sides(zone, 0.5F, 0.5F, 0.5F);
}

/* How far `value` is outside the span between `a` and `b`; inside, it is 0 or less. */
static float outside(float value, float a, float b) {
    return fabsf(value - (a + b) / 2) - sp_fx_max(fabsf(b - a) / 2, SKIN);
}

static float from_line(sp_xyz point, sp_xyz side) {
    float share = sp_limit(sp_xyz_dot(point, side) / sp_xyz_dot(side, side), 0, 1);
    return sp_xyz_length(sp_xyz_along(point, side, -share));
}

static float from_parallelogram(sp_xyz point, sp_xyz first, sp_xyz second) {
    sp_xyz normal = sp_xyz_cross(first, second);
    float area = sp_xyz_dot(normal, normal);
    float a = sp_xyz_dot(sp_xyz_cross(point, second), normal);
    float b = sp_xyz_dot(sp_xyz_cross(first, point), normal);
    if (a > 0 && a < area && b > 0 && b < area)
        return fabsf(sp_xyz_dot(point, normal)) / sqrtf(area);
    float near = sp_fx_min(from_line(point, first), from_line(point, second));
    return sp_fx_min(near, sp_fx_min(from_line(sp_xyz_subtract(point, second), first),
                                     from_line(sp_xyz_subtract(point, first), second)));
}

static float from_cap(const sp_fx_zone *zone, sp_xyz point) {
    float shell = outside(sp_xyz_length(point), zone->radius.min, zone->radius.max);
    if (zone->sine <= 0 && zone->cosine < 0) return shell;
    float level = sqrtf(point.x * point.x + point.y * point.y);
    float cone = level * zone->cosine - point.z * zone->sine;
    bool needle = zone->cosine > 0 && zone->sine * zone->radius.max < SKIN;
    if (needle) cone = sp_fx_max(cone, -point.z) - SKIN;
    return sp_fx_max(shell, cone);
}

/* No more than the distance to the zone, and 0 or less only inside it. */
static float clearance(const sp_fx_zone *zone, sp_xyz place) {
    sp_xyz point = sp_xyz_subtract(place, zone->origin);
    const sp_xyz *sides = zone->sides;
    switch (zone->kind) {
    case SP_ZONE_CUBE:
        return sp_fx_max(
            sp_fx_max(outside(point.x, 0, sides[0].x), outside(point.y, 0, sides[1].y)),
            outside(point.z, 0, sides[2].z));
    case SP_ZONE_CYLINDER: {
        float up = sp_xyz_dot(point, sides[2]);
        float out = sp_xyz_length(sp_xyz_along(point, sides[2], -up));
        return sp_fx_max(outside(up, 0, zone->height),
                         outside(out, zone->radius.min, zone->radius.max));
    }
    case SP_ZONE_CAP: return from_cap(zone, point);
    case SP_ZONE_PARALLELOGRAM: return from_parallelogram(point, sides[0], sides[1]) - SKIN;
    default: return from_line(point, sides[0]) - SKIN;
    }
}

/* Walks the path in strides that the clearance shows to be safe. */
bool sp_fx_zone_catches(const sp_fx_zone *zone, sp_xyz from, sp_xyz to) {
    enum { MAX_STRIDES = 64 };
    if (clearance(zone, to) <= 0) return true;
    float length = sp_xyz_length(sp_xyz_subtract(to, from));
    float walked = sp_fx_max(clearance(zone, from), SKIN / 2);
    for (int stride = 0; stride < MAX_STRIDES && walked < length; stride++) {
        float clear = clearance(zone, sp_xyz_between(from, to, walked / length));
        if (clear <= 0) return true;
        walked += sp_fx_max(clear, SKIN / 2);
    }
    return false;
}

void sp_fx_zone_bounds(const sp_fx_zone *zone, sp_xyz *low, sp_xyz *high) {
    float round = zone->radius.max + fabsf(zone->height) + 2 * SKIN;
    sp_xyz half = {round, round, round};
    for (int i = 0; i < 3; i++) {
        sp_xyz side = zone->sides[i];
        half = sp_xyz_along(half, (sp_xyz){fabsf(side.x), fabsf(side.y), fabsf(side.z)}, 0.5F);
    }
    *low = sp_xyz_subtract(sp_fx_zone_centre(zone), half);
    *high = sp_xyz_add(sp_fx_zone_centre(zone), half);
}
