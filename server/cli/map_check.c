#include "client/render/palette.h"
#include "common/text/text.h"
#include "server/cli/cli.h"
#include "server/effects/catalog.h"
#include "server/maps/catalog.h"
#include "server/maps/diagram.h"
#include "server/maps/map_effects.h"
#include "server/rules/combination.h"
#include "server/runtime/clock.h"

#include <stdlib.h>
#include <sys/resource.h>

typedef struct {
    const char *png, *effects;
    int teams, max_leaves;
    bool costs, json;
} options;

static const sp_option OPTIONS[] = {
    SP_OPTION(TEXT, "png", "FILE", options, png,
              "draw the walls, what was filled, the starts, the quadtree and a flow field"),
    SP_OPTION(NUMBER, "teams", "N", options, teams,
              "how many starts to judge; unless this is given, the map's own, or else 4", .min = 2,
              .max = SP_MAX_TEAMS),
    SP_OPTION(TEXT, "effects", "DIR", options, effects,
              "where the map's effects are, if they are not built in"),
    SP_FLAG("costs", options, costs, "also report the time and the memory that loading took"),
    SP_MAX_LEAVES_OPTION(options),
    SP_JSON_OPTION(options),
    {0},
};

typedef struct {
    sp_catalog catalog;
    const sp_named_map *named;
    sp_map_report report;
    sp_layout *layout;
    sp_fairness fairness;
    double read_ms, layout_ms, peak_mib;
} inspection;

static double peak_mib(void) {
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? (double)usage.ru_maxrss / 1024 : 0;
}

static bool check_effects(const sp_map *map, const char *folder, const char *path,
                          sp_error *error) {
    size_t size;
    uint8_t *set = sp_effects_compile(folder, &size, error);
    bool found = set && sp_map_check_effects(map, set, size, error);
    if (set && !found) sp_error_locate(error, path);
    free(set);
    return found;
}

static bool has_fairness(const inspection *found) {
    return found->layout->teams <= SP_MAX_FAIR_TEAMS;
}

static bool examine(inspection *found, const char *path, const options *chosen,
                    const sp_map_options *shaping, sp_error *error) {
    if (!path) return sp_fail(error, "say which map to check, as in `spate map check arena.png`.");
    sp_time start = sp_clock_now();
    found->named = sp_catalog_load_with(&found->catalog, path, shaping, &found->report, error);
    if (!found->named) return false;
    sp_time read = sp_clock_now();
    const sp_map *map = &found->named->map;
    int teams = chosen->teams ? chosen->teams
                              : sp_min(map->start_count ? map->start_count : 4,
                                       map->floor_cells / SP_MIN_FLOOR_PER_TEAM);
    const sp_chosen_rules *typed = &found->catalog.rules;
    sp_rules rules = sp_map_rules(found->named, typed->values, typed->given);
    if (sp_rules_check(&rules, map, found->named->name, NULL, 0, error) &&
        sp_map_check_room(map, teams, rules.particles, error))
        found->layout = sp_layout_create(map, teams, chosen->max_leaves, error);
    found->read_ms = (double)(read - start) / SP_MILLISECOND;
    found->layout_ms = (double)(sp_clock_now() - read) / SP_MILLISECOND;
    found->peak_mib = peak_mib();
    if (!found->layout) sp_error_locate(error, path);
    sp_effects_list_inputs(chosen->effects, &found->catalog.inputs);
    return found->layout && check_effects(map, chosen->effects, path, error) &&
           (!has_fairness(found) ||
            sp_fairness_measure(&found->fairness, map, found->layout->starts, teams, error)) &&
           sp_inputs_check_output(&found->catalog.inputs, chosen->png, error);
}

static int aura_cells(const sp_map *map, sp_aura aura) {
    int count = 0;
    for (int cell = 0; map->auras && cell < map->width * map->height; cell++)
        count += map->auras[cell] == aura;
    return count;
}

static int current_cells(const sp_map *map) {
    int count = 0;
    for (int cell = 0; map->currents && cell < map->width * map->height; cell++)
        count += map->currents[cell] != 0;
    return count;
}

/* Up to the last team that has one. */
static int team_colour_count(const sp_look *look) {
    int count = SP_MAX_LISTED_TEAMS;
    while (count && !look->team_colours[count - 1])
        count--;
    return count;
}

static bool has_own_starts(const inspection *found) {
    return sp_map_has_starts(&found->named->map, found->layout->teams);
}

static json_t *starts_json(const inspection *found) {
    json_t *starts = json_array();
    for (int team = 0; team < found->layout->teams; team++) {
        sp_point at = found->layout->starts[team];
        json_t *start = json_pack("{si si}", "x", at.x, "y", at.y);
        if (has_fairness(found))
            json_object_update_new(start, json_pack("{si si}", "nearest_floor",
                                                    found->fairness.floor[team], "to_rival",
                                                    found->fairness.to_rival[team]));
        json_array_append_new(starts, start);
    }
    return starts;
}

