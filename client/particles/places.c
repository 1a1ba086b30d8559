/* Where a file's positions and zones are on the map. */
#include "client/particles/emitter.h"

static sp_xyz follow(const sp_fx *fx, const sp_fx_label *label, float share) {
    const sp_fx_mover *mover = &fx->movers[label->mover];
    return mover->placed ? sp_xyz_between(mover->before, mover->after, share) : label->at;
}

/* What a position's coordinates count from. */
static sp_xyz base(const sp_fx *fx, const sp_fx_emitter *emitter, sp_effect_position position,
                   float share) {
    if (!position.label) return fx->centre;
    const sp_fx_label *label = &emitter->labels[position.label - 1];
    return position.follows ? follow(fx, label, share) : label->at;
}

static sp_xyz cube(float side) {
    return (sp_xyz){side, side, side};
}

/* It follows a mover that has not been placed, such as the cursor of a viewer who has none. */
bool sp_fx_is_nowhere(const sp_fx *fx, const sp_fx_emitter *emitter, sp_effect_position position) {
    int mover = position.label && position.follows ? emitter->labels[position.label - 1].mover : 0;
    return mover && !fx->movers[mover].placed;
}

sp_xyz sp_fx_locate(const sp_fx *fx, const sp_fx_emitter *emitter, sp_effect_position position,
                    float share) {
    return sp_xyz_along(base(fx, emitter, position, share), position.at, emitter->unit);
}

sp_fx_zone sp_fx_source_zone(const sp_fx *fx, const sp_fx_emitter *emitter, float seconds,
                             float share) {
    const sp_effect_zone *zone = &emitter->layer->zone;
    sp_xyz ends[2];
    for (int i = 0; i < 2; i++) {
        sp_effect_position position = i ? zone->end : zone->origin;
        sp_xyz from = base(fx, emitter, position, share);
        if (emitter->flight > 0) {
            float flown = (float)(emitter->clock - emitter->begin_at) + seconds * share;
            from = sp_xyz_between(emitter->launch.at, follow(fx, &emitter->target, share),
                                  sp_limit(flown / emitter->flight, 0, 1));
        }
        from = sp_xyz_along(from, emitter->source.offset, emitter->unit);
        ends[i] = sp_xyz_add(from, sp_xyz_multiply(position.at, emitter->zone_unit));
    }
    return sp_fx_zone_place(zone, ends[0], ends[1], emitter->zone_unit);
}

sp_fx_zone sp_fx_death_zone(const sp_fx *fx, const sp_fx_emitter *emitter) {
    const sp_effect_zone *zone = &emitter->layer->death_zone;
    return sp_fx_zone_place(zone, sp_fx_locate(fx, emitter, zone->origin, 1),
                            sp_fx_locate(fx, emitter, zone->end, 1), cube(emitter->unit));
}

/* Here coordinates are a velocity, and a label is the direction to it. */
sp_fx_zone sp_fx_velocity_zone(const sp_fx *fx, const sp_fx_emitter *emitter, sp_xyz from) {
    const sp_effect_zone *zone = &emitter->layer->spawn.velocity;
    sp_xyz ends[2];
    for (int i = 0; i < 2; i++) {
        sp_effect_position position = i ? zone->end : zone->origin;
        ends[i] = position.label ? sp_xyz_subtract(sp_fx_locate(fx, emitter, position, 1), from)
                                 : sp_xyz_scale(position.at, emitter->unit);
    }
    return sp_fx_zone_place(zone, ends[0], ends[1], cube(emitter->unit));
}
