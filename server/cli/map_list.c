#include "common/text/text.h"
#include "server/cli/cli.h"
#include "server/maps/catalog.h"

static void note_fault(void *faults, const sp_error *fault) {
    sp_error clean = *fault;
    sp_text_clean(clean.text, true);
    json_array_append_new(faults, json_string(clean.text));
    sp_cli_warn("left out %s", clean.text);
}

static void print_json(const sp_catalog *catalog, json_t *faults) {
    json_t *maps = json_array();
    for (const sp_named_map *named = catalog->maps; named < catalog->maps + catalog->count; named++)
        json_array_append_new(maps,
                              json_pack("{ss ss si si si}", "name", named->name, "title",
                                        named->map.look.title, "width", named->map.width, "height",
                                        named->map.height, "floor_cells", named->map.floor_cells));
    sp_cli_print_json(json_pack("{so sO}", "maps", maps, "left_out", faults));
}

static void print_text(const sp_catalog *catalog) {
    for (const sp_named_map *named = catalog->maps; named < catalog->maps + catalog->count; named++)
        printf("%s%*s %4d x %-4d  %s\n", named->name,
               sp_max(24 - sp_text_characters(named->name), 0), "", named->map.width,
               named->map.height, named->map.look.title);
}

int sp_map_list_main(char **arguments) {
    bool json = false;
    const char *folder = NULL;
    sp_cli_read(arguments, SP_GROUPS({"Options", SP_JSON_OPTIONS, &json}), &folder,
                "map list [DIR] [OPTIONS]",
                "Lists the built-in maps, or those that --maps DIR would offer.");
    sp_catalog catalog = {0};
    json_t *faults = json_array();
    sp_error error;
    bool loaded = folder ? sp_catalog_load_folder(&catalog, folder, 0, note_fault, faults, &error)
                         : sp_catalog_load_built_ins(&catalog, &error);
    if (loaded && json) print_json(&catalog, faults);
    if (loaded && !json) print_text(&catalog);
    json_decref(faults);
    sp_catalog_destroy(&catalog);
    return loaded ? SP_EXIT_DONE : sp_cli_fail(SP_EXIT_BAD_INPUT, &error);
}
