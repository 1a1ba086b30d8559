/* The whole of spate-play against a real server, on SDL's dummy screen, with a virtual gamepad.
 * It is built only where SDL is. check.sh tries the real mouse and keys. */
#include "client/window/app.h"
#include "client/window/standings.h"
#include "common/os/path.h"
#include "common/text/text.h"
#include "common/wire/packet.h"
#include "tests/support/peer.h"
#include "tests/support/test.h"

#include <signal.h>
#include <sys/socket.h>

#define UNTIL(app, condition)                                               \
    for (sp_time since = (app)->client.now; !(condition); sp_app_turn(app)) \
    require((app)->client.now - since < 60 * SP_SECOND)

/* With no folder for its keys, it is a guest. */
static sp_app *open_app_in(const char *state_folder, const char *address,
                           const char *const *options) {
    const char *words[32] = {address, "--width=480", "--height=360", "--effects=off"};
    for (int i = 0; options[i]; i++)
        words[4 + i] = options[i];
    setenv("XDG_STATE_HOME", state_folder ? state_folder : "/dev/null", true);
    setenv("SDL_VIDEODRIVER", "dummy", true);
    setenv("SDL_AUDIODRIVER", "dummy", true);
    setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1", true);
    /* SDL is to leave the desktop's buses alone, and to free what it tried them with. */
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", true);
    setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:", true);
    setenv("SDL_SHUTDOWN_DBUS_ON_QUIT", "1", true);
    signal(SIGPIPE, SIG_IGN);
    sp_app *app = calloc(1, sizeof *app);
    sp_error error;
    require(app);
    if (!sp_play_options_parse(&app->options, (char **)words, &error) || sp_app_open(app, &error))
        fail_msg("%s", error.text);
    return app;
}

static sp_app *open_app(const char *address, const char *const *options) {
    return open_app_in(NULL, address, options);
}

static void close_app(sp_app *app) {
    sp_app_close(app);
    free(app);
}

static void press(sp_app *app, SDL_Keycode key) {
    SDL_PushEvent(
        &(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym = {SDL_GetScancodeFromKey(key), key}}});
    sp_app_turn(app);
}

static void type(sp_app *app, const char *text) {
    SDL_Event event = {.type = SDL_TEXTINPUT};
    snprintf(event.text.text, sizeof event.text.text, "%s", text);
    SDL_PushEvent(&event);
    sp_app_turn(app);
}

static bool logged(const sp_app *app, const char *words) {
    for (int i = 0; i < app->client.log.count; i++)
        if (strstr(app->client.log.lines[i].text, words)) return true;
    return false;
}

static SDL_Joystick *plug_pad(void) {
    SDL_Joystick *pad = SDL_JoystickOpen(SDL_JoystickAttachVirtual(
        SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0));
    require(pad);
    return pad;
}

static void tap(sp_app *app, SDL_Joystick *pad, SDL_GameControllerButton button) {
    for (int down = 1; down >= 0; down--) {
        SDL_JoystickSetVirtualButton(pad, button, (Uint8)down);
        sp_app_turn(app);
    }
}

static void break_connection(sp_app *app) {
    uv_os_fd_t socket;
    require(uv_fileno((uv_handle_t *)&app->client.players.each[0].transport.tcp, &socket) == 0 &&
            shutdown(socket, SHUT_RDWR) == 0);
    UNTIL(app, sp_client_reconnecting(&app->client));
    UNTIL(app, !sp_client_reconnecting(&app->client));
}

