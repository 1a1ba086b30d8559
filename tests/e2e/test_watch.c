/* `spate watch` against `spate serve`, each in its own process. */
#include "common/base/limits.h"
#include "common/image/image.h"
#include "common/os/file.h"
#include "tests/support/peer.h"

#include <arpa/inet.h>
#include <signal.h>
#include <unistd.h>

#define BOTS "--map", "pillars-320x240", "--bots", "4", "--bot", "chaser", "--particles", "4000"

/* Watches until the first frame has come. */
static void watch_a_while(program *watcher, const char *const *arguments) {
    start_program(watcher, arguments);
    WAIT_UNTIL(program_said(watcher, "armies"));
    kill(watcher->pid, SIGINT);
    finish_program(watcher);
    assert_int_equal(watcher->status, 0);
}

TEST(watch_follows_a_match_to_its_end_and_reports_the_promised_keys) {
    program server;
    start_server(&server, WORDS(BOTS, "--time-limit", "2"));
    static const char *const DETAILS[] = {"1", "2", "4", "8", "auto"};
    static program watchers[SP_COUNT(DETAILS)];
    for (int i = 0; i < SP_COUNT(DETAILS); i++)
        start_program(&watchers[i],
                      WORDS("watch", server.address, "--detail", DETAILS[i], "--json"));
    for (int i = 0; i < SP_COUNT(DETAILS); i++) {
        finish_program(&watchers[i]);
        json_t *seen = json_output(&watchers[i]);
        long long ticks = json_whole(seen, "last_tick") - json_whole(seen, "first_tick");
        assert_in_range(json_whole(seen, "last_tick"), 0, 120);
        assert_in_range(json_whole(seen, "frames"), 1, ticks / 2 + 2);
        assert_true(json_whole(seen, "bytes") > 20 * json_whole(seen, "frames"));
        assert_int_equal(json_sum(seen, "armies"), 4000);
        assert_int_equal(json_sum(seen, "scores"), 4000);
        assert_true(json_is_null(json_object_get(seen, "view")));
        double seconds = json_real_value(json_object_get(seen, "seconds"));
        assert_float_equal(json_real_value(json_object_get(seen, "frames_per_second")) * seconds,
                           json_whole(seen, "frames"), 0.1);
        assert_float_equal(json_real_value(json_object_get(seen, "mbit_per_second")) * seconds,
                           json_whole(seen, "bytes") * 8e-6, 0.01);
        if (i < 4) assert_int_equal(json_whole(seen, "detail"), 1 << i);
        json_decref(seen);
    }
    stop_server(&server);
    assert_contains(server.err, "\"event\":\"result\",\"room\":\"main\",\"match\":1,");
}

/* Nobody is finished off in two seconds, so the points are those for holding an army. */
TEST(watch_gives_the_scores_of_a_deathmatch) {
    program server;
    start_server(&server, WORDS(BOTS, "--time-limit", "2", "--respawn", "1", "--teams", "2",
                                "--bots", "2", "--handicaps", "50"));
    program watcher;
    run_program(&watcher, WORDS("watch", server.address, "--json"));
    json_t *seen = json_output(&watcher);
    assert_in_range(json_sum(seen, "scores"), 1998, 2000);
    assert_in_range(json_integer_value(json_array_get(json_object_get(seen, "scores"), 0)), 600,
                    730);
    json_decref(seen);
    stop_server(&server);
}

TEST(watch_says_who_steered_and_names_the_recording) {
    program server;
    program watcher;
    scratch folder = {0};
    scratch_path(&folder, "");
    start_server(&server, WORDS(BOTS, "--time-limit", "2", "--record", folder.folder));
    run_program(&watcher, WORDS("watch", server.address));
    assert_contains(watcher.err, "(chaser bot) for 120 ticks.");
    assert_contains(watcher.err, "It is recorded as 2");
    stop_server(&server);
    remove_scratch(&folder);
}

