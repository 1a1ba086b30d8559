#include "server/effects/reader.h"

#include <math.h>

enum { POINT, LINE, PARALLELOGRAM, CUBE, DISC, CIRCLE, CYLINDER, SPHERE, SPHERE_CAP };

static const sp_effect_term ZONES[] = {
    [POINT] = {"PointZone", "[position]"},
    [LINE] = {"LineZone", "[start, end]"},
    [PARALLELOGRAM] = {"ParallelogramZone", "[corner, side1, side2]"},
    [CUBE] = {"CubeZone", "[corner, x, y, z]"},
    [DISC] = {"DiscZone", "[center, normal, outer, inner]"},
    [CIRCLE] = {"CircleZone", "[center, radius, inner]"},
    [CYLINDER] = {"CylinderZone", "[base, radius, height, inner]"},
    [SPHERE] = {"SphereZone", "[center, outer, inner]"},
    [SPHERE_CAP] = {"SphereCapZone", "[origin, minr, maxr, opening angle]"},
    {0}};

static const int KINDS[] = {SP_ZONE_POINT,    SP_ZONE_LINE,     SP_ZONE_PARALLELOGRAM,
                            SP_ZONE_CUBE,     SP_ZONE_CYLINDER, SP_ZONE_CYLINDER,
                            SP_ZONE_CYLINDER, SP_ZONE_CAP,      SP_ZONE_CAP};

static void read_round(sp_effect_values *values, int which, sp_effect_zone *zone) {
    zone->first = which == DISC ? sp_values_xyz(values) : (sp_xyz){0, 0, 1};
    if (zone->first.x == 0 && zone->first.y == 0 && zone->first.z == 0)
        sp_effect_refuse(values->reader, values->list,
                         "a disc's normal has no length. One that lies flat has [0, 0, 1].");
    float one = sp_values_within(values, 0, SP_EFFECT_MAX_NUMBER);
    if (which == CYLINDER) zone->height = sp_values_number(values);
    float other = sp_values_number_or(values, 0, SP_EFFECT_MAX_NUMBER, which == CIRCLE ? one : 0);
    zone->radius = (sp_effect_range){fminf(one, other), fmaxf(one, other)};
    zone->opening = which == SPHERE_CAP ? sp_values_within(values, 0, 360) : 360;
}

void sp_effect_read_zone(sp_effect_reader *reader, sp_json entry, sp_effect_zone *zone) {
    sp_effect_values values;
    int which = sp_values_open_term(&values, reader, entry, "zone", ZONES);
    if (which < 0) return;
    *zone = (sp_effect_zone){.kind = KINDS[which], .origin = sp_values_position(&values)};
    if (which == LINE) zone->end = sp_values_position(&values);
    if (which == PARALLELOGRAM || which == CUBE) zone->first = sp_values_xyz(&values);
    if (which == PARALLELOGRAM) zone->second = sp_values_xyz(&values);
    if (which >= DISC) read_round(&values, which, zone);
    sp_values_close(&values);
}
