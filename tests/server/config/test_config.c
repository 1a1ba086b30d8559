#include "common/text/text.h"
#include "tests/server/maps/sketch.h"
#include "tests/support/peer.h"

static program run;

static const char CLEAN[] = "[server]\n"
                            "maps = my maps\n"
                            "rotation = citadel, café\n"
                            "public = no\n"
                            "[rules]\n"
                            "particles = 2000\n"
                            "[room Den]\n"
                            "map = my maps/café.png\n"
                            "teams = 2\n"
                            "password = \"a #1\"\n"
                            "time-limit = 120\n"
                            "[room bare]\n";

static const char UNTIDY[] = "\xef\xbb\xbf; Our server\r\n\r\n"
                             "  [ SERVER ]  # the usual\r\n"
                             "\tMaps=“my maps”\r\n"
                             "    Rotation : \"citadel\" , 'Cafe\u0301',\r\n"
                             "  --public = OFF ; for now\r"
                             "PARTICLES\u00a0=\u00a02,000  \r\n"
                             "[Room \"Den\"]\r\n"
                             "map = My Maps\\cafe\u0301.png\r\n"
                             "teams = '2'\r\n"
                             "password = 'a #1' # tell nobody\r\n"
                             "Time_Limit = 2 min\r\n"
                             "[room.bare]";

static const char *put_config(scratch *tree, const char *text) {
    put_picture(tree, "my maps/café.png", yard_picture());
    return put_text(tree, "spate.ini", text);
}

static const char *checked(const char *const *arguments) {
    run_program(&run, arguments);
    if (run.status) fail_msg("%s", run.err);
    return run.out;
}

TEST(an_untidy_file_gives_what_a_clean_one_does) {
    scratch tree = {0};
    char clean[sizeof run.out];
    sp_text_copy(clean, sizeof clean,
                 checked(WORDS("serve", "--check", "--config", put_config(&tree, CLEAN))));
    assert_contains(clean, "[room Den]\nmap = café\nteams = 2\n");
    assert_contains(clean, "particles = 2000\ntime-limit = 120\n\n[room bare]\nmap = citadel\n");
    assert_null(strstr(clean, "a #1"));
    checked(WORDS("serve", "--check", "--config", put_config(&tree, UNTIDY)));
    assert_string_equal(strstr(run.out, "maps = "), strstr(clean, "maps = "));
    assert_contains(run.out, "public = no");
    remove_tree(&tree);
}

