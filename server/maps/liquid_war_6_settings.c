#include "server/maps/liquid_war_6_settings.h"

#include "common/os/file.h"
#include "common/text/text.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The game's teams in its order, and where each starts unless the map says, in percent. */
static const struct {
    const char *colour;
    sp_point start;
} TEAMS[] = {{"red", {10, 10}},    {"green", {90, 90}},     {"blue", {90, 10}},
             {"yellow", {10, 90}}, {"cyan", {35, 10}},      {"magenta", {65, 90}},
             {"orange", {65, 10}}, {"lightblue", {35, 90}}, {"purple", {90, 50}},
             {"pink", {10, 50}}};

enum {
    TOTAL_TIME,
    ATTACK,
    DEFENSE,
    NEW_HEALTH,
    SIDE_ATTACK,
    SINGLE_ARMY,
    ALL_ARMIES,
    X_POLARITY,
    Y_POLARITY,
    START_MODE,
    RESPAWN,
    RESPAWN_DELAY,
    SPEED,
    MIN_SURFACE,
    MAX_SURFACE,
    NUMBERS
};

/* The numbers that are used, each times 10 to the power of `places`, and the game's defaults. */
static const struct {
    const char *file, *key;
    int usual, min, max, places;
} KEYS[NUMBERS] = {
    [TOTAL_TIME] = {"rules.xml", "total-time", 900, 10, 864000},
    [ATTACK] = {"rules.xml", "fighter-attack", 500, 1, 10000},
    [DEFENSE] = {"rules.xml", "fighter-defense", 50, 0, 10000},
    [NEW_HEALTH] = {"rules.xml", "fighter-new-health", 5000, 1, 10000},
    [SIDE_ATTACK] = {"rules.xml", "side-attack-factor", 20, 0, 100},
    [SINGLE_ARMY] = {"rules.xml", "single-army-size", 30, 1, 95},
    [ALL_ARMIES] = {"rules.xml", "total-armies-size", 60, 1, 95},
    [X_POLARITY] = {"rules.xml", "x-polarity", 0, -1, 1},
    [Y_POLARITY] = {"rules.xml", "y-polarity", 0, -1, 1},
    [START_MODE] = {"rules.xml", "start-position-mode", 0, 0, 2},
    [RESPAWN] = {"rules.xml", "respawn-team", 1, 0, 1},
    [RESPAWN_DELAY] = {"rules.xml", "respawn-delay", 3, 1, 30},
    [SPEED] = {"hints.xml", "speed", 1000, 10, 10000, 3},
    [MIN_SURFACE] = {"hints.xml", "min-map-surface", 3600, 3600, 1000000},
    [MAX_SURFACE] = {"hints.xml", "max-map-surface", 1000000, 3600, 1000000},
};

enum {
    RANDOM_STARTS = 2, /* a start-position-mode */
    FULL_HEALTH = 10000,
    MAX_PICTURE_CELLS = 400000,
    SHRUNK_CELLS = 70000,
    MIN_BRIGHTNESS = 160, /* of a team's brightest channel, since the floor is dark */
};

typedef struct reader reader;
struct reader {
    sp_map_builder *builder;
    const char *folder;
    int numbers[NUMBERS];
    bool given[NUMBERS];
    sp_point starts[SP_COUNT(TEAMS)];
    bool has_starts, keeps_size;

    /* The file that is being read. */
    const char *file;
    bool (*take)(reader *in, const char *key, const char *value); /* false if it is not used */
    char ignored[440];
};

static const char *attribute(const char **attributes, const char *name) {
    while (*attributes && strcasecmp(*attributes, name) != 0)
        attributes += 2;
    return *attributes ? attributes[1] : "";
}

static bool is_key(const char *key, const char *name) {
    return sp_name_distance(key, name) == 0;
}

static bool read_number(const char *text, int places, int min, int max, int *number) {
    int64_t value;
    if (sp_text_number(text, places, &value, NULL) != SP_NUMBER_READ) return false;
    *number = value > max ? max : (int)(value < min ? min : value);
    return true;
}

static bool take_number(reader *in, const char *key, const char *value) {
    for (int i = 0; i < NUMBERS; i++) {
        if (strcmp(KEYS[i].file, in->file) != 0 || !is_key(key, KEYS[i].key)) continue;
        bool read = read_number(value, KEYS[i].places, KEYS[i].min, KEYS[i].max, &in->numbers[i]);
        in->given[i] |= read;
        return read;
    }
    return false;
}

