/* A config file: its syntax, each kind of value, and its rooms. */
#include "server/config/rooms.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/rig.h"

void fuzz(sp_bytes input) {
    if (memchr(input.data, '/', input.size)) return; /* it might name a map outside the folder */
    rig *world = rig_create();
    sp_game_config *lobby = &world->config;
    sp_map_options shaping = {0};
    const sp_option_group groups[] = {{"Rules", SP_RULE_OPTIONS, &lobby->main.settings.rules},
                                      {"Limits", SP_LIMIT_OPTIONS, &lobby->limits},
                                      {"Map", SP_MAP_OPTIONS, &shaping},
                                      {0}};
    sp_config config = {0};
    sp_error error = {""};
    if (sp_config_read(&config, as_file("spate.ini", input), groups, (char *[]){NULL}, &error) &&
        sp_rooms_read(&config, NULL, &world->catalog, lobby, &error))
        rig_start(world);
    else
        require_cause(&error);
    rig_destroy(world);
    sp_config_destroy(&config);
}

void write_seeds(void) {
    ADD_TEXT_SEED(
        "\xef\xbb\xbf; a remark\r\nattack = 30 # and another\r\nmax_rooms: 1,000\r\ninvert\r\n"
        "scale = 1.5\r\nseat-time = 2.5\r\nmax-cells = \"4M\"\r\n");
    ADD_TEXT_SEED("[room den]\nmap = field\nteams = 3\nbots = 3\nbot = easy\npassword = 'a b'\n"
                  "unlisted = yes\nspectator-delay = 5\nhealing = 4\n"
                  "[room \"the nook\"]\nrotation = yard, field\n");
    ADD_TEXT_SEED("\xff\xfe"
                  "a\0t\0t\0a\0c\0k\0=\0\x39\0\n\0");
}