TEST(four_players_play_with_gamepads_and_one_comes_back_to_the_same_army) {
    program server;
    start_server(&server, WORDS("--powers", "1", "--particles", "2000", "--attack", "1"));
    sp_app *app =
        open_app(server.address, WORDS("--players", "4", "--name", "Ada", "--name4", "Di"));
    SDL_Joystick *fourth = plug_pad();
    SDL_Joystick *third = plug_pad();
    UNTIL(app, app->client.room.seats[3].member &&
                   sp_local_player_team(&app->client.players.each[3]) == 3);
    assert_string_equal(app->client.room.seats[3].name, "Di");
    tap(app, third, SDL_CONTROLLER_BUTTON_A); /* to Start, */
    tap(app, third, SDL_CONTROLLER_BUTTON_A); /* and on it */
    UNTIL(app, app->client.room.phase == spate_PHASE_PLAYING && app->client.frame.teams_count);

    spate_Frame start = app->client.frame;
    SDL_JoystickSetVirtualAxis(fourth, SDL_CONTROLLER_AXIS_LEFTX, SDL_JOYSTICK_AXIS_MIN);
    SDL_JoystickSetVirtualAxis(third, SDL_CONTROLLER_AXIS_LEFTY, SDL_JOYSTICK_AXIS_MIN);
    UNTIL(app,
          app->client.frame.teams[3].cursor_x == 0 && app->client.frame.teams[2].cursor_y == 0);
    assert_int_equal(app->client.frame.teams[3].cursor_y, start.teams[3].cursor_y);
    assert_int_equal(app->client.frame.teams[0].cursor_x, start.teams[0].cursor_x);
    tap(app, fourth, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER);
    tap(app, fourth, SDL_CONTROLLER_BUTTON_A);
    UNTIL(app, app->client.frame.teams[3].cooldown);
    assert_int_equal(sp_local_cursor_power(&app->client.players.each[3].cursor), 1);

    uint32_t member = app->client.room.seats[0].member;
    break_connection(app);
    assert_int_equal(sp_client_team(&app->client), 0);
    assert_int_equal(app->client.players.each[0].link.joined.member, member);
    SDL_PushEvent(&(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = 240, .y = 180}});
    UNTIL(app, (int)app->client.frame.teams[0].cursor_x ==
                   (int)sp_scene_cell_x(app->client.scene, 240.5F));

    press(app, SDLK_SPACE);
    UNTIL(app, app->client.frame.teams[0].cooldown);
    press(app, SDLK_p);
    UNTIL(app, app->client.room.phase == spate_PHASE_PAUSED);
    close_app(app);
    stop_server(&server);
}

static sp_arena_state arena_state(const sp_app *app) {
    return sp_room_model_arena_state(&app->client.players.each[0].room);
}

TEST(a_player_in_a_crowded_arena_is_ranked_is_beaten_and_comes_back_with_a_key) {
    program server;
    start_server(&server, WORDS("--arena", "--map", "open-320x240", "--teams", "40", "--bots", "40",
                                "--bot", "hard", "--particles", "800", "--attack", "255", "--sides",
                                "2", "--idle-time", "3600", "--tick-rate", "240"));
    char link[128];
    snprintf(link, sizeof link, "http://%s/#arena=main", server.address);
    sp_app *app = open_app(link, WORDS("--name", "Ada"));
    const sp_crowd_hud *hud = &app->client.crowd;
    UNTIL(app, hud->own_entry.rank && hud->standings.leaders_count == 10);
    assert_int_equal(hud->standings.sides_count, 2);
    assert_false(sp_panel_is_shown(&app->room.panel, &app->client));
    int team = sp_client_team(&app->client);
    assert_string_equal(app->client.room.seats[team].name, "Ada");

    UNTIL(app, arena_state(app) == SP_ARENA_STATE_BEATEN && hud->taker.name[0]);
    assert_int_not_equal(hud->taker.team % 2, team % 2);
    break_connection(app);
    UNTIL(app, arena_state(app) == SP_ARENA_STATE_BEATEN);
    assert_int_equal(sp_client_team(&app->client), team);
    press(app, SDLK_SPACE);
    UNTIL(app, arena_state(app) == SP_ARENA_STATE_FIGHTING);
    close_app(app);
    stop_server(&server);
}

TEST(a_refusal_is_shown_and_a_password_can_be_typed) {
    program server;
    program spectator;
    start_server(&server, WORDS("--teams", "2"));
    sp_app *app = open_app(server.address, WORDS("--room", "den"));
    UNTIL(app, app->client.rooms.count);
    assert_contains(app->connect.error.text, "There is no room called den.");
    close_app(app);

    app = open_app(server.address, WORDS("--room", "the den", "--create", "--password", "sésame"));
    UNTIL(app, sp_client_in_room(&app->client));
    start_program(&spectator,
                  WORDS("watch", server.address, "--room", "the den", "--password", "sésame"));
    UNTIL(app, app->client.room.spectators);
    close_app(app);

    char link[128];
    snprintf(link, sizeof link, "http://%s/#room=the%%20den", server.address);
    app = open_app(link, WORDS("--name", "Bo"));
    UNTIL(app, app->failed);
    assert_contains(app->connect.error.text, "This room needs a password.");
    type(app, "sésamé");
    press(app, SDLK_BACKSPACE);
    type(app, "e");
    press(app, SDLK_RETURN);
    UNTIL(app, sp_client_in_room(&app->client));
    press(app, SDLK_RETURN);
    type(app, "hello\033[2J %s");
    press(app, SDLK_RETURN);
    UNTIL(app, logged(app, "Bo: hello[2J %s"));

    stop_server(&server);
    UNTIL(app, app->failed);
    assert_contains(app->connect.error.text, "shutting down");
    close_app(app);
    finish_program(&spectator);
}

