/* The text beside a map's picture: Spate's JSON, or Liquid War 6's XML if it starts with '<'. */
#include "server/engine/world/layout.h"
#include "server/maps/load.h"
#include "tests/fuzz/fuzz.h"

void fuzz(sp_bytes input) {
    if (leaves_folder(input)) return;
    static uint8_t picture[12 + 32 * 24] = "P5 32 24 99\n";
    memset(picture + 12, 99, sizeof picture - 12);
    bool xml = input.size && input.data[0] == '<';
    remove(as_file(xml ? "map.json" : "rules.xml", (sp_bytes){picture, 0}));
    remove(as_file("metadata.xml", (sp_bytes){picture, 0}));
    as_file(xml ? "rules.xml" : "map.json", input);
    if (xml) as_file("metadata.xml", input);

    static sp_named_map named;
    sp_error error = {""};
    if (!sp_map_load(&named, as_file("map.png", (sp_bytes){picture, sizeof picture}),
                     &(sp_map_options){.max_cells = 1 << 14}, NULL, &error)) {
        require_cause(&error);
        return;
    }
    const sp_map *map = &named.map;
    for (int i = 0; i < map->start_count; i++)
        require(map->floor[map->starts[i].y * map->width + map->starts[i].x]);
    sp_layout_release(sp_layout_create(map, 2, INT32_MAX, &error));
    sp_map_destroy(&named.map);
}

void write_seeds(void) {
    ADD_TEXT_SEED("{\"version\": 1, \"title\": \"Yard\", \"comment\": \"\", \"invert\": false, "
                  "\"scale\": 1.5,\n"
                  " \"starts\": [[3, 3], [28, 20]], \"wall_colour\": \"#345\", \"floor_colour\": "
                  "\"102030\",\n"
                  " \"texture\": \"map.png\", \"weather\": \"snow\", // a remark\n"
                  " \"ground_effects\": [{\"x\": 9, \"y\": 9, \"radius\": 4, \"aura\": \"slow\",\n"
                  "   \"effect\": \"fall\", \"aura_effect\": \"spark\"},],\n"
                  " \"rules\": {\"attack\": 30, \"particles\": \"1k\", \"time-limit\": 60}}");
    ADD_TEXT_SEED(
        "{\"wrap\": \"both\", \"wrap-mirror\": \"x\", \"scale\": 0.9, \"currents\": [\n"
        " {\"x\": 0, \"y\": 2, \"width\": 32, \"height\": 3, \"direction\": \"east\"},\n"
        " {\"path\": [[0, 23], [9, 9], [31, 12]], \"width\": 4}],\n"
        " \"ground_effects\": [{\"x\": 1, \"y\": 1, \"radius\": 9, \"aura\": \"hurt\"}]}");
    ADD_TEXT_SEED("\xff\xfe{\0\"\0t\0i\0t\0l\0e\0\"\0:\0\"\0=\xd8\x00\xde\"\0}\0");
    ADD_TEXT_SEED(
        "<liquidwar6><string key=\"title\" value=\"Yard\" /><int key=\"start-red-x\" value=\"15\" "
        "/>"
        "<int key=\"x-polarity\" value=\"-1\" /><int key=\"start-position-mode\" value=\"1\" />"
        "</liquidwar6>");
}
