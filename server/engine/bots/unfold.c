#include "server/engine/bots/unfold.h"

sp_heading sp_heading_at(const sp_map *map, sp_point place, sp_heading heading) {
    if (!map->joins.mirrored) return heading;
    sp_wrap wrap = sp_map_wrap(map);
    int flips = sp_wrap_flips(wrap, sp_wrap_copy_at(wrap, place));
    if (flips & SP_AXIS_X) heading = (sp_heading)(128 - heading);
    return flips & SP_AXIS_Y ? (sp_heading)-heading : heading;
}

sp_point sp_place_near(const sp_map *map, sp_point place, sp_point near) {
    if (!map->joins.joined) return place;
    sp_wrap wrap = sp_map_wrap(map);
    sp_point way = sp_wrap_offset(wrap, sp_wrap_fold(wrap, near), sp_wrap_fold(wrap, place));
    int flips = sp_wrap_flips(wrap, sp_wrap_copy_at(wrap, near));
    return (sp_point){near.x + (flips & SP_AXIS_X ? -way.x : way.x),
                      near.y + (flips & SP_AXIS_Y ? -way.y : way.y)};
}

static void unfold(const sp_map *map, sp_glimpse *army, sp_point home) {
    army->core = sp_place_near(map, army->core, home);
    for (int i = 0; i < army->scout_count; i++)
        army->scouts[i] = sp_place_near(map, army->scouts[i], army->core);
    for (sp_contact *at = army->contacts; at < army->contacts + army->contact_count; at++) {
        at->place = sp_place_near(map, at->place, army->core);
        at->facing = sp_heading_at(map, at->place, at->facing);
    }
}

const sp_glimpse *sp_unfold_glimpses(sp_perception *perception, const sp_world *world, int team,
                                     sp_team_set seen) {
    const sp_map *map = world->setup.layout->map;
    if (!map->joins.joined) return perception->glimpses;
    SP_EACH_TEAM(other, seen) {
        perception->unfolded[other] = perception->glimpses[other];
        unfold(map, &perception->unfolded[other], perception->glimpses[team].core);
    }
    return perception->unfolded;
}
