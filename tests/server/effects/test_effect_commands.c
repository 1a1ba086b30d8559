#include "common/image/image.h"
#include "common/os/file.h"
#include "tests/client/particles/effect_rig.h"

static const char EXAMPLE[] = SP_SOURCE "/tests/client/particles/example.json";

static long long whole_from(const char *const *arguments, const char *key) {
    program run;
    run_program(&run, arguments);
    json_t *output = json_output(&run);
    long long number = json_whole(output, key);
    json_decref(output);
    return number;
}

static sp_image read_picture(const char *path) {
    size_t size;
    sp_error error;
    sp_image image;
    uint8_t *bytes = sp_file_read(path, 1 << 24, &size, &error);
    require(bytes && sp_image_decode(&image, bytes, size, &error));
    free(bytes);
    return image;
}

static const uint8_t *pixel_at(const sp_image *image, int x, int y) {
    return image->pixels + 4 * (y * image->width + x);
}

/* 4,000 particles in 1.5 seconds that live 0.35 on average make 933 at a time. */
TEST(the_example_has_the_particles_that_its_numbers_imply) {
    assert_int_equal(
        whole_from(WORDS("effect", "check", EXAMPLE, "--at", "0.05", "--json"), "particles"), 0);
    assert_int_equal(
        whole_from(WORDS("effect", "check", EXAMPLE, "--at", "0.25", "--json"), "particles"), 400);
    assert_in_range(
        whole_from(WORDS("effect", "check", EXAMPLE, "--at", "1", "--json"), "particles"), 890,
        980);
    assert_int_equal(
        whole_from(WORDS("effect", "check", EXAMPLE, "--at", "2.2", "--json"), "particles"), 0);
}

TEST(render_puts_the_labels_at_the_centre) {
    scratch place = {0};
    const char *path = scratch_path(&place, "out.png");
    assert_int_equal(whole_from(WORDS("effect", "render", EXAMPLE, "--at", "0.25", "-o", path,
                                      "--size", "200x100", "--json"),
                                "particles"),
                     400);
    sp_image image = read_picture(path);
    sp_xyz sum = {0, 0, 0};
    for (int y = 0; y < 100; y++)
        for (int x = 0; x < 200; x++)
            sum = sp_xyz_along(sum, (sp_xyz){(float)x, (float)y, 1},
                               (float)(pixel_at(&image, x, y)[2] - image.pixels[2]));
    assert_near(sum.x / sum.z, 100, 2);
    assert_near(sum.y / sum.z, 50, 2);
    sp_image_destroy(&image);
    remove_scratch(&place);
}

TEST(a_baked_sheet_as_a_sprite_looks_like_the_effect) {
    scratch place = {0};
    char effect[256];
    char sheet[256];
    snprintf(sheet, sizeof sheet, "%s", scratch_path(&place, "sheet.png"));
    snprintf(effect, sizeof effect, "%s",
             write_effect(&place, "e.json",
                          "{'source': {'npart': 1, 'size': 20, 'color': [30, 100, 100], 'zone': "
                          "{'PointZone': [-1, -1, 0]}},"
                          " 'initializers': [{'launch': [0, 0, 2]}], 'modifiers': [{'age': []}, "
                          "{'move': []}, {'fade': [0, 0, 0.5]}],"
                          " 'sprite': 'square', 'blend': 'normal'}"));
    assert_int_equal(whole_from(WORDS("effect", "bake", effect, "-o", sheet, "--frames", "4",
                                      "--seconds", "1", "--json"),
                                "frames"),
                     4);
    sp_image image = read_picture(sheet);
    assert_int_equal(image.width, 4 * image.height);
    assert_int_equal(pixel_at(&image, 32, 50)[3], 0);
    sp_image_destroy(&image);

    sp_image pictures[2];
    for (int i = 0; i < 2; i++) {
        whole_from(WORDS("effect", "render", effect, "-o", scratch_path(&place, "out.png"), "--at",
                         "0.625", "--size", "120", "--json"),
                   "particles");
        pictures[i] = read_picture(place.path);
        write_effect(&place, "e.json",
                     "{'source': {'npart': 1, 'size': 54, " AT_TARGET
                     "}, 'modifiers': [{'age': []}], 'sprite': 'sheet.png', 'blend': 'normal'}");
    }
    assert_in_range(pixel_at(&pictures[1], 68, 28)[0], 130, 136);
    int different = 0;
    for (int i = 0; i < 4 * 120 * 120; i++)
        different += abs(pictures[0].pixels[i] - pictures[1].pixels[i]) > 30;
    assert_in_range(different, 0, 200);
    sp_image_destroy(&pictures[0]);
    sp_image_destroy(&pictures[1]);
    remove_scratch(&place);
}