TEST(a_wrong_operators_token_is_told_of_and_then_left_out) {
    scratch place = {0};
    program server;
    start_server(&server,
                 WORDS("--operator-token-file", write_scratch(&place, "right", "the token", 9)));
    sp_app *app = open_app(server.address, WORDS("--operator-token-file",
                                                 write_scratch(&place, "wrong", "a guess", 7)));
    UNTIL(app, app->failed);
    assert_contains(app->connect.error.text, "not the operator's token");
    assert_null(app->ui.text);
    press(app, SDLK_RETURN);
    UNTIL(app, sp_client_in_room(&app->client));
    close_app(app);
    stop_server(&server);
    remove_scratch(&place);
}

TEST(a_lost_server_is_told_of_and_one_can_play_without_it) {
    program server;
    start_server(&server, WORDS("--teams", "2"));
    sp_app *app = open_app(server.address, WORDS("--mute"));
    UNTIL(app, sp_client_in_room(&app->client));
    kill_program(&server);
    UNTIL(app, logged(app, "Lost the server at"));
    app->client.players.each[0].reconnect.lost_at -= 120 * SP_SECOND;
    UNTIL(app, app->failed);
    assert_contains(app->connect.error.text, "Cannot reach");
    sp_app_navigate(app, SP_GO_PLAY_ALONE);
    UNTIL(app, sp_players_host(&app->client.players));
    close_app(app);
}

/* As if the server had said it. */
static void receive(sp_app *app, const spate_ServerMessage *message) {
    sp_packet *packet = sp_packet_of(message);
    require(packet);
    sp_link_receive(&app->client.players.each[0].link, (sp_bytes){packet->bytes, packet->size},
                    app->client.now);
    sp_packet_release(packet);
}

#define RECEIVE(app, name, ...)                                                         \
    receive(app, &(spate_ServerMessage){.which_kind = spate_ServerMessage_##name##_tag, \
                                        .kind.name = {__VA_ARGS__}})

/* Every number that the window shows or reckons with is `n`. */
static void receive_odd_numbers(sp_app *app, uint32_t n, spate_Phase phase, bool replay) {
    int32_t value = (int32_t)n;
    spate_Standing standing = {.army = n, .history_count = 2, .history = {n, ~n}};
    RECEIVE(app, room, .phase = phase, .countdown_ms = n, .match = n, .spectators = n,
            .spectator_delay = n, .replay = replay, .speed = n, .rules_count = 4,
            .rules = {{"tick-rate", value},
                      {"time-limit", value},
                      {"powers", 1},
                      {"power-cooldown", value}},
            .seats_count = 2,
            .seats = {{.member = app->client.players.each[0].link.joined.member}, {.alliance = n}});
    RECEIVE(app, frame, .tick = n, .detail = spate_DETAIL_NONE, .teams_count = 3,
            .teams = {{.cursor_x = n, .cursor_y = n, .army = n | 1, .cooldown = n}});
    RECEIVE(app, roster, .members_count = 1,
            .members = {{.member = n, .team = value, .lag_ms = n}});
    RECEIVE(app, chat_line, .team = value);
    RECEIVE(app, timeline, .ticks = n, .teams_count = 1, .teams = {standing}, .marks_count = 2,
            .marks = {{.tick = n}, {.team = n}});
    if (phase == spate_PHASE_RESULT)
        RECEIVE(app, result, .winners_count = 1, .winners = {n}, .ticks = n, .teams_count = 1,
                .teams = {standing});
}

