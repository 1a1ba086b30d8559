#include "server/maps/own_rules.h"

#include <string.h>

int sp_rule_index(size_t offset) {
    int index = 0;
    while (SP_RULE_OPTIONS[index].offset != offset)
        index++;
    return index;
}

void sp_map_offer_rule(sp_named_map *map, int index, int64_t value) {
    const sp_option *rule = &SP_RULE_OPTIONS[index];
    if (map->own_rules >> index & 1) return;
    map->own_rules |= UINT64_C(1) << index;
    if (value < rule->min) value = rule->min;
    *(int *)((char *)&map->rules + rule->offset) = (int)(value > rule->max ? rule->max : value);
}

sp_rules sp_map_rules(const sp_named_map *map, sp_rules rules, uint64_t given) {
    uint64_t own = map->own_rules & ~given;
    for (uint64_t left = own; left; left &= left - 1) {
        size_t offset = SP_RULE_OPTIONS[sp_lowest_bit(left)].offset;
        memcpy((char *)&rules + offset, (const char *)&map->rules + offset, sizeof(int));
    }
    if (own & SP_RULE_BIT(wrap_mirror)) rules.wrap_mirror &= rules.wrap;
    return rules;
}