/* The rest of this file, such as the author, is no setting. */
static bool take_metadata(reader *in, const char *key, const char *value) {
    if (is_key(key, "title")) sp_map_builder_set_title(in->builder, value);
    return true;
}

static bool take_rule(reader *in, const char *key, const char *value) {
    for (int i = 0; i < 2 * SP_COUNT(TEAMS); i++) {
        char name[32];
        snprintf(name, sizeof name, "start-%s-%c", TEAMS[i / 2].colour, i % 2 ? 'y' : 'x');
        if (!is_key(key, name)) continue;
        bool read =
            read_number(value, 0, 0, 100, i % 2 ? &in->starts[i / 2].y : &in->starts[i / 2].x);
        in->has_starts |= read;
        return read;
    }
    return take_number(in, key, value);
}

static bool take_hint(reader *in, const char *key, const char *value) {
    if (!is_key(key, "resample")) return take_number(in, key, value);
    in->keeps_size = is_key(value, "false") || is_key(value, "0");
    return in->keeps_size || is_key(value, "true") || is_key(value, "1");
}

static uint32_t brightened(uint32_t colour) {
    int channels[3] = {colour & 255, colour >> 8 & 255, colour >> 16 & 255};
    int max = sp_max(channels[0], sp_max(channels[1], channels[2]));
    if (max >= MIN_BRIGHTNESS) return colour;
    colour = SP_COLOUR_GIVEN;
    for (int i = 0; i < 3; i++)
        colour |= (uint32_t)(MIN_BRIGHTNESS * (channels[i] + 1) / (max + 1)) << 8 * i;
    return colour;
}

static bool take_style(reader *in, const char *key, const char *value) {
    uint32_t colour = sp_map_colour_of(value);
    for (int team = 0; colour && team < SP_COUNT(TEAMS); team++) {
        char name[32];
        snprintf(name, sizeof name, "team-color-%s", TEAMS[team].colour);
        if (!is_key(key, name)) continue;
        in->builder->named->map.look.team_colours[team] = brightened(colour);
        return true;
    }
    return false;
}

static void note_ignored(reader *in) {
    if (in->ignored[0])
        sp_map_builder_note(in->builder, "ignored in %s: %s.", in->file, in->ignored);
    in->ignored[0] = '\0';
}

static void on_element(void *context, const char *element, const char **attributes) {
    (void)element;
    reader *in = context;
    const char *key = attribute(attributes, "key");
    if (!*key || in->take(in, key, attribute(attributes, "value"))) return;
    if (strlen(in->ignored) + strlen(key) + 2 >= sizeof in->ignored) note_ignored(in);
    sp_text_append(in->ignored, sizeof in->ignored, "%s%s", in->ignored[0] ? ", " : "", key);
}

/* What comes before a fault is kept. */
static void read_xml(reader *in, const char *name,
                     bool (*take)(reader *, const char *, const char *)) {
    in->file = name;
    in->take = take;
    sp_path path = sp_path_find(in->folder, name);
    if (!path.text[0]) return;
    sp_inputs_add(in->builder->options.inputs, path.text);
    sp_error error = {"out of memory."};
    size_t size;
    uint8_t *bytes = sp_file_read(path.text, SP_MAX_TEXT_FILE_BYTES, &size, &error);
    XML_Parser parser = bytes ? XML_ParserCreate(NULL) : NULL;
    if (parser) {
        XML_SetUserData(parser, in);
        XML_SetStartElementHandler(parser, on_element);
        if (XML_Parse(parser, (const char *)bytes, (int)size, true) != XML_STATUS_OK)
            sp_map_builder_note(in->builder, "ignored %s from line %lu on: %s.", name,
                                XML_GetCurrentLineNumber(parser),
                                XML_ErrorString(XML_GetErrorCode(parser)));
        XML_ParserFree(parser);
    } else {
        sp_map_builder_note(in->builder, "ignored %s: %s", name, error.text);
    }
    free(bytes);
    note_ignored(in);
}

static void place_starts(const reader *in) {
    sp_map_builder *builder = in->builder;
    if (in->numbers[START_MODE] == RANDOM_STARTS) {
        sp_map_builder_note(builder,
                            "ignored random starts (start-position-mode): fair ones are chosen.");
    } else if (in->has_starts) {
        sp_map *map = &builder->named->map;
        map->start_count = SP_COUNT(TEAMS);
        for (int team = 0; team < SP_COUNT(TEAMS); team++)
            map->starts[team] =
                (sp_point){in->starts[team].x * (builder->picture.width - 1) / 100,
                           in->starts[team].y * (builder->picture.height - 1) / 100};
        builder->starts_are_approximate = true;
    }
}

