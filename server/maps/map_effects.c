#include "server/maps/map_effects.h"

#include "server/effects/catalog.h"

#include <string.h>

/* Number 0 is the weather, and each disc has two. A name may be empty. */
static const char *effect_name(const sp_map *map, int number) {
    if (!number) return map->look.weather;
    const sp_disc *disc = &map->discs[(number - 1) / 2];
    return number % 2 ? disc->effect : disc->aura_effect;
}

bool sp_map_next_missing_effect(const sp_map *map, const uint8_t *set, size_t size, int *position,
                                sp_error *error) {
    while (*position <= 2 * map->disc_count) {
        int number = (*position)++;
        const char *name = effect_name(map, number);
        int first = 0;
        while (strcmp(effect_name(map, first), name) != 0)
            first++;
        if (*name && first == number && !sp_effects_require(set, size, name, error)) return true;
    }
    return false;
}

bool sp_map_check_effects(const sp_map *map, const uint8_t *set, size_t size, sp_error *error) {
    return !sp_map_next_missing_effect(map, set, size, &(int){0}, error);
}
