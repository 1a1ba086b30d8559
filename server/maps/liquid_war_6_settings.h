/* The XML files of a Liquid War 6 map, whose elements each have a key and a value. */
#pragma once

#include "server/maps/map_builder.h"

/* Reads the title, rules, starts, hints and colours, and notes each key that it does not use. */
void sp_map_builder_read_liquid_war_6_settings(sp_map_builder *builder, const char *folder);
