/* The JSON file beside a picture. docs/maps.md describes it. */
#include "common/text/text.h"
#include "server/maps/currents.h"
#include "server/maps/map_builder.h"
#include "server/rules/combination.h"

#include <stdlib.h>
#include <string.h>

enum { VERSION = 1 };

static bool read_version(sp_json at, sp_error *error) {
    int version = VERSION;
    if (at.value && !sp_json_whole(at, 1, INT32_MAX, &version, error)) return false;
    return version == VERSION ||
           sp_json_fail(at, error, "this Spate reads version %d of map files. Get a newer one.",
                        VERSION);
}

static bool read_title(sp_map_builder *builder, sp_json at, sp_error *error) {
    const char *title;
    if (!at.value) return true;
    if (!sp_json_text(at, &title, error)) return false;
    if (strlen(title) >= SP_TITLE_BYTES)
        return sp_json_fail(at, error, "a title has at most %d bytes.", SP_TITLE_BYTES - 1);
    sp_map_builder_set_title(builder, title);
    return true;
}

/* The value is read as the same option's would be on the command line. */
static bool read_option(sp_json at, const sp_option *option, void *values, sp_error *error) {
    if (!at.value) return true;
    char typed[64];
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(at.spot, ",} \t\r\n"), at.spot);
    const char *text = json_is_string(at.value) ? json_string_value(at.value) : typed;
    char label[64];
    snprintf(label, sizeof label, "\"%s\"", option->name);
    sp_error cause;
    return sp_option_set_as(option, label, values, text, &cause) ||
           sp_json_fail(at, error, "%s", cause.text);
}

static bool read_shaping(sp_map_builder *builder, sp_json root, sp_error *error) {
    sp_map_options own = {0};
    for (const sp_option *option = SP_MAP_OPTIONS; option->name; option++)
        if (!read_option(sp_json_member(root, option->name), option, &own, error)) return false;
    builder->options.invert |= own.invert;
    if (!builder->options.scale) builder->options.scale = own.scale;
    return true;
}

static bool read_rules(sp_named_map *named, sp_json at, sp_error *error) {
    if (!at.value) return true;
    const char *names[SP_RULE_COUNT + 1] = {0};
    for (int i = 0; i < SP_RULE_COUNT; i++)
        names[i] = SP_RULE_OPTIONS[i].name;
    if (!sp_json_object(at, names, error)) return false;
    for (int i = 0; names[i]; i++) {
        sp_json rule = sp_json_member(at, names[i]);
        if (!read_option(rule, &SP_RULE_OPTIONS[i], &named->rules, error)) return false;
        if (rule.value) named->own_rules |= UINT64_C(1) << i;
    }
    return true;
}

/* `wrap` and `wrap-mirror` are rules, but may also stand beside the map's other keys. */
static bool read_joins(sp_named_map *named, sp_json root, sp_error *error) {
    const int indexes[] = {SP_RULE_INDEX(wrap), SP_RULE_INDEX(wrap_mirror)};
    sp_json rules = sp_json_member(root, "rules");
    sp_json at = root;
    for (int i = 0; i < SP_COUNT(indexes); i++) {
        const sp_option *rule = &SP_RULE_OPTIONS[indexes[i]];
        sp_json key = sp_json_member(root, rule->name);
        at = rules.value ? sp_json_member(rules, rule->name) : rules;
        if (!key.value) continue;
        if (at.value)
            return sp_json_fail(key, error, "\"%s\" is in \"rules\" too. Take one of them out.",
                                rule->name);
        at = key;
        if (!read_option(key, rule, &named->rules, error)) return false;
        named->own_rules |= UINT64_C(1) << indexes[i];
    }
    sp_rules joined = sp_rules_default();
    joined.wrap = named->rules.wrap;
    joined.wrap_mirror = named->rules.wrap_mirror;
    sp_error cause;
    return !at.value || sp_rules_check(&joined, NULL, NULL, NULL, 0, &cause) ||
           sp_json_fail(at, error, "%s", cause.text);
}

static bool read_colour(sp_json at, uint32_t *colour, sp_error *error) {
    const char *text;
    if (!at.value) return true;
    if (!sp_json_text(at, &text, error)) return false;
    *colour = sp_map_colour_of(text);
    return *colour ||
           sp_json_fail(at, error, "a colour is written \"#RRGGBB\", such as \"#3a5f8a\".");
}

static bool read_team_colours(sp_look *look, sp_json at, sp_error *error) {
    if (!at.value) return true;
    if (!sp_json_list(at, 0, SP_MAX_LISTED_TEAMS, error)) return false;
    memset(look->team_colours, 0, sizeof look->team_colours);
    for (size_t team = 0; team < json_array_size(at.value); team++)
        if (!read_colour(sp_json_item(at, team), &look->team_colours[team], error)) return false;
    return true;
}

static bool read_effect_name(sp_json at, char name[SP_EFFECT_NAME_BYTES], sp_error *error) {
    const char *text;
    if (!at.value) return true;
    if (!sp_json_text(at, &text, error)) return false;
    char typed[4 * SP_EFFECT_NAME_BYTES];
    sp_text_copy(typed, sizeof typed, text);
    sp_text_trim(typed);
    sp_text_lower(typed);
    size_t size = strspn(typed, "abcdefghijklmnopqrstuvwxyz0123456789-_");
    if (typed[size] || size >= SP_EFFECT_NAME_BYTES)
        return sp_json_fail(at, error,
                            "an effect's name, such as \"snow\", has at most %d letters, digits, "
                            "'-' and '_'.",
                            SP_EFFECT_NAME_BYTES - 1);
    sp_text_copy(name, SP_EFFECT_NAME_BYTES, typed);
    return true;
}