TEST(no_numbers_from_a_server_upset_the_window) {
    static const uint32_t ODD[] = {0, INT32_MAX, 1U << 31, UINT32_MAX};
    enum { PHASES = spate_PHASE_RESULT + 2, TABS = 5 };
    program server;
    start_server(&server, WORDS("--teams", "2"));
    sp_app *app = open_app(server.address, WORDS("--mute"));
    UNTIL(app, sp_client_in_room(&app->client));
    const sp_local_player *first = app->client.players.each;
    for (int i = 0; i < SP_COUNT(ODD) * PHASES * 2; i++) {
        receive_odd_numbers(app, ODD[i / 2 / PHASES], (spate_Phase)(i / 2 % PHASES), i % 2);
        app->room.panel.tab = i % TABS;
        app->room.panel.open = i % 3;
        sp_app_turn(app);
        assert_true(sp_local_player_in_room(first));
        assert_true(sp_local_cursor_x(&first->cursor) <= (float)first->link.view.map_width);
        assert_true(sp_local_cursor_y(&first->cursor) <= (float)first->link.view.map_height);
    }
    close_app(app);
    stop_server(&server);
}

static void paste(sp_app *app, const char *text) {
    require(SDL_SetClipboardText(text) == 0);
    SDL_PushEvent(
        &(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym = {.sym = SDLK_v, .mod = KMOD_LCTRL}}});
    sp_app_turn(app);
}

/* Opens the window in a room of a new server. */
static sp_app *enter_room(program *server, const char *const *server_options,
                          const char *const *options) {
    start_server(server, server_options);
    sp_app *app = open_app(server->address, options);
    UNTIL(app, sp_client_in_room(&app->client));
    return app;
}

TEST(text_that_does_not_fit_is_refused_in_words) {
    program server;
    char text[SP_MAX_CHAT_CHARACTERS + 1] = "";
    memset(text, 'x', SP_MAX_CHAT_CHARACTERS);
    sp_app *app = enter_room(&server, WORDS("--teams", "2"), WORDS("--mute"));
    press(app, SDLK_RETURN);
    paste(app, "one\r\ntwo\n");
    paste(app, text);
    assert_string_equal(app->room.chat.draft, "one two");
    assert_contains(app->client.log.notice.text, "at most 280 characters");

    close_app(app);

    app = open_app(server.address, WORDS("--rooms"));
    sp_ui_edit(&app->ui, app->connect.password, sizeof app->connect.password,
               (int)sizeof app->connect.password);
    text[128] = '\0';
    paste(app, text);
    assert_string_equal(app->connect.password, "");
    assert_contains(app->connect.error.text, "at most 127 bytes");
    paste(app, text + 1);
    assert_string_equal(app->connect.password, text + 1);
    close_app(app);
    stop_server(&server);
}

TEST(a_line_for_allies_is_held_back_when_they_change) {
    program server;
    sp_app *app = enter_room(&server, WORDS("--teams", "3"), WORDS("--name2", "Bo"));
    UNTIL(app, app->client.room.seats[1].member);
    press(app, SDLK_RETURN);
    press(app, SDLK_TAB);
    type(app, "our plan");
    for (uint32_t team = 0; team < 2; team++)
        SP_SEND(app->client.players.each, set_seat, .team = team, .alliance = 1);
    UNTIL(app, app->client.room.seats[1].alliance);
    press(app, SDLK_RETURN);
    assert_contains(app->client.log.notice.text, "your allies changed");
    assert_string_equal(app->room.chat.draft, "our plan");
    SP_SEND(app->client.players.each, start, 0);
    UNTIL(app, sp_client_in_match(&app->client));
    press(app, SDLK_RETURN);
    UNTIL(app, logged(app, "(to allies): our plan"));
    close_app(app);
    stop_server(&server);
}

