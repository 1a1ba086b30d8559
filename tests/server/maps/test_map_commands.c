#include "server/maps/diagram.h"
#include "tests/server/maps/sketch.h"

static program run;

static json_t *output_of(const char *const *arguments) {
    run_program(&run, arguments);
    return json_output(&run);
}

static uint32_t colour_at(const sp_image *image, int x, int y) {
    const uint8_t *pixel = sp_image_pixel(image, x * image->width / 64, y * image->height / 48);
    return (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

TEST(check_reports_the_map_as_drawn_and_draws_what_was_removed) {
    scratch tree = {0};
    sp_image image = yard_picture();
    paint(&image, (sp_box){20, 20, 26, 26}, BLACK);
    paint(&image, (sp_box){22, 22, 24, 24}, WHITE);
    put_picture(&tree, "a b.png", image);
    scratch out = tree;
    json_t *facts = output_of(WORDS("map", "check", tree.path, "--scale", "200%", "--json",
                                    "--costs", "--png", scratch_path(&out, "out.png")));
    assert_true(json_whole(facts, "width") == 64 && json_whole(facts, "height") == 48);
    assert_int_equal(json_whole(facts, "floor_cells"), YARD_FLOOR - 36);
    assert_int_equal(json_whole(json_object_get(facts, "scaled"), "floor_cells"),
                     4 * (YARD_FLOOR - 36));
    assert_true(json_whole(facts, "pockets") == 1 && json_whole(facts, "leaves") > 100);
    assert_int_equal(json_array_size(json_object_get(facts, "starts")), 4);
    assert_true(json_number_value(json_object_get(facts, "peak_mib")) > 0);
    json_decref(facts);

    require(sp_image_load(&image, out.path, SP_MAX_MAP_FILE_BYTES, &(sp_error){""}));
    assert_int_equal(colour_at(&image, 23, 23), SP_DIAGRAM_REMOVED);
    assert_int_equal(colour_at(&image, 21, 21), SP_DIAGRAM_WALL);
    sp_image_destroy(&image);

    run_program(&run, WORDS("map", "check", tree.path));
    assert_contains(run.out, "filled 1 pocket of 4 cells");
    assert_fails(WORDS("map", "check", tree.path, "--png", tree.path), 2, "overwrite a file that");
    assert_fails(WORDS("map", "check", tree.path, "--teams", "11"), 2, "add --scale 2");
    put_text(&out, "a b.json", "{\"weather\": \"snwo\"}");
    assert_fails(WORDS("map", "check", tree.path), 2, "The nearest is \"snow\"");
    remove_tree(&tree);
}

TEST(check_takes_as_many_teams_as_an_arena) {
    scratch out = {0};
    json_t *facts = output_of(WORDS("map", "check", "atolls", "--teams", "250", "--json", "--png",
                                    scratch_path(&out, "out.png")));
    assert_int_equal(json_array_size(json_object_get(facts, "starts")), 250);
    assert_true(json_is_null(json_object_get(facts, "fairness")));
    json_decref(facts);
    assert_fails(WORDS("map", "check", "confluence", "--teams", "250"), 2, "250 teams need");
    remove_tree(&out);
}

TEST(a_generated_map_reads_back_the_same_and_can_be_played) {
    scratch tree = {0};
    static const char *const NAMES[] = {"maze.png", "maze.PGM"};
    for (int i = 0; i < SP_COUNT(NAMES); i++) {
        json_t *made =
            output_of(WORDS("map", "generate", "--kind", "maze", "--size", "91 X 60", "--symmetric",
                            "--json", "-o", scratch_path(&tree, NAMES[i])));
        json_t *read = output_of(WORDS("map", "check", tree.path, "--json"));
        assert_int_equal(json_whole(read, "width"), 91);
        assert_int_equal(json_whole(read, "floor_cells"), json_whole(made, "floor_cells"));
        assert_string_equal(json_string_value(json_object_get(read, "format")), i ? "PNM" : "PNG");
        json_decref(made);
        json_decref(read);
    }
    json_decref(output_of(WORDS("sim", "--map", tree.path, "--ticks", "10", "--json")));
    assert_fails(WORDS("map", "generate", "--size", "9x9", "-o", tree.path), 2, "from 40");
    assert_fails(WORDS("map", "generate", "--size", "5000x99", "-o", tree.path), 2, "4096");
    assert_fails(WORDS("map", "generate", "-o"), 2, "spate: -o needs a value");
    assert_fails(WORDS("map", "generate", "--out", tree.path), 2, "Did you mean -o?");
    assert_fails(WORDS("map", "generate", "--size", "big", "-o", tree.path), 2, "320x200");
    assert_fails(WORDS("map", "generate"), 2, "-o map.png");
    remove_tree(&tree);
}

static long long particles_in(const char *const *arguments) {
    json_t *result = output_of(arguments);
    long long sum = json_sum(result, "armies");
    json_decref(result);
    return sum;
}

TEST(sim_takes_a_maps_rules_unless_a_flag_says_otherwise) {
    scratch tree = {0};
    put_text(&tree, "yard.json", "{\"rules\": {\"particles\": 400}}");
    put_text(&tree, "bad.png", "");
    put_picture(&tree, "yard.png", yard_picture());
    assert_int_equal(
        particles_in(WORDS("sim", "--maps", tree.folder, "--map", "yard", "--ticks=1", "--json")),
        400);
    assert_contains(run.err, "bad.png: the file is empty");
    assert_int_equal(particles_in(WORDS("sim", "--map", tree.path, "--particles", "0", "--scale",
                                        "2", "--ticks=1", "--json")),
                     4 * YARD_FLOOR / 5 / 4 * 4);
    assert_fails(WORDS("sim", "--map", tree.path, "--particles", "60k"), 2, "--scale");

    json_t *listed = output_of(WORDS("map", "list", tree.folder, "--json"));
    assert_int_equal(json_array_size(json_object_get(listed, "maps")), 1);
    assert_int_equal(json_array_size(json_object_get(listed, "left_out")), 1);
    json_decref(listed);
    remove_tree(&tree);
}

TEST(check_and_sim_load_a_map_with_the_wrap_that_is_asked_for) {
    scratch tree = {0};
    sp_image image = plain_picture(64, 48, WHITE);
    paint(&image, (sp_box){30, 0, 34, 48}, BLACK);
    put_picture(&tree, "halves.png", image);
    for (int joined = 0; joined < 2; joined++) {
        const char *wrap = joined ? "x" : "none";
        json_t *facts = output_of(WORDS("map", "check", tree.path, "--wrap", wrap, "--json"));
        assert_string_equal(json_string_value(json_object_get(facts, "wrap")), wrap);
        assert_int_equal(json_whole(facts, "floor_cells"), (1 + joined) * 29 * 46);
        json_decref(facts);
    }
    json_decref(output_of(WORDS("sim", "--map", tree.path, "--wrap", "x", "--particles", "2000",
                                "--ticks", "10", "--json")));
    assert_fails(WORDS("sim", "--map", tree.path, "--particles", "2000"), 2, "1,334 floor cells");
    assert_fails(WORDS("map", "check", tree.path, "--wrap-mirror", "y"), 2,
                 "wrap-mirror is y, but wrap is none");
    assert_fails(WORDS("sim", "--wrap-mirror", "y"), 2, "wrap-mirror is y, but wrap is none");
    remove_tree(&tree);
}

RUN_TESTS(CASE(check_and_sim_load_a_map_with_the_wrap_that_is_asked_for),
          CASE(check_reports_the_map_as_drawn_and_draws_what_was_removed),
          CASE(check_takes_as_many_teams_as_an_arena),
          CASE(a_generated_map_reads_back_the_same_and_can_be_played),
          CASE(sim_takes_a_maps_rules_unless_a_flag_says_otherwise))