static bool read_texture(sp_map_builder *builder, sp_json at, const char *json_path,
                         sp_error *error) {
    const char *name;
    if (!at.value) return true;
    if (!sp_json_text(at, &name, error)) return false;
    if (!json_path) return sp_json_fail(at, error, "only a map in a folder can have a texture.");
    sp_path path = sp_path_named_in(json_path, name);
    sp_inputs_add(builder->options.inputs, path.text);
    sp_image texture;
    sp_error cause = {"there is no such file beside this one."};
    bool read = path.text[0] && sp_image_load(&texture, path.text, SP_MAX_MAP_FILE_BYTES, &cause) &&
                sp_map_builder_take_texture(builder, &texture, &cause);
    return read || sp_json_fail(at, error, "the texture %.100s: %s", name, cause.text);
}

static bool read_place(const sp_map_builder *builder, sp_json x, sp_json y, sp_point *place,
                       sp_error *error) {
    return sp_json_whole(x, 0, builder->picture.width - 1, &place->x, error) &&
           sp_json_whole(y, 0, builder->picture.height - 1, &place->y, error);
}

static bool read_starts(sp_map_builder *builder, sp_json at, sp_error *error) {
    sp_map *map = &builder->named->map;
    if (!at.value) return true;
    if (!sp_json_list(at, 2, SP_MAX_LISTED_TEAMS, error)) return false;
    map->start_count = (int)json_array_size(at.value);
    builder->starts_are_approximate = false;
    for (int team = 0; team < map->start_count; team++) {
        sp_json start = sp_json_item(at, (size_t)team);
        if (!sp_json_list(start, 2, 2, error) ||
            !read_place(builder, sp_json_item(start, 0), sp_json_item(start, 1), &map->starts[team],
                        error))
            return false;
    }
    return true;
}

static bool read_starts_for(sp_map *map, sp_json at, sp_error *error) {
    if (!at.value) return true;
    if (!map->start_count)
        return sp_json_fail(at, error, "there are no \"starts\" to go with this.");
    if (!sp_json_list(at, 1, SP_MAX_LISTED_TEAMS, error)) return false;
    map->starts_unfit = sp_team_set_all(SP_MAX_TEAMS + 1);
    for (size_t i = 0; i < json_array_size(at.value); i++) {
        int teams;
        if (!sp_json_whole(sp_json_item(at, i), 2, map->start_count, &teams, error)) return false;
        sp_team_set_remove(&map->starts_unfit, teams);
    }
    return true;
}

static bool read_disc(const sp_map_builder *builder, sp_json at, sp_disc *disc, sp_error *error) {
    static const char *const KEYS[] = {"x", "y", "radius", "aura", "effect", "aura_effect", NULL};
    sp_point centre;
    int aura;
    if (!sp_json_object(at, KEYS, error) ||
        !read_place(builder, sp_json_member(at, "x"), sp_json_member(at, "y"), &centre, error) ||
        !sp_json_whole(sp_json_member(at, "radius"), 1, SP_MAX_MAP_SIDE, &disc->radius, error) ||
        !sp_json_choice(sp_json_member(at, "aura"), "aura", SP_AURA_NAMES, &aura, error))
        return false;
    disc->x = centre.x;
    disc->y = centre.y;
    disc->aura = aura;
    return read_effect_name(sp_json_member(at, "effect"), disc->effect, error) &&
           read_effect_name(sp_json_member(at, "aura_effect"), disc->aura_effect, error);
}

static bool read_discs(sp_map_builder *builder, sp_json at, sp_error *error) {
    sp_map *map = &builder->named->map;
    if (!at.value) return true;
    if (!sp_json_list(at, 0, SP_MAX_DISCS, error)) return false;
    size_t count = json_array_size(at.value);
    if (!count) return true;
    map->discs = calloc(count, sizeof *map->discs);
    if (!map->discs) return sp_fail(error, "out of memory.");
    map->disc_count = (int)count;
    for (size_t i = 0; i < count; i++)
        if (!read_disc(builder, sp_json_item(at, i), &map->discs[i], error)) return false;
    return true;
}

bool sp_map_builder_read_json(sp_map_builder *builder, sp_json root, const char *path,
                              sp_error *error) {
    static const char *const KEYS[] = {
        "version",    "title",       "comment",      "invert",   "scale",        "starts",
        "starts_for", "wall_colour", "floor_colour", "texture",  "weather",      "ground_effects",
        "rules",      "wrap",        "wrap-mirror",  "currents", "team_colours", NULL};
    sp_look *look = &builder->named->map.look;
    return read_version(sp_json_member(root, "version"), error) &&
           sp_json_object(root, KEYS, error) &&
           read_title(builder, sp_json_member(root, "title"), error) &&
           read_shaping(builder, root, error) &&
           read_starts(builder, sp_json_member(root, "starts"), error) &&
           read_starts_for(&builder->named->map, sp_json_member(root, "starts_for"), error) &&
           read_colour(sp_json_member(root, "wall_colour"), &look->wall_colour, error) &&
           read_colour(sp_json_member(root, "floor_colour"), &look->floor_colour, error) &&
           read_effect_name(sp_json_member(root, "weather"), look->weather, error) &&
           read_discs(builder, sp_json_member(root, "ground_effects"), error) &&
           read_rules(builder->named, sp_json_member(root, "rules"), error) &&
           read_joins(builder->named, root, error) &&
           read_team_colours(look, sp_json_member(root, "team_colours"), error) &&
           sp_map_read_currents(&builder->named->map, builder->picture.width,
                                builder->picture.height, sp_json_member(root, "currents"), error) &&
           read_texture(builder, sp_json_member(root, "texture"), path, error);
}