static json_t *fairness_json(const inspection *found) {
    if (!has_fairness(found)) return json_null();
    return json_pack("{sf sf}", "floor", found->fairness.floor_evenness / 100.0, "to_rival",
                     found->fairness.rival_evenness / 100.0);
}

static json_t *colour_json(uint32_t colour) {
    return colour ? json_sprintf("#%06x", colour & 0xffffff) : json_null();
}

static json_t *look_json(const sp_look *look) {
    json_t *teams = json_array();
    for (int team = 0; team < team_colour_count(look); team++)
        json_array_append_new(teams, colour_json(look->team_colours[team]));
    return json_pack("{so ss ss so so so?}", "team_colours", teams, "title", look->title, "weather",
                     look->weather, "wall_colour", colour_json(look->wall_colour), "floor_colour",
                     colour_json(look->floor_colour), "texture",
                     look->texture ? json_pack("[ii]", look->texture_width, look->texture_height)
                                   : NULL);
}

static void print_json(const inspection *found, const options *chosen) {
    const sp_map *map = &found->named->map;
    const sp_map_report *report = &found->report;
    json_t *auras = json_object();
    for (int aura = SP_AURA_SLOW; aura < SP_AURA_KINDS; aura++)
        json_object_set_new(auras, SP_AURA_NAMES[aura], json_integer(aura_cells(map, aura)));
    json_t *rules = json_object();
    for (uint64_t left = found->named->own_rules; left; left &= left - 1) {
        const sp_option *rule = &SP_RULE_OPTIONS[sp_lowest_bit(left)];
        int value = sp_rule_value(&found->named->rules, rule);
        json_object_set_new(rules, rule->name,
                            rule->choices ? json_string(rule->choices[value])
                                          : json_integer(value));
    }
    json_t *notes = json_array();
    for (int i = 0; i < report->note_count; i++)
        json_array_append_new(notes, json_string(report->notes[i].text));

    json_t *all = json_pack(
        "{si si si si si si s{si si si} sI so sb so ss ss ss so so so}", "width", report->width,
        "height", report->height, "floor_cells", report->floor_cells, "pockets",
        report->removed.pockets, "pocket_cells", report->removed.pocket_cells, "margin_cells",
        report->removed.margin_cells, "scaled", "width", map->width, "height", map->height,
        "floor_cells", map->floor_cells, "leaves", (json_int_t)found->layout->tree.leaf_count,
        "starts", starts_json(found), "own_starts", has_own_starts(found), "fairness",
        fairness_json(found), "name", found->named->name, "format", report->format, "origin",
        report->origin, "aura_cells", auras, "rules", rules, "notes", notes);
    json_object_update_new(all, json_pack("{ss ss si}", "wrap", SP_AXES_NAMES[map->joins.joined],
                                          "wrap_mirror", SP_AXES_NAMES[map->joins.mirrored],
                                          "current_cells", current_cells(map)));
    json_object_update_new(all, look_json(&map->look));
    if (chosen->costs)
        json_object_update_new(all, json_pack("{sf sf sf}", "read_ms", found->read_ms, "arena_ms",
                                              found->layout_ms, "peak_mib", found->peak_mib));
    sp_cli_print_json(all);
}

static void print_extras(const sp_named_map *named) {
    const sp_look *look = &named->map.look;
    if (look->texture) printf("texture   %d by %d\n", look->texture_width, look->texture_height);
    if (look->wall_colour) printf("walls     #%06x\n", look->wall_colour & 0xffffff);
    if (look->floor_colour) printf("ground    #%06x\n", look->floor_colour & 0xffffff);
    for (int team = 0, count = team_colour_count(look); team < count; team++) {
        uint32_t colour = look->team_colours[team];
        printf("%s #%06x%s", team ? "" : "teams    ",
               colour ? colour & 0xffffff : sp_team_rgb(team), team == count - 1 ? "\n" : "");
    }
    if (look->weather[0]) printf("weather   %s\n", look->weather);
    for (int aura = SP_AURA_SLOW; aura < SP_AURA_KINDS; aura++) {
        int cells = aura_cells(&named->map, aura);
        if (cells)
            printf("aura      %s, on %s cells\n", SP_AURA_NAMES[aura], sp_grouped(cells).text);
    }
    if (named->map.currents)
        printf("currents  on %s cells\n", sp_grouped(current_cells(&named->map)).text);
    sp_joins joins = named->map.joins;
    if (joins.joined)
        printf("wrap      %s%s%s\n", SP_AXES_NAMES[joins.joined],
               joins.mirrored ? ", mirrored: " : "",
               joins.mirrored ? SP_AXES_NAMES[joins.mirrored] : "");
    uint64_t others = named->own_rules & ~(SP_RULE_BIT(wrap) | SP_RULE_BIT(wrap_mirror));
    for (uint64_t left = others; left; left &= left - 1) {
        const sp_option *rule = &SP_RULE_OPTIONS[sp_lowest_bit(left)];
        printf("rule      %s %s\n", rule->name,
               sp_grouped(sp_rule_value(&named->rules, rule)).text);
    }
}