TEST(a_fault_names_the_file_the_line_and_the_nearest_choice) {
    static const char *const FAULTS[][2] = {
        {"\r\ntems = 4", "spate.ini: line 2: there is no key \"tems\" here. The nearest is teams."},
        {"port = 80", "The nearest is listen."},
        {"teams = 400",
         "line 1: teams takes a whole number from 2 to 250, not \"400\". The nearest is 250."},
        {"bot = hrad", "The nearest is hard."},
        {"particles = 60.000", "thousands or a fraction"},
        {"teams 4", "an = is missing after teams"},
        {"public =", "public has no value"},
        {"teams = 4\n[match]\nTeams = 5", "line 3: teams is already set on line 1"},
        {"[limit]", "The nearest is [limits]."},
        {"[rotation]", "a key, not a section"},
        {"[server", "closing ] is missing"},
        {"map = \"citadel", "closing quote is missing"},
        {"{\"teams\": 4}", "JSON"},
        {"\nmap = citadle", "line 2: citadle: there is no such file or map. Did you mean citadel?"},
        {"\nrotation = floes, gone.png", "spate.ini: line 2: "},
        {"particles = 3k\nrotation = citadel, my maps/café.png", "line 2: café: 3,000 particles"},
        {"\nlisten = a:b", "line 2: "},
        {"\nrecord = spate.ini/x", "line 2: cannot record"},
        {"bots = 5", "line 1: 5 bots do not fit 4 teams"},
        {"[room]", "a room needs a name"},
        {"[room a]\n[room A]", "line 2: there is already a room called A"},
        {"[room a]\nlisten = :1", "go under [server]"},
        {"[room a]\nteams = 2\nbots = 3", "line 3: 3 bots do not fit 2 teams"},
        {"[room a]\nparticles = 1M", "line 1: confluence: 1,000,000 particles"},
        {"[room main]\npassword = x", "line 2: the room main is open to all"},
        {"[room a]\npassword = #1", "Put the password in quotes"},
        {"\ntraits = tough, swfit", "line 2: traits takes"},
        {"handicaps = 0, 91", "from 0 to 90"},
        {"teams = 2\nhandicaps = 0, 0, 10",
         "line 2: handicaps lists 3 seats or more, but teams is 2"},
        {"pace = 100\ntraits = swift", "line 2: pace is 100, which leaves the trait swift"},
        {"wrap-mirror = x", "wrap-mirror is x, but wrap is none"},
        {"[room a]\nrespawn = 300",
         "line 1: confluence: respawn is 300 s, but time-limit is 300 s"},
        {"[room a]\ntraits = none, brave", "line 2: traits takes"},
        {"[room a]\nsides = 2", "line 2: only an arena has sides"},
        {"arena = yes\nsides = 1", "line 2: one side has nobody to fight"},
        {"arena = yes\nteams = 4\nsides = 8", "line 3: 8 sides need at least as many teams"},
        {"[room a]\narena = yes\nrespawn = 0", "line 3: in an arena the beaten come back"},
        {"arena = yes\nhandicaps = 10", "line 2: an arena's seats change hands"},
        {"[room a]\nmap = delta\nrotation = floes", "not both"}};
    scratch tree = {0};
    for (int i = 0; i < SP_COUNT(FAULTS); i++)
        assert_fails(WORDS("serve", "--check", "--config", put_config(&tree, FAULTS[i][0])), 2,
                     FAULTS[i][1]);
    remove_tree(&tree);
    assert_fails(WORDS("serve", "--check", "--config", tree.path), 2, "spate.ini: No such file");
}

TEST(a_flag_wins_over_a_variable_and_a_variable_over_the_file) {
    static const char *const VARIABLES[][2] = {
        {"SPATE_TEAMS", "5"}, {"SPATE_MAX_ROOMS", "\"1k\"\r"}, {"SPATE_ATTACK", ""},
        {"SPATE_BOTTS", "1"}, {"SPATE_PORT", "tcp://a:1"},     {"SPATE_ALLOW_UPLOADS", "0"}};
    scratch tree = {0};
    char quoted[sizeof tree.path + 4];
    snprintf(
        quoted, sizeof quoted, "\"%s\"\r",
        put_config(&tree, "teams = 3\nmax-rooms = 3\nattack = 3\nallow-uploads\nrotation = floes"));
    setenv("SPATE_CONFIG", quoted, 1);
    for (int i = 0; i < SP_COUNT(VARIABLES); i++)
        setenv(VARIABLES[i][0], VARIABLES[i][1], 1);
    assert_string_equal(
        checked(WORDS("serve", "--check", "--teams", "2", "--map", "oxbow")),
        "[server]\nallow-uploads = no\nmap = oxbow\nteams = 2\nattack = 3\nmax-rooms = 1000\n");
    assert_string_equal(run.err,
                        "spate: the variable SPATE_BOTTS is ignored. Did you mean SPATE_BOTS?\n");
    setenv("SPATE_TEAMS", "many", 1);
    assert_fails(WORDS("serve", "--check"), 2, "SPATE_TEAMS takes a whole number");
    for (int i = 0; i < SP_COUNT(VARIABLES); i++)
        unsetenv(VARIABLES[i][0]);
    unsetenv("SPATE_CONFIG");
    remove_tree(&tree);
}