TEST(a_list_in_parts_is_shown_only_when_it_is_whole) {
    program server;
    sp_app *app = enter_room(&server, WORDS("--teams", "2"), WORDS("--mute"));
    UNTIL(app, app->client.roster.count == 1);
    RECEIVE(app, roster, .members_count = 64, .total = 130);
    RECEIVE(app, roster, .members_count = 2, .skip = 128, .total = 130);
    assert_int_equal(app->client.roster.count, 1);
    RECEIVE(app, roster, .members_count = 64, .total = 65);
    RECEIVE(app, roster, .members_count = 1, .members = {{.member = 99}}, .skip = 64, .total = 65);
    assert_int_equal(app->client.roster.count, 65);
    assert_int_equal(((spate_Member *)app->client.roster.items)[64].member, 99);
    RECEIVE(app, room_list, .rooms_count = 64, .total = 70);
    assert_int_equal(app->client.rooms.count, 0);
    RECEIVE(app, room_list, .rooms_count = 6, .skip = 64, .total = 70);
    assert_int_equal(app->client.rooms.count, 70);
    close_app(app);
    stop_server(&server);
}

TEST(a_result_says_who_steered_and_is_not_a_latecomers_own) {
    program server;
    sp_standings standings;
    sp_app *app = enter_room(&server, WORDS("--teams", "2"), WORDS("--name", "Late"));
    RECEIVE(app, result, .ending = spate_ENDING_WIN, .winners_count = 1, .teams_count = 2,
            .teams = {{.name = "Ada",
                       .controllers_count = 3,
                       .controllers = {{"Ada", "", 3600}, {"Late", "", 60}, {"", "", 120}}},
                      {.name = "Bo", .controllers_count = 1, .controllers = {{"Bo", "", 3780}}}});
    assert_int_equal(sp_client_team(&app->client), 0);
    sp_standings_of_result(&standings, &app->client);
    assert_false(standings.hud.teams[0].own);
    assert_string_equal(standings.headline, "Ada wins");
    assert_true(
        logged(app, "The team of Ada was steered by Ada (1:00), Late (0:01), others (0:02)."));
    assert_false(logged(app, "The team of Bo"));
    close_app(app);
    stop_server(&server);
}

TEST(a_bot_steers_for_a_resting_mouse_but_not_for_a_held_stick) {
    program server;
    sp_app *app = enter_room(
        &server, WORDS("--teams", "2", "--idle-time", "2", "--particles", "2000", "--attack", "1"),
        WORDS("--players", "2", "--ready"));
    SDL_JoystickSetVirtualAxis(plug_pad(), SDL_CONTROLLER_AXIS_LEFTX, SDL_JOYSTICK_AXIS_MIN);
    UNTIL(app, app->client.room.phase == spate_PHASE_PLAYING && app->client.frame.teams_count &&
                   app->client.frame.teams[1].cursor_x == 0);
    for (int i = 0; i < 2; i++) {
        SDL_PushEvent(&(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = 240, .y = 180}});
        UNTIL(app, sp_local_cursor_has_aim(&app->client.players.each[0].cursor) &&
                       !sp_room_model_is_idle(&app->client.players.each[0].room));
        UNTIL(app, sp_room_model_is_idle(&app->client.players.each[0].room));
        assert_false(sp_local_cursor_has_aim(&app->client.players.each[0].cursor));
        assert_false(sp_room_model_is_idle(&app->client.players.each[1].room));
    }
    close_app(app);
    stop_server(&server);
}

TEST(a_host_who_only_watches_comes_back_as_the_host) {
    program server;
    sp_app *app =
        enter_room(&server, WORDS("--teams", "2"), WORDS("--room", "den", "--create", "--watch"));
    uint32_t member = app->client.players.each[0].link.joined.member;
    break_connection(app);
    assert_int_equal(app->client.players.each[0].link.joined.member, member);
    UNTIL(app, sp_players_host(&app->client.players));
    close_app(app);
    stop_server(&server);
}

static sp_position cursor_of(const sp_app *app, int team) {
    const spate_Team *seen = &app->client.frame.teams[team];
    return (sp_position){(float)seen->cursor_x, (float)seen->cursor_y};
}

/* Whether the newest picture is of a part of the map, and has this cell exactly. */
static bool gets_exactly(const sp_app *app, sp_position cell) {
    const sp_snapshot_reader *reader = &app->client.players.each[0].link.view;
    int x = (int)cell.x;
    int y = (int)cell.y;
    return reader->overview.blocks && reader->picture.detail == 1 &&
           sp_box_contains(reader->picture.area, (sp_box){x, y, x + 1, y + 1});
}

