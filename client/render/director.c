#include "client/render/director.h"

#define STAY_SECONDS 7.0F
#define MIN_GAIN 1.25F
#define FIGHT_SHARE 0.6F /* of each side of the screen */

void sp_director_hold(sp_director *director, sp_position place) {
    *director = (sp_director){true, place, STAY_SECONDS};
}

void sp_director_update(sp_director *director, const sp_census *census, sp_position screen,
                        float seconds) {
    sp_position extent = {FIGHT_SHARE * screen.x, FIGHT_SHARE * screen.y};
    sp_fight present = {0};
    if (director->has_place) {
        present = sp_census_fight_at(census, director->place, extent);
        director->place = present.centre;
        director->stay -= seconds;
    }
    if (director->stay > 0) return;
    sp_fight biggest = sp_census_biggest_fight(census, extent);
    if ((float)biggest.size > MIN_GAIN * (float)present.size)
        sp_director_hold(director, biggest.centre);
}
