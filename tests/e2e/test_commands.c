/* sim, bench and the command line as a whole, as scripts use them. */
#include "tests/support/program.h"
#include "tests/support/test.h"

#define SMALL_MATCH "--map", "pillars-320x240", "--bot", "chaser", "--particles", "4000"

static json_t *run_for_json(const char *const *arguments) {
    program run;
    run_program(&run, arguments);
    return json_output(&run);
}

static double json_fraction(const json_t *object, const char *key) {
    if (!json_is_number(json_object_get(object, key))) fail_msg("\"%s\" is not a number", key);
    return json_number_value(json_object_get(object, key));
}

static bool same_state(json_t *one, json_t *other) {
    bool same =
        json_equal(json_object_get(one, "state_hash"), json_object_get(other, "state_hash"));
    json_decref(other);
    return same;
}

TEST(sim_reports_the_promised_keys_and_one_seed_gives_one_match) {
    json_t *first = run_for_json(WORDS("sim", SMALL_MATCH, "--ticks", "200", "--json"));
    assert_int_equal(json_whole(first, "ticks"), 200);
    assert_int_equal(json_whole(first, "tick_rate"), 60);
    assert_int_equal(json_array_size(json_object_get(first, "armies")), 4);
    assert_int_equal(json_sum(first, "armies"), 4000);
    assert_true(json_equal(json_object_get(first, "scores"), json_object_get(first, "armies")));
    assert_true(json_is_null(json_object_get(first, "winner")));
    assert_int_equal(json_string_length(json_object_get(first, "state_hash")), 16);
    assert_true(json_fraction(first, "step_ns_per_particle") > 0);
    assert_true(json_fraction(first, "field_ms") > 0);
    assert_true(same_state(first, run_for_json(WORDS("sim", SMALL_MATCH, "--ticks=200", "--json",
                                                     "--simd", "scalar", "--threads", "3"))));
    assert_false(same_state(
        first, run_for_json(WORDS("sim", SMALL_MATCH, "--ticks", "200", "--json", "--seed", "2"))));
    json_decref(first);
}

TEST(sim_plays_to_the_end_and_names_the_largest_army) {
    json_t *end = run_for_json(WORDS("sim", SMALL_MATCH, "--teams", "2", "--tick-rate", "100",
                                     "--time-limit", "9", "--attack", "10", "--json"));
    assert_int_equal(json_whole(end, "ticks"), 900);
    size_t winner = (size_t)json_whole(end, "winner");
    assert_true(json_integer_value(json_array_get(json_object_get(end, "armies"), winner)) > 2000);
    json_decref(end);

    program run;
    run_program(&run, WORDS("sim", SMALL_MATCH, "--time-limit", "1", "--tick-rate", "10"));
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "A tie after 10 ticks");
}

static void assert_json(const json_t *object, const char *key, const char *expected) {
    char *text = json_dumps(json_object_get(object, key), JSON_COMPACT);
    require(text);
    assert_string_equal(text, expected);
    free(text);
}

TEST(sim_gives_each_seat_its_bot_trait_and_handicap) {
    scratch place = {0};
    const char *path = scratch_path(&place, "match.spate");
    json_t *start = run_for_json(WORDS("sim", SMALL_MATCH, "--teams", "3", "--ticks", "1",
                                       "--seat-bots", "hard,,easy", "--traits", "none,swift",
                                       "--handicaps", "0,50,50", "--record", path, "--json"));
    assert_json(start, "armies", "[1999,1000,1000]");
    json_t *info = run_for_json(WORDS("replay", "info", path, "--json"));
    assert_json(info, "names", "[\"Hard bot 1\",\"Chaser bot 2\",\"Easy bot 3\"]");
    assert_json(info, "traits", "[\"none\",\"swift\",\"none\"]");
    assert_json(info, "handicaps", "[0,50,50]");
    json_decref(start);
    json_decref(info);
    remove_scratch(&place);
    assert_fails(WORDS("sim", "--seat-bots", "hard,hrad"), 2, "The nearest is hard.");
    assert_fails(WORDS("sim", "--teams", "2", "--traits", "none,none,tough"), 2, "teams is 2");
    assert_fails(WORDS("sim", "--pace", "100", "--traits", "swift"), 2, "the trait swift");
    assert_fails(WORDS("sim", "--wrap-mirror", "x"), 2, "but wrap is none");
}