/* From the game's health to ours. What is not nothing there is not nothing here. */
static int health_of(int health) {
    return sp_max((health * 255 + FULL_HEALTH / 2) / FULL_HEALTH, health > 0);
}

static void set_fighting(const reader *in) {
    sp_named_map *named = in->builder->named;
    const int *numbers = in->numbers;
    int attack = health_of(numbers[ATTACK]);
    if (in->given[ATTACK]) sp_map_offer_rule(named, SP_RULE_INDEX(attack), attack);
    if (in->given[ATTACK] || in->given[SIDE_ATTACK])
        sp_map_offer_rule(named, SP_RULE_INDEX(glancing_attack),
                          health_of(numbers[ATTACK] * numbers[SIDE_ATTACK] / 100));
    if (in->given[DEFENSE])
        sp_map_offer_rule(named, SP_RULE_INDEX(healing), health_of(numbers[DEFENSE]));
    if (in->given[NEW_HEALTH])
        sp_map_offer_rule(named, SP_RULE_INDEX(converted_health), health_of(numbers[NEW_HEALTH]));
}

static void set_joins(const reader *in) {
    int joined = 0;
    int mirrored = 0;
    for (int axis = SP_AXIS_X; axis <= SP_AXIS_Y; axis++) {
        int polarity = in->numbers[axis == SP_AXIS_X ? X_POLARITY : Y_POLARITY];
        if (polarity) joined |= axis;
        if (polarity < 0) mirrored |= axis;
    }
    if (joined) sp_map_offer_rule(in->builder->named, SP_RULE_INDEX(wrap), joined);
    if (mirrored) sp_map_offer_rule(in->builder->named, SP_RULE_INDEX(wrap_mirror), mirrored);
}

static void set_clock(const reader *in) {
    sp_named_map *named = in->builder->named;
    const int *numbers = in->numbers;
    if (in->given[TOTAL_TIME])
        sp_map_offer_rule(named, SP_RULE_INDEX(time_limit), numbers[TOTAL_TIME]);
    if (in->given[TOTAL_TIME] || in->given[SPEED]) in->builder->speed = numbers[SPEED] / 10;
    if (in->given[RESPAWN] || in->given[RESPAWN_DELAY])
        sp_map_offer_rule(named, SP_RULE_INDEX(respawn),
                          numbers[RESPAWN] ? sp_min(numbers[RESPAWN_DELAY], numbers[TOTAL_TIME] - 1)
                                           : 0);
}

/* An army's size is the side of a square, in percent of the floor's. Our rule is for all teams
 * together, so it takes the game's total for four. */
static void set_sizes(const reader *in) {
    sp_map_builder *builder = in->builder;
    const int *numbers = in->numbers;
    int side = sp_min(2 * numbers[SINGLE_ARMY], numbers[ALL_ARMIES]);
    if (in->given[SINGLE_ARMY] || in->given[ALL_ARMIES])
        builder->army_share = sp_min(side * side, 6000); /* on a fuller floor little can move */
    if (in->keeps_size) return;
    builder->shrunk_cells =
        sp_min(sp_max(SHRUNK_CELLS, numbers[MIN_SURFACE]), numbers[MAX_SURFACE]);
    builder->max_picture_cells =
        sp_min(sp_max(MAX_PICTURE_CELLS, numbers[MIN_SURFACE]), numbers[MAX_SURFACE]);
}

void sp_map_builder_read_liquid_war_6_settings(sp_map_builder *builder, const char *folder) {
    reader in = {.builder = builder, .folder = folder};
    for (int i = 0; i < NUMBERS; i++)
        in.numbers[i] = KEYS[i].usual;
    for (int team = 0; team < SP_COUNT(TEAMS); team++)
        in.starts[team] = TEAMS[team].start;
    read_xml(&in, "metadata.xml", take_metadata);
    read_xml(&in, "rules.xml", take_rule);
    read_xml(&in, "hints.xml", take_hint);
    read_xml(&in, "style.xml", take_style);
    place_starts(&in);
    set_fighting(&in);
    set_joins(&in);
    set_clock(&in);
    set_sizes(&in);
}