static sp_image read_picture(const char *path) {
    sp_image image;
    sp_error error;
    size_t size;
    uint8_t *bytes = sp_file_read(path, SP_MAX_MAP_FILE_BYTES, &size, &error);
    require(bytes && sp_image_decode(&image, bytes, size, &error));
    free(bytes);
    return image;
}

TEST(watch_saves_a_picture_of_the_fight) {
    program server;
    program watcher;
    scratch folder = {0};
    start_server(&server, WORDS(BOTS));
    watch_a_while(&watcher,
                  WORDS("watch", server.address, "--png", scratch_path(&folder, "a.png")));
    assert_contains(watcher.out, "frames in");
    sp_image image = read_picture(folder.path);
    assert_true(image.width >= 320 && image.width * 3 == image.height * 4);
    int coloured = 0;
    for (ptrdiff_t i = 0; i < image.width * image.height; i++) {
        const uint8_t *pixel = image.pixels + 4 * i;
        coloured += abs(pixel[0] - pixel[1]) + abs(pixel[1] - pixel[2]) > 80;
    }
    assert_in_range(coloured * 100 / (image.width * image.height), 2, 30);
    sp_image_destroy(&image);

    run_program(&watcher, WORDS("watch", server.address, "--seconds", "0.1", "--png",
                                scratch_path(&folder, "missing/a.png")));
    assert_int_not_equal(watcher.status, 0);
    assert_contains(watcher.err, "missing/a.png");
    stop_server(&server);
    remove_scratch(&folder);
}

/* With no match the picture stands still. The part is drawn at the scale of the whole. */
TEST(a_picture_of_a_view_is_that_part_of_the_whole_picture) {
    program server;
    program watcher;
    scratch folder = {0};
    start_server(&server, WORDS("--map", "pillars-320x240"));
    run_program(&watcher, WORDS("watch", server.address, "--seconds", "0.5", "--png",
                                scratch_path(&folder, "whole.png")));
    sp_image whole = read_picture(folder.path);
    run_program(&watcher, WORDS("watch", server.address, "--seconds", "0.5", "--view",
                                "40,25,260x100", "--png", scratch_path(&folder, "part.png")));
    sp_image part = read_picture(folder.path);
    assert_true(whole.width == 4 * 320 && part.width == 4 * 260 && part.height == 4 * 100);
    for (ptrdiff_t y = 0; y < part.height; y++)
        assert_memory_equal(part.pixels + 4 * y * part.width,
                            whole.pixels + 4 * ((y + 4 * 25) * whole.width + 4 * 40),
                            4 * (size_t)part.width);
    sp_image_destroy(&whole);
    sp_image_destroy(&part);
    stop_server(&server);
    remove_scratch(&folder);
}

TEST(a_view_is_read_as_people_type_it_and_fitted_to_the_map) {
    static const char *const CASES[][2] = {{"100,200,64x32", "[100,200,64,32]"},
                                           {"100, 200, 64 X 32", "[100,200,64,32]"},
                                           {"0,0,64×32", "[0,0,64,32]"},
                                           {"100,200,100,32", "[100,200,100,32]"},
                                           {"300,0,1,280x720", "[300,0,20,240]"}};
    static program watchers[SP_COUNT(CASES)];
    program server;
    start_server(&server, WORDS(BOTS));
    for (int i = 0; i < SP_COUNT(CASES); i++)
        start_program(&watchers[i], WORDS("watch", server.address, "--view", CASES[i][0],
                                          "--seconds", "0.5", "--json"));
    for (int i = 0; i < SP_COUNT(CASES); i++) {
        finish_program(&watchers[i]);
        json_t *seen = json_output(&watchers[i]);
        json_t *expected = json_loads(CASES[i][1], 0, NULL);
        assert_true(json_equal(json_object_get(seen, "view"), expected));
        assert_int_equal(strstr(watchers[i].err, "cut to 300,0,20x240") != NULL, i == 4);
        json_decref(expected);
        json_decref(seen);
    }
    static const char *const FAULTS[][2] = {
        {"640x360", "such as 100,50,640x360"}, {"1,2,3", "such as 100,50,640x360"},
        {"-1,0,64x64", "from the top left"},   {"0,99999999999,64x64", "off every map"},
        {"0,0,0x64", "from 1 to 4,096"},       {"320,0,64x64", "pillars-320x240 is 320 by 240"}};
    for (int i = 0; i < SP_COUNT(FAULTS); i++)
        assert_fails(WORDS("watch", server.address, "--view", FAULTS[i][0]), 2, FAULTS[i][1]);
    assert_fails(WORDS("watch", server.address, "--frame-rate", "45"), 2, "30, 60 or auto");
    stop_server(&server);
}

