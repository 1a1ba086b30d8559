#include "server/engine/field/grouping.h"

enum { BATCH = 2048 };

void sp_group_by_key(const uint8_t *keys, uint32_t count, uint32_t *order) {
    for (uint32_t first = 0; first < count; first += BATCH) {
        uint32_t end = count - first > BATCH ? first + BATCH : count;
        uint32_t places[UINT8_MAX + 2] = {first};
        for (uint32_t i = first; i < end; i++)
            places[keys[i] + 1]++;
        for (int key = 0; key < UINT8_MAX; key++)
            places[key + 1] += places[key];
        for (uint32_t i = first; i < end; i++)
            order[places[keys[i]]++] = i;
    }
}