/* Clicks where the minimap has a cell of a map of 2560 by 1440. */
static void click_minimap(sp_app *app, sp_position cell) {
    sp_box box = {app->display.width, app->display.height, 0, 0};
    for (int y = 0; y < app->display.height; y++)
        for (int x = 0; x < app->display.width; x++)
            if (sp_scene_is_on_minimap(app->client.scene, (float)x, (float)y))
                box = (sp_box){sp_min(box.left, x), sp_min(box.top, y), x, y};
    require(box.left < box.right);
    /* The box includes a rim, of a twentieth of the minimap's width. */
    float scale = (float)(box.right - box.left) / 1.1F / 2560;
    int x = (box.left + box.right) / 2 + (int)((cell.x - 1280) * scale);
    int y = (box.top + box.bottom) / 2 + (int)((cell.y - 720) * scale);
    SDL_PushEvent(&(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = x, .y = y}});
    for (int down = 1; down >= 0; down--) {
        SDL_PushEvent(
            &(SDL_Event){.button = {.type = down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP,
                                    .button = SDL_BUTTON_LEFT,
                                    .state = (Uint8)down,
                                    .x = x,
                                    .y = y}});
        sp_app_turn(app);
    }
}

TEST(on_a_large_map_the_view_follows_the_army_and_the_minimap_looks_elsewhere) {
    program server;
    sp_app *app = enter_room(&server,
                             WORDS("--map", "pillars-2560x1440", "--teams", "2", "--bots", "1",
                                   "--particles", "20000", "--attack", "1", "--idle-time", "3600"),
                             WORDS("--ready"));
    assert_int_equal(app->client.players.each[0].join.frame_rate, spate_FRAME_RATE_AUTO);
    UNTIL(app, app->client.room.phase == spate_PHASE_PLAYING && app->client.frame.teams_count);
    int team = sp_client_team(&app->client);
    sp_position home = cursor_of(app, team);
    sp_position far = {home.x < 1280 ? 2200 : 360, 720};
    UNTIL(app, gets_exactly(app, home));
    assert_false(gets_exactly(app, far));

    click_minimap(app, far);
    UNTIL(app, gets_exactly(app, far) && !gets_exactly(app, home));
    assert_true(cursor_of(app, team).x == home.x && cursor_of(app, team).y == home.y);
    press(app, SDLK_c);
    UNTIL(app, gets_exactly(app, home));

    SDL_JoystickSetVirtualAxis(plug_pad(), SDL_CONTROLLER_AXIS_LEFTY,
                               home.y < 720 ? SDL_JOYSTICK_AXIS_MAX : SDL_JOYSTICK_AXIS_MIN);
    UNTIL(app, !gets_exactly(app, home) && gets_exactly(app, cursor_of(app, team)));
    break_connection(app);
    UNTIL(app, gets_exactly(app, cursor_of(app, team)));
    close_app(app);
    stop_server(&server);
}

TEST(a_replay_can_be_paused_stepped_and_sought) {
    scratch place = {0};
    program run;
    const char *file = scratch_path(&place, "match.spate");
    run_program(&run, WORDS("sim", "--particles", "2000", "--ticks", "3600", "--record", file));
    require(run.status == 0);
    sp_app *app = open_app(file, WORDS("--mute"));
    const spate_Frame *received = &app->client.players.each[0].link.frame;
    UNTIL(app, app->client.timeline.ticks && received->tick);
    press(app, SDLK_SPACE);
    UNTIL(app, app->client.room.phase == spate_PHASE_PAUSED);
    press(app, SDLK_HOME);
    UNTIL(app, received->tick == 0);
    press(app, SDLK_RIGHT);
    UNTIL(app, received->tick == 300);
    press(app, SDLK_PERIOD);
    UNTIL(app, received->tick == 302);
    press(app, SDLK_UP);
    UNTIL(app, app->client.room.speed == 200);
    press(app, SDLK_LEFTBRACKET);
    UNTIL(app, app->client.room.speed == 100);
    press(app, SDLK_END);
    UNTIL(app, received->tick == app->client.timeline.ticks);
    press(app, SDLK_HOME);
    UNTIL(app, received->tick < 3000 && !app->client.has_result);
    close_app(app);
    remove_scratch(&place);
}