TEST(persistent_rooms_and_the_rotation_reach_the_players) {
    scratch tree = {0};
    start_server(&run, WORDS("--config", put_config(&tree, UNTIDY)));
    static peer guest;
    open_peer(&guest, &run, false, NULL);
    SAY(&guest, join, .room = "den", .password = "a");
    expect_goodbye(&guest, spate_REASON_WRONG_PASSWORD, "password");
    open_peer(&guest, &run, false, NULL);
    SAY(&guest, join, .room = "den", .password = "a #1");
    PUMP_UNTIL(&guest, guest.link.room.seats_count == 2);
    assert_string_equal(guest.link.room.map, "café");
    close_peer(&guest);

    open_peer(&guest, &run, false, NULL);
    SAY(&guest, join, .play = true);
    for (uint32_t match = 1; match <= 3; match++) {
        SAY(&guest, start, 0);
        PUMP_UNTIL(&guest, guest.link.room.phase == spate_PHASE_COUNTDOWN ||
                               guest.link.room.phase == spate_PHASE_PLAYING);
        assert_string_equal(guest.link.room.map, match % 2 ? "citadel" : "café");
        SAY(&guest, abort, 0);
        PUMP_UNTIL(&guest, guest.link.room.phase == spate_PHASE_LOBBY ||
                               guest.link.room.phase == spate_PHASE_RESULT);
    }
    close_peer(&guest);
    stop_server(&run);
    remove_tree(&tree);
}

TEST(a_room_has_the_traits_and_handicaps_of_main_unless_it_lists_its_own) {
    scratch tree = {0};
    const char *path = put_config(&tree, "traits = [\"Fierce\", , tough]\nhandicaps = 10%, 20\n"
                                         "[room a]\nteams = 3\nwrap = y\nhandicaps = , , 30\n");
    assert_contains(checked(WORDS("serve", "--check", "--config", path)),
                    "\nhandicaps = 0, 0, 30\nwrap = y\n");
    start_server(&run, WORDS("--config", path));
    static peer guest;
    const spate_Seat *seats = guest.link.room.seats;
    open_peer(&guest, &run, false, NULL);
    SAY(&guest, join, .room = "main");
    PUMP_UNTIL(&guest, guest.link.room.seats_count == 4);
    assert_true(seats[0].trait == spate_TRAIT_FIERCE && !seats[1].trait && seats[1].handicap == 20);
    close_peer(&guest);
    open_peer(&guest, &run, false, NULL);
    SAY(&guest, join, .room = "a");
    PUMP_UNTIL(&guest, guest.link.room.seats_count == 3);
    assert_true(seats[2].trait == spate_TRAIT_TOUGH && !seats[1].handicap &&
                seats[2].handicap == 30);
    close_peer(&guest);
    stop_server(&run);
    remove_tree(&tree);
}

TEST(the_reference_page_is_current_and_its_example_works) {
    char *page = sp_file_read_text(SP_SOURCE "/docs/options.md", &(sp_error){""});
    require(page);
    const char *tables = strstr(page, "\n## Server\n");
    if (!tables || strcmp(tables, checked(WORDS("serve", "--reference"))) != 0)
        fail_msg("docs/options.md is out of date. Run tests/server/config/renew-reference.sh.");
    char *example = strstr(page, "```ini\n");
    require(example);
    *strstr(example += strlen("```ini\n"), "```") = '\0';
    scratch tree = {0};
    checked(WORDS("serve", "--check", "--config", put_config(&tree, example)));
    remove_tree(&tree);
    free(page);
}

TEST(an_arena_has_defaults_of_its_own_which_other_rooms_do_not_inherit) {
    scratch tree = {0};
    const char *path = put_config(&tree, "arena = yes\nteams = 6\nmap = citadel\n"
                                         "[room hall]\narena = yes\nsides = 2\n[room den]");
    const char *settings = checked(WORDS("serve", "--check", "--config", path));
    assert_contains(settings, "[room hall]\nrotation = estuary, atolls\nteams = 200\nbots = 32\n");
    assert_contains(settings, "arena = yes\nsides = 2\nadvantage = 0\nrespawn = 1\n");
    assert_contains(settings, "[room den]\nmap = confluence\nteams = 4\n");
    remove_tree(&tree);
}

RUN_TESTS(CASE(an_arena_has_defaults_of_its_own_which_other_rooms_do_not_inherit),
          CASE(an_untidy_file_gives_what_a_clean_one_does),
          CASE(a_fault_names_the_file_the_line_and_the_nearest_choice),
          CASE(a_flag_wins_over_a_variable_and_a_variable_over_the_file),
          CASE(persistent_rooms_and_the_rotation_reach_the_players),
          CASE(a_room_has_the_traits_and_handicaps_of_main_unless_it_lists_its_own),
          CASE(the_reference_page_is_current_and_its_example_works))
