#include "server/config/config.h"

#include "common/text/text.h"
#include "server/maps/paths.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char PREFIX[] = "SPATE_";

struct sp_allocation {
    struct sp_allocation *next;
    max_align_t bytes[];
};

void *sp_config_keep(sp_config *config, size_t size) {
    struct sp_allocation *block = calloc(1, sizeof *block + size);
    if (!block) return NULL;
    block->next = config->allocations;
    config->allocations = block;
    return block->bytes;
}

static char *copy_text(sp_config *config, const char *text) {
    char *copy = text ? sp_config_keep(config, strlen(text) + 1) : NULL;
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

void sp_config_destroy(sp_config *config) {
    while (config->allocations) {
        struct sp_allocation *next = config->allocations->next;
        free(config->allocations);
        config->allocations = next;
    }
    sp_ini_close(&config->ini);
}

/* Its place among the origins, or their count. */
static int find_origin(const sp_origins *origins, const char *name) {
    int index = 0;
    while (index < origins->count && strcmp(origins->origins[index].option->name, name) != 0)
        index++;
    return index;
}

static void set_origin(sp_origins *origins, const sp_option *option, sp_source source, int line) {
    int index = find_origin(origins, option->name);
    assert(index < SP_MAX_SETTINGS);
    origins->origins[index] = (struct sp_origin){option, source, line};
    origins->count += index == origins->count;
}

sp_source sp_origins_source(const sp_origins *origins, const char *name) {
    int index = find_origin(origins, name);
    return index < origins->count ? origins->origins[index].source : SP_BY_DEFAULT;
}

uint64_t sp_origins_given(const sp_origins *origins, const sp_option *options) {
    uint64_t given = 0;
    for (int i = 0; i < 64 && options[i].name; i++)
        given |= (uint64_t)(sp_origins_source(origins, options[i].name) != SP_BY_DEFAULT) << i;
    return given;
}

bool sp_config_blame_line(const sp_config *config, int line, sp_error *error) {
    sp_error cause = *error;
    return sp_fail(error, "%.200s: line %d: %s", config->path, line, cause.text);
}

bool sp_config_blame(const sp_config *config, const sp_origins *origins, const char *name,
                     sp_error *error) {
    int index = find_origin(origins, name);
    if (index == origins->count) return false;
    const struct sp_origin *origin = &origins->origins[index];
    if (origin->source == SP_BY_FILE) sp_config_blame_line(config, origin->line, error);
    if (origin->source == SP_BY_VARIABLE)
        sp_error_locate(error, sp_variable_of(origin->option).text);
    return false;
}

static const char *resolve_path(sp_config *config, const char *text) {
    const char *home = getenv("HOME");
    sp_path in_home = {""};
    if (home && strncmp(text, "~/", 2) == 0)
        sp_text_append(in_home.text, sizeof in_home.text, "%s%s", home, text + 1);
    return copy_text(config,
                     sp_path_beside(config->path, in_home.text[0] ? in_home.text : text).text);
}

const char *sp_config_resolve_map(sp_config *config, const char *text) {
    const char *path = resolve_path(config, text);
    bool is_name = path && !strpbrk(text, "/\\") && !sp_path_has_picture_extension(text) &&
                   !sp_path_exists(path);
    return is_name ? text : path;
}

static bool takes(const sp_option *option, const char *value_name) {
    return option->kind == SP_OPTION_TEXT && strcmp(option->value_name, value_name) == 0;
}

/* The option that a word misspells, or else the first whose name or help has it, as for "port". */
static const sp_option *guess(const sp_option_group *groups, const char *word) {
    sp_option_match nearest = sp_options_nearest(groups, word);
    for (int in_help = 0; in_help < 2 && 3 * nearest.distance > (int)strlen(word); in_help++)
        for (const sp_option_group *group = groups; group->options; group++)
            for (const sp_option *option = group->options; option->name; option++)
                if (strcasestr(in_help ? option->help : option->name, word)) return option;
    return nearest.option;
}

static bool refuse_key(const sp_ini_entry *entry, const sp_option_group *groups, sp_error *error) {
    char first[64];
    sp_text_copy(first, sizeof first, entry->key);
    first[strcspn(first, " \t")] = '\0';
    if (!entry->value && sp_options_nearest(groups, first).distance == 0)
        return sp_fail(error, "an = is missing after %s.", first);
    bool prefixed = strncasecmp(entry->key, PREFIX, strlen(PREFIX)) == 0;
    return sp_fail(error, "there is no key \"%.60s\" here. The nearest is %s.", entry->key,
                   guess(groups, entry->key + (prefixed ? strlen(PREFIX) : 0))->name);
}

bool sp_config_apply(sp_config *config, const sp_ini_entry *entry, const sp_option_group *groups,
                     sp_origins *origins, sp_error *error) {
    sp_option_match found = sp_options_nearest(groups, entry->key);
    if (found.distance > 0) return refuse_key(entry, groups, error);
    const sp_option *option = found.option;
    if (sp_origins_source(origins, option->name) == SP_BY_FILE)
        return sp_fail(error, "%s is already set on line %d. Remove one of the two.", option->name,
                       origins->origins[find_origin(origins, option->name)].line);
    if (entry->was_cut && takes(option, "SECRET"))
        return sp_fail(error, "a # or ; after a space starts a comment. Put the %s in quotes.",
                       option->name);
    const char *text = entry->value ? entry->value : "";
    if (!*text && (entry->value || option->kind != SP_OPTION_FLAG))
        return sp_fail(error, "%s has no value. Give it one, or remove the line.", option->name);
    if (takes(option, "FILE") || takes(option, "DIR")) text = resolve_path(config, text);
    if (takes(option, "NAME|FILE")) text = sp_config_resolve_map(config, text);
    if (!text) return sp_fail(error, "out of memory.");
    set_origin(origins, option, SP_BY_FILE, entry->line);
    return sp_option_set_as(option, option->name, found.group->values, text, error);
}

const char *sp_config_room_name(sp_config *config, const char *section) {
    static const char MARKS[] = " \t.:";
    if (strncasecmp(section, "room", 4) != 0 || !strchr(MARKS, section[4])) return NULL;
    char *name = copy_text(config, section + 4 + strspn(section + 4, MARKS));
    if (!name) return "";
    sp_ini_unquote(name);
    sp_text_trim(name);
    return name;
}

/* Besides [server], the groups' titles may head sections. They are only there to be read. */
static bool check_section(const char *section, const sp_option_group *groups, sp_error *error) {
    const char *nearest = "server";
    for (const sp_option_group *group = groups; group->options; group++)
        if (group->title &&
            sp_name_distance(section, group->title) < sp_name_distance(section, nearest))
            nearest = group->title;
    if (sp_name_distance(section, nearest) == 0) return true;
    if (sp_options_nearest(groups, section).distance == 0)
        return sp_fail(error, "[%.60s] is a key, not a section: write %.60s = ... under [server].",
                       section, section);
    if (sp_name_distance(section, nearest) > 2) nearest = "room NAME";
    return sp_fail(error, "there is no section [%.60s]. The nearest is [%c%s].", section,
                   tolower((uint8_t)*nearest), nearest + 1);
}

static bool read_file(sp_config *config, const sp_option_group *groups, sp_error *error) {
    if (!sp_ini_open(&config->ini, config->path, error)) {
        sp_error_locate(error, config->path);
        return false;
    }
    const char *room = NULL;
    for (int i = 0; i < config->ini.count; i++) {
        const sp_ini_entry *entry = &config->ini.entries[i];
        if (!entry->key) room = sp_config_room_name(config, entry->section);
        if (room && strcasecmp(room, "main") != 0) continue;
        bool valid;
        if (!entry->key)
            valid = room || check_section(entry->section, groups, error);
        else if (strcasecmp(entry->key, "password") == 0)
            valid =
                sp_fail(error, "the room main is open to all. Put the password under [room NAME].");
        else
            valid = sp_config_apply(config, entry, groups, &config->origins, error);
        if (!valid) return sp_config_blame_line(config, entry->line, error);
    }
    return true;
}

sp_variable sp_variable_of(const sp_option *option) {
    sp_variable name;
    snprintf(name.text, sizeof name.text, "%s%s", PREFIX, option->name);
    for (char *letter = name.text; *letter; letter++)
        *letter = *letter == '-' ? '_' : (char)toupper((uint8_t)*letter);
    return name;
}

bool sp_variable_is_misspelt(const char *entry, const sp_option_group *groups, sp_error *warning) {
    if (strncasecmp(entry, PREFIX, strlen(PREFIX)) != 0) return false;
    sp_variable name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(entry, "="), entry);
    const char *rest = name.text + strlen(PREFIX);
    sp_option_match nearest = sp_options_nearest(groups, rest);
    sp_variable meant = sp_variable_of(nearest.option);
    if (strcmp(name.text, meant.text) == 0 || nearest.distance > (strlen(rest) > 4 ? 2 : 1))
        return false;
    sp_error_set(warning, "the variable %s is ignored. Did you mean %s?", name.text, meant.text);
    return true;
}

const char *sp_config_variable(sp_config *config, const char *name) {
    const char *value = getenv(name);
    char *text = copy_text(config, value);
    if (!text) return value;
    sp_ini_unquote(text);
    return *text ? text : NULL;
}

static bool read_variable(sp_config *config, const sp_option *option, void *values,
                          sp_error *error) {
    sp_variable name = sp_variable_of(option);
    const char *text = sp_config_variable(config, name.text);
    if (!text) return true;
    set_origin(&config->origins, option, SP_BY_VARIABLE, 0);
    return sp_option_set_as(option, name.text, values, text, error);
}

bool sp_config_read(sp_config *config, const char *path, const sp_option_group *groups,
                    char *const *arguments, sp_error *error) {
    config->path = path;
    if (path && !read_file(config, groups, error)) return false;
    for (const sp_option_group *group = groups; group->options; group++) {
        uint64_t flags = sp_options_given(group->options, arguments);
        for (const sp_option *option = group->options; option->name; option++, flags >>= 1) {
            if (flags & 1)
                set_origin(&config->origins, option, SP_BY_FLAG, 0);
            else if (!read_variable(config, option, group->values, error))
                return false;
        }
    }
    return true;
}