TEST(a_stick_crosses_a_mirrored_join_and_a_key_escapes_with_the_cursor) {
    program server;
    start_server(&server, WORDS("--map", "open-320x240", "--teams", "2", "--bots", "1", "--attack",
                                "1", "--particles", "2000", "--powers", "1", "--wrap", "x",
                                "--wrap-mirror", "x"));
    sp_app *app = open_app(server.address, WORDS("--ready"));
    SDL_Joystick *pad = plug_pad();
    UNTIL(app, app->client.room.phase == spate_PHASE_PLAYING && app->client.frame.teams_count);
    const spate_Team *own = &app->client.frame.teams[sp_client_team(&app->client)];
    SDL_PushEvent(&(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = 1, .y = 90}});
    UNTIL(app, own->cursor_x > 295 && own->cursor_y > 160);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, SDL_JOYSTICK_AXIS_MIN);
    UNTIL(app, own->cursor_x < 250 && own->cursor_y > 160);
    UNTIL(app, own->cursor_y < 80);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, 0);

    const sp_local_cursor *cursor = &app->client.players.each[0].cursor;
    press(app, SDLK_9);
    UNTIL(app, own->cooldown);
    assert_int_equal(sp_local_cursor_power(cursor) + 1, spate_POWER_ESCAPE);
    assert_false(sp_local_cursor_has_aim(cursor));
    close_app(app);
    stop_server(&server);
}

/* Presses the widget that is so many from the last one drawn. */
static void click_widget(sp_app *app, int from_last) {
    sp_app_turn(app);
    sp_rect rect = app->ui.widgets[app->ui.widget_count - 1 - from_last];
    int x = (int)(rect.x + rect.width / 2);
    int y = (int)(rect.y + rect.height / 2);
    SDL_PushEvent(&(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = x, .y = y}});
    for (int down = 1; down >= 0; down--) {
        SDL_PushEvent(
            &(SDL_Event){.button = {.type = down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP,
                                    .button = SDL_BUTTON_LEFT,
                                    .state = (Uint8)down,
                                    .x = x,
                                    .y = y}});
        sp_app_turn(app);
    }
}

TEST(a_host_sets_a_trait_and_a_handicap_and_a_beaten_army_is_not_out_of_a_deathmatch) {
    enum { LAST_TRAIT = 5, FIRST_TRAIT = LAST_TRAIT + 3, FIRST_SMALLER = FIRST_TRAIT + 2 };
    program server;
    start_server(&server,
                 WORDS("--map", "open-320x240", "--teams", "2", "--attack", "255", "--healing", "0",
                       "--particles", "4000", "--bot", "hard", "--respawn", "2"));
    sp_app *app = open_app(server.address, WORDS("--name", "Ada"));
    sp_client *client = &app->client;
    UNTIL(app, sp_client_team(client) == 0 && sp_players_host(&client->players));
    app->room.panel.shows_armies = true;
    click_widget(app, FIRST_TRAIT);
    UNTIL(app, client->room.seats[0].trait == spate_TRAIT_FIERCE);
    for (uint32_t handicap = 10; handicap <= 90; handicap += 10) {
        click_widget(app, FIRST_SMALLER);
        UNTIL(app, client->room.seats[0].handicap == handicap);
    }
    assert_int_equal(client->room.seats[0].trait, spate_TRAIT_FIERCE);

    click_widget(app, 0);
    UNTIL(app, sp_room_model_respawn(&client->players.each[0].room));
    sp_hud hud = sp_standings_hud(client, NULL, 0);
    assert_true(hud.scored && hud.teams[1].score >= 1000 && !sp_client_is_out(client, 0));
    assert_in_range(hud.teams[0].respawn_seconds, 1, 2);
    UNTIL(app, sp_room_model_steers(&client->players.each[0].room));
    assert_int_equal((uint32_t)sp_local_cursor_x(&client->players.each[0].cursor),
                     client->frame.teams[0].cursor_x);
    close_app(app);
    stop_server(&server);
}