TEST(a_sheet_is_cut_by_its_grid_and_played_at_its_rate) {
    scratch place = {0};
    sp_error error;
    uint8_t texels[2][3][4] = {{{0}, {1}, {2}}, {{3}, {4}, {5}}};
    require(sp_image_save_png(&(sp_image){3, 2, texels[0][0]}, scratch_path(&place, "grid.png"),
                              &error));
    effect_rig on;
    open_rig(&on,
             "{'source': {'npart': 1, " AT_TARGET
             "}, 'sprite': {'file': '%s', 'columns': 3, 'rows': 2, 'frames': 5, 'fps': 10}}",
             place.path);
    start(&on);
    play(&on, 0.95, 60);
    assert_int_equal(on.particles->frame, 4);
    assert_int_equal(on.particles->sprite->pixels[4 * 4], 4);
    close_rig(&on);
    remove_scratch(&place);
}

TEST(bad_input_ends_with_status_2_and_its_cause) {
    scratch place = {0};
    const char *broken = write_effect(&place, "broken.json", "{'source': {}\n 'soft': true}");
    const struct {
        const char *const *arguments;
        const char *cause;
    } cases[] = {
        {WORDS("effect", "check", broken),
         "broken.json: line 2, column 7: this is not valid JSON: '}' expected"},
        {WORDS("effect", "check", place.folder), "broken.json: line 2, column 7"},
        {WORDS("effect", "check"), "name an effect file"},
        {WORDS("effect", "render", "spark"), "give -o"},
        {WORDS("effect", "render", "spark", "-o", "x.png", "--size", "9999x9"), "--size takes"},
        {WORDS("effect", "bake", "spark", "-o", "x.png", "--frames", "100"),
         "wider than the limit"},
        {WORDS("effect", "draw"), "there is no command"},
    };
    for (int i = 0; i < SP_COUNT(cases); i++) {
        program run;
        run_program(&run, cases[i].arguments);
        assert_int_equal(run.status, 2);
        assert_contains(run.err, cases[i].cause);
    }
    remove_scratch(&place);
}

TEST(the_benchmark_and_its_baselines_do_the_same_work) {
    program run;
    run_program(&run, WORDS("effect", "bench", "--particles", "1000", "--frames", "5", "--json"));
    json_t *output = json_output(&run);
    assert_int_equal(json_whole(output, "particles"), 1000);
    assert_int_equal(json_whole(output, "baseline_particles"), 1000);
    assert_int_equal(json_whole(output, "hits"), json_whole(output, "baseline_hits"));
    assert_near(json_real_value(json_object_get(output, "tests_per_particle")), 3.5, 2.5);
    json_decref(output);
}

TEST(a_sprite_is_found_whatever_the_letter_case_of_its_name) {
    scratch place = {0};
    uint8_t texel[4] = {255, 255, 255, 255};
    require(sp_image_save_png(&(sp_image){1, 1, texel}, scratch_path(&place, "Smoke.PNG"),
                              &(sp_error){""}));
    const char *path = write_effect(
        &place, "puff.json", "{'source': {'npart': 3, " AT_TARGET "}, 'sprite': 'smoke.png'}");
    assert_int_equal(whole_from(WORDS("effect", "check", path, "--json"), "peak"), 3);
    remove_scratch(&place);
}

RUN_TESTS(CASE(the_example_has_the_particles_that_its_numbers_imply),
          CASE(render_puts_the_labels_at_the_centre),
          CASE(a_baked_sheet_as_a_sprite_looks_like_the_effect),
          CASE(a_sheet_is_cut_by_its_grid_and_played_at_its_rate),
          CASE(bad_input_ends_with_status_2_and_its_cause),
          CASE(the_benchmark_and_its_baselines_do_the_same_work),
          CASE(a_sprite_is_found_whatever_the_letter_case_of_its_name))