static void print_starts(const inspection *found) {
    const sp_fairness *fairness = &found->fairness;
    printf("starts    %s for %d teams\n", has_own_starts(found) ? "the map's own," : "chosen",
           found->layout->teams);
    if (!has_fairness(found)) {
        printf("fairness  is measured for up to %d teams\n", SP_MAX_FAIR_TEAMS);
        return;
    }
    printf("          team      x     y   nearest floor   to a rival\n");
    for (int team = 0; team < found->layout->teams; team++)
        printf("          %4d  %5d %5d %15s %12d\n", team, found->layout->starts[team].x,
               found->layout->starts[team].y, sp_grouped(fairness->floor[team]).text,
               fairness->to_rival[team]);
    printf("fairness  the least is %d%% of the most in nearest floor, and %d%% in the way to a "
           "rival\n",
           fairness->floor_evenness, fairness->rival_evenness);
}

static void print_text(const inspection *found, const options *chosen) {
    const sp_map *map = &found->named->map;
    const sp_map_report *report = &found->report;
    printf("name      %s\n", found->named->name);
    if (map->look.title[0]) printf("title     %s\n", map->look.title);
    printf("size      %d by %d (%s, %s)\n", report->width, report->height, report->format,
           report->origin);
    printf("floor     %s cells, %d%% of the picture\n", sp_grouped(report->floor_cells).text,
           (int)((int64_t)100 * report->floor_cells / (report->width * report->height)));
    printf("pockets   %s\n", sp_grouped(report->removed.pockets).text);
    if (map->width != report->width || map->height != report->height)
        printf("scaled    %d by %d, with %s floor cells\n", map->width, map->height,
               sp_grouped(map->floor_cells).text);
    printf("leaves    %s\n", sp_grouped(found->layout->tree.leaf_count).text);
    print_extras(found->named);
    print_starts(found);
    for (int i = 0; i < report->note_count; i++)
        printf("note      %s\n", report->notes[i].text);
    if (chosen->costs)
        printf("costs     %.1f ms to read, %.1f ms for the quadtree and starts, %.1f MiB at most\n",
               found->read_ms, found->layout_ms, found->peak_mib);
}

static bool draw(const inspection *found, const char *path, sp_error *error) {
    uint32_t colours[SP_MAX_TEAMS];
    for (int team = 0; team < SP_MAX_TEAMS; team++) {
        uint32_t own = found->named->map.look.team_colours[team];
        colours[team] = own ? own & 0xffffff : sp_team_rgb(team);
    }
    sp_image image;
    bool drawn =
        sp_diagram_draw(&image, found->layout, &found->fairness, &found->report, colours, error) &&
        sp_image_save_png(&image, path, error);
    sp_image_destroy(&image);
    return drawn;
}

int sp_map_check_main(char **arguments) {
    options chosen = {0};
    sp_map_options shaping = {0};
    const char *path = NULL;
    inspection found = {
        .catalog.rules = {sp_rules_default(), sp_options_given(SP_RULE_OPTIONS, arguments)}};
    const sp_option joins[] = {
        SP_RULE_OPTIONS[SP_RULE_INDEX(wrap)], SP_RULE_OPTIONS[SP_RULE_INDEX(wrap_mirror)], {0}};
    sp_cli_read(arguments,
                SP_GROUPS({"Options", OPTIONS, &chosen}, {NULL, SP_MAP_OPTIONS, &shaping},
                          {NULL, joins, &found.catalog.rules.values}),
                &path, "map check FILE [OPTIONS]",
                "Says what Spate makes of a picture, a Liquid War 6 folder or a built-in map.\n"
                "Dark is wall, and light or transparent is floor.");
    sp_error error;
    bool examined = examine(&found, path, &chosen, &shaping, &error);
    bool done = examined && (!chosen.png || draw(&found, chosen.png, &error));
    if (done) (chosen.json ? print_json : print_text)(&found, &chosen);
    sp_fairness_destroy(&found.fairness);
    sp_layout_release(found.layout);
    free(found.report.light);
    sp_catalog_destroy(&found.catalog);
    return sp_cli_status(examined, done, &error);
}