/* It has several hundred defeats, which are more than a timeline can mark. */
TEST(a_long_deathmatch_has_scores_and_marks_to_its_end) {
    scratch place = {0};
    const char *path = scratch_path(&place, "match.spate");
    json_t *end = run_for_json(WORDS("sim", "--map", "open-320x240", "--bot", "easy", "--teams",
                                     "16", "--particles", "32", "--attack", "255",
                                     "--glancing-attack", "255", "--respawn", "1", "--time-limit",
                                     "240", "--converted-health", "1", "--record", path, "--json"));
    assert_true(json_sum(end, "scores") > 16 * 1000 + 128 * 1000);
    json_t *info = run_for_json(WORDS("replay", "info", path, "--json"));
    assert_true(json_equal(json_object_get(info, "scores"), json_object_get(end, "scores")));
    const json_t *marks = json_object_get(info, "marks");
    assert_in_range(json_array_size(marks), 48, 128);
    assert_true(json_whole(json_array_get(marks, json_array_size(marks) - 1), "tick") > 12000);
    const json_t *first_bot =
        json_array_get(json_array_get(json_object_get(info, "controllers"), 0), 0);
    assert_int_equal(json_whole(first_bot, "ticks"), 14400);
    program run;
    run_program(&run, WORDS("replay", "info", path));
    assert_contains(run.out, "respawn 1\n");
    assert_contains(run.out, "Easy bot 1, score ");
    assert_null(strstr(run.out, "out at"));
    json_decref(end);
    json_decref(info);
    remove_scratch(&place);
}

TEST(bench_times_a_workload_beside_its_baselines) {
    json_t *all = run_for_json(WORDS("bench", "--workload", "small", "--ticks", "60", "--json"));
    const json_t *small = json_array_get(json_object_get(all, "workloads"), 0);
    assert_int_equal(json_whole(small, "particles"), 12000);
    static const char *const TIMES[] = {"step_ns_per_particle", "baseline_step_ns_per_particle",
                                        "field_ms", "baseline_field_ms"};
    for (int i = 0; i < SP_COUNT(TIMES); i++)
        assert_true(json_fraction(small, TIMES[i]) > 0);
    const json_t *details = json_object_get(small, "details");
    for (size_t i = 1; i < 4; i++)
        assert_true(json_fraction(json_array_get(details, i), "bytes_per_frame") <
                    json_fraction(json_array_get(details, i - 1), "bytes_per_frame"));
    json_decref(all);
}

TEST(bad_usage_is_status_2_and_names_the_cause) {
    assert_fails((const char *const[]){NULL}, 2, "Usage");
    assert_fails(WORDS("serv"), 2, "Did you mean serve?");
    assert_fails(WORDS("map", "chek"), 2, "Did you mean check?");
    assert_fails(WORDS("sim", "--tick", "5"), 2, "--tick");
    assert_fails(WORDS("sim", "--teams", "251", "--json"), 2, "250");
    assert_fails(WORDS("sim", "--teams"), 2, "--teams");
    assert_fails(WORDS("sim", "--map", "no-such-map.png"), 2, "no-such-map.png");
    assert_fails(WORDS("sim", "--map", "pillars-320x240", "--particles", "1M"), 2, "1,000,000");
    assert_fails(WORDS("sim", "--max-leaves", "100"), 2, "--max-leaves");
    assert_fails(WORDS("bench", "--workload", "huge"), 2, "standard");
    assert_fails(WORDS("watch", "127.0.0.1:99999"), 2, "not an address");
    assert_fails(WORDS("serve", "--listen", "127.0.0.1:99999"), 2, "not an address");
    assert_fails(WORDS("serve", "--listen", "127.0.0.1:0", "--bots", "5"), 2, "--teams 5");
    assert_fails(WORDS("serve", "--listen", "127.0.0.1:0", "--max-cells", "99"), 2, "--max-cells");
}

TEST(every_command_has_help) {
    static const char *const COMMANDS[] = {"serve",  "admin", "watch",  "sim",  "load",
                                           "replay", "map",   "effect", "bench"};
    program overview;
    run_program(&overview, WORDS("--help"));
    for (int i = 0; i < SP_COUNT(COMMANDS); i++) {
        assert_contains(overview.out, COMMANDS[i]);
        program run;
        run_program(&run, WORDS(COMMANDS[i], "--help"));
        assert_int_equal(run.status, 0);
        assert_contains(run.out, "Usage: spate");
    }
}

RUN_TESTS(CASE(sim_reports_the_promised_keys_and_one_seed_gives_one_match),
          CASE(sim_plays_to_the_end_and_names_the_largest_army),
          CASE(sim_gives_each_seat_its_bot_trait_and_handicap),
          CASE(a_long_deathmatch_has_scores_and_marks_to_its_end),
          CASE(bench_times_a_workload_beside_its_baselines),
          CASE(bad_usage_is_status_2_and_names_the_cause), CASE(every_command_has_help))