TEST(watch_says_why_there_is_nothing_to_see) {
    program server;
    program watcher;
    start_server(&server, WORDS("--teams", "2"));
    run_program(&watcher, WORDS("watch", server.address, "--seconds", "0.1"));
    assert_int_equal(watcher.status, 0);
    assert_contains(watcher.out, "no match was being played");
    assert_fails(WORDS("watch", server.address, "--room", "den"), 1, "no room called den");

    peer host;
    open_peer(&host, &server, false, NULL);
    SAY(&host, join, .room = "den", .create = true, .password = "sesame");
    PUMP_UNTIL(&host, host.link.state == SP_LINK_IN_ROOM);
    assert_fails(WORDS("watch", server.address, "--room", "den"), 1, "needs a password");
    close_peer(&host);
    stop_server(&server);
}

TEST(a_lost_server_is_a_plain_message_and_status_1) {
    program server;
    program watcher;
    start_server(&server, WORDS(BOTS));
    start_program(&watcher, WORDS("watch", server.address));
    WAIT_UNTIL(program_said(&watcher, "armies"));
    kill_program(&server);
    finish_program(&watcher);
    assert_int_equal(watcher.status, 1);
    assert_contains(watcher.err, "Lost the server at 127.0.0.1:");

    /* A port that this test holds, and where nobody listens. */
    struct sockaddr_in deaf = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int holder = socket(AF_INET, SOCK_STREAM, 0);
    require(bind(holder, (struct sockaddr *)&deaf, sizeof deaf) == 0);
    require(getsockname(holder, (struct sockaddr *)&deaf, &(socklen_t){sizeof deaf}) == 0);
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%d", ntohs(deaf.sin_port));
    assert_fails(WORDS("watch", address, "--json"), 1, "Cannot reach 127.0.0.1:");
    close(holder);
}

TEST(watch_wakes_an_arena_and_gives_its_leaders_and_its_podium) {
    program server;
    program watcher;
    start_server(&server, WORDS(BOTS, "--arena", "--teams", "40", "--time-limit", "2"));
    run_program(&watcher, WORDS("watch", server.address, "--json"));
    assert_contains(watcher.err, "Round 1 is over.\n  1. Chaser bot ");
    json_t *seen = json_output(&watcher);
    assert_int_equal(json_sum(seen, "armies"), 4000);
    assert_int_equal(json_array_size(json_object_get(seen, "teams")), 4);
    json_t *leader = json_array_get(json_object_get(seen, "leaders"), 0);
    assert_contains(json_string_value(json_object_get(leader, "name")), "Chaser bot ");
    json_decref(seen);
    stop_server(&server);
}

RUN_TESTS(CASE(watch_wakes_an_arena_and_gives_its_leaders_and_its_podium),
          CASE(watch_follows_a_match_to_its_end_and_reports_the_promised_keys),
          CASE(watch_gives_the_scores_of_a_deathmatch),
          CASE(watch_says_who_steered_and_names_the_recording),
          CASE(watch_saves_a_picture_of_the_fight),
          CASE(a_picture_of_a_view_is_that_part_of_the_whole_picture),
          CASE(a_view_is_read_as_people_type_it_and_fitted_to_the_map),
          CASE(watch_says_why_there_is_nothing_to_see),
          CASE(a_lost_server_is_a_plain_message_and_status_1))