TEST(a_quick_match_moves_from_bots_to_a_person_and_asks_again_afterwards) {
    program server;
    start_server(&server, WORDS("--particles", "2000", "--attack", "1"));
    sp_app *app = open_app(server.address, WORDS("--quick", "--name", "Ada"));
    UNTIL(app, app->client.room.match && logged(app, "Looking for people"));
    peer rival;
    open_peer(&rival, &server, false, NULL);
    SAY(&rival, find_match, true);
    PUMP_UNTIL(&rival, (sp_app_turn(app), rival.search.state == spate_SEARCH_FOUND));
    spate_Join join = {.detail = spate_DETAIL_NONE};
    SP_TEXT_SET(join.room, rival.search.room);
    SP_TEXT_SET(join.token, rival.search.token);
    close_peer(&rival);
    open_peer(&rival, &server, false, NULL);
    sp_link_join(&rival.link, &join);
    PUMP_UNTIL(&rival, (sp_app_turn(app), rival.link.room.match));
    SAY(&rival, leave, 0);
    expect_goodbye(&rival, spate_REASON_LEFT, "Left");
    UNTIL(app, app->client.has_result);
    assert_int_equal(app->client.result.winners[0], sp_client_team(&app->client));
    click_widget(app, 0);
    UNTIL(app, app->client.room.unlisted && logged(app, "Looking for people"));
    close_app(app);
    stop_server(&server);
}

static const char *account_of(const sp_app *app) {
    return app->client.players.each[0].link.account.name;
}

TEST(a_window_keeps_its_account_and_a_link_adds_another_machine) {
    program server;
    start_server(&server, WORDS("--teams", "2", "--particles", "400"));
    scratch place = {0};
    sp_path first = sp_path_join(scratch_path(&place, ""), "first");
    sp_path second = sp_path_join(place.folder, "second");
    sp_app *app = open_app_in(first.text, server.address, WORDS("--name", "Ada"));
    UNTIL(app, sp_client_team(&app->client) == 0);
    SP_SEND(app->client.players.each, start, 0);
    UNTIL(app, account_of(app)[0]);
    app->client.wants_link = true;
    SP_SEND(app->client.players.each, make_link, 0);
    UNTIL(app, logged(app, "#link="));
    char link[256];
    SP_TEXT_SET(link, strstr(app->client.log.lines[app->client.log.count - 1].text, "http://"));
    close_app(app);

    app = open_app_in(second.text, server.address, WORDS("--name", "Ada", "--watch"));
    UNTIL(app, logged(app, "Somebody has claimed the name Ada"));
    close_app(app);
    app = open_app_in(second.text, link, WORDS("--mute"));
    UNTIL(app, account_of(app)[0]);
    sp_app_turn(app);
    close_app(app);
    for (int machine = 0; machine < 2; machine++) {
        app = open_app_in(machine ? second.text : first.text, server.address,
                          WORDS("--name", "ada", "--watch"));
        UNTIL(app, sp_client_in_room(&app->client));
        assert_string_equal(account_of(app), "Ada");
        close_app(app);
    }
    stop_server(&server);
    remove_scratch(&place);
}

RUN_TESTS(CASE(a_window_keeps_its_account_and_a_link_adds_another_machine),
          CASE(a_quick_match_moves_from_bots_to_a_person_and_asks_again_afterwards),
          CASE(four_players_play_with_gamepads_and_one_comes_back_to_the_same_army),
          CASE(a_player_in_a_crowded_arena_is_ranked_is_beaten_and_comes_back_with_a_key),
          CASE(a_refusal_is_shown_and_a_password_can_be_typed),
          CASE(a_wrong_operators_token_is_told_of_and_then_left_out),
          CASE(a_lost_server_is_told_of_and_one_can_play_without_it),
          CASE(no_numbers_from_a_server_upset_the_window),
          CASE(text_that_does_not_fit_is_refused_in_words),
          CASE(a_line_for_allies_is_held_back_when_they_change),
          CASE(a_list_in_parts_is_shown_only_when_it_is_whole),
          CASE(a_result_says_who_steered_and_is_not_a_latecomers_own),
          CASE(a_bot_steers_for_a_resting_mouse_but_not_for_a_held_stick),
          CASE(a_host_who_only_watches_comes_back_as_the_host),
          CASE(on_a_large_map_the_view_follows_the_army_and_the_minimap_looks_elsewhere),
          CASE(a_replay_can_be_paused_stepped_and_sought),
          CASE(a_stick_crosses_a_mirrored_join_and_a_key_escapes_with_the_cursor),
          CASE(a_host_sets_a_trait_and_a_handicap_and_a_beaten_army_is_not_out_of_a_deathmatch))
