#include "common/text/text.h"
#include "server/maps/catalog.h"
#include "server/maps/thumbnail.h"
#include "tests/server/maps/sketch.h"

#include <unistd.h>

static sp_catalog catalog;
static char faults[4096];

static void note_fault(void *count, const sp_error *fault) {
    ++*(int *)count;
    sp_text_append(faults, sizeof faults, "%s\n", fault->text);
}

static int load_folder(const scratch *tree) {
    int count = 0;
    sp_error error;
    faults[0] = '\0';
    if (!sp_catalog_load_folder(&catalog, tree->folder, 10000, note_fault, &count, &error))
        fail_msg("%s", error.text);
    return count;
}

TEST(a_folder_gives_its_maps_and_reports_its_bad_files) {
    scratch tree = {0};
    put_text(&tree, "a broken.png", "\x89PNG\r\n\x1a\n");
    put_picture(&tree, "b.png", yard_picture());
    put_text(&tree, "b.json", "{\"texture\": \"moss.png\"}");
    put_picture(&tree, "moss.png", plain_picture(50, 50, WHITE));
    put_picture(&tree, "c10", yard_picture());
    put_picture(&tree, "c9.dat", yard_picture());
    put_picture(&tree, "huge.png", plain_picture(101, 100, WHITE));
    put_text(&tree, "lonely.json", "{}");
    put_text(&tree, "README", "Some maps.");
    put_text(&tree, "._b.png", "left by a Mac");
    put_picture(&tree, "more/B.png", plain_picture(40, 40, WHITE));
    put_picture(&tree, "more/pond/map.png", yard_picture());
    put_picture(&tree, "more/pond/glue.png", yard_picture());
    assert_int_equal(symlink("..", tree_path(&tree, "more/loop")), 0);
    assert_int_equal(mkfifo(tree_path(&tree, "pipe.png"), 0600), 0);

    assert_int_equal(load_folder(&tree), 3);
    assert_contains(faults, "a broken.png: the PNG is damaged");
    assert_contains(faults, "huge.png: the map has 10,100 cells");
    assert_contains(faults, "lonely.json: no picture");
    static const char *const NAMES[] = {"b", "c9", "c10", "B-2", "pond"};
    assert_int_equal(catalog.count, SP_COUNT(NAMES));
    for (int i = 0; i < SP_COUNT(NAMES); i++)
        assert_string_equal(catalog.maps[i].name, NAMES[i]);

    sp_error error;
    assert_ptr_equal(sp_catalog_load(&catalog, tree_path(&tree, "b.png"), &error), catalog.maps);
    assert_ptr_equal(sp_catalog_load(&catalog, "POND", &error), &catalog.maps[4]);
    assert_null(sp_catalog_load(&catalog, "pound", &error));
    assert_contains(error.text, "Did you mean pond?");
    sp_catalog_destroy(&catalog);
    remove_tree(&tree);
}

TEST(a_map_that_no_flag_reaches_is_told_to_use_its_json_file) {
    scratch tree = {0};
    put_picture(&tree, "dark.png", plain_picture(50, 50, BLACK));
    put_picture(&tree, "good.png", yard_picture());
    put_picture(&tree, "tiny.png", plain_picture(12, 12, WHITE));
    assert_int_equal(load_folder(&tree), 2);
    assert_contains(faults, "{\"invert\": true}");
    assert_contains(faults, "{\"scale\": 4}");
    assert_null(strstr(faults, " --"));
    sp_error error;
    assert_null(sp_catalog_load(&catalog, tree_path(&tree, "dark.png"), &error));
    assert_contains(error.text, "{\"invert\": true}");
    sp_catalog_destroy(&catalog);

    put_text(&tree, "dark.json", "{\"invert\": true}");
    put_text(&tree, "tiny.json", "{\"scale\": 4}");
    assert_int_equal(load_folder(&tree), 0);
    sp_catalog_destroy(&catalog);
    remove_tree(&tree);
}

TEST(a_folder_of_too_many_maps_is_cut_off_with_one_message) {
    scratch tree = {0};
    put_picture(&tree, "0", plain_picture(30, 30, WHITE));
    for (int i = 1; i < SP_MAX_MAPS + 5; i++)
        assert_int_equal(symlink("0", tree_path(&tree, sp_grouped(i).text)), 0);
    assert_int_equal(load_folder(&tree), 1);
    assert_contains(faults, "at most 512");
    assert_true(sp_catalog_load_built_ins(&catalog, &(sp_error){""}));
    assert_int_equal(catalog.count, SP_MAX_MAPS);
    sp_catalog_destroy(&catalog);
    remove_tree(&tree);
}

TEST(a_folder_with_no_map_is_an_error) {
    scratch tree = {0};
    put_text(&tree, "README", "Nothing yet.");
    sp_error error;
    assert_false(sp_catalog_load_folder(&catalog, tree.folder, 0, note_fault, &(int){0}, &error));
    assert_contains(error.text, "has no map");
    remove_tree(&tree);
    assert_false(sp_catalog_load_folder(&catalog, tree.folder, 0, note_fault, &(int){0}, &error));
    assert_contains(error.text, "No such file");
}

TEST(the_built_in_maps_need_no_mending_and_run_from_duels_to_32_teams) {
    sp_error error;
    require(sp_catalog_load_built_ins(&catalog, &error));
    int titled = 0;
    uint64_t sizes = 0;
    for (int i = 0; i < catalog.count && catalog.maps[i].map.look.title[0]; i++, titled++) {
        sp_map_report report;
        assert_ptr_equal(sp_catalog_load_with(&catalog, catalog.maps[i].name, &(sp_map_options){0},
                                              &report, &error),
                         &catalog.maps[i]);
        if (report.note_count) fail_msg("%s: %s", catalog.maps[i].name, report.notes[0].text);
        free(report.light);
        sizes |= UINT64_C(1) << catalog.maps[i].map.start_count;
    }
    assert_true(titled >= 12 && sizes >> 2 & 1 && sizes >> 32 & 1);
    assert_string_equal(sp_catalog_find(&catalog, "floes")->map.look.weather, "snow");
    assert_non_null(sp_catalog_find(&catalog, "springs")->map.auras);
    sp_catalog_destroy(&catalog);
}

TEST(a_thumbnail_keeps_the_maps_shape_and_colours) {
    const sp_named_map *named = sp_catalog_load(&catalog, "citadel", &(sp_error){""});
    require(named);
    size_t size;
    uint8_t *png = sp_map_thumbnail(&named->map, &size);
    sp_image image;
    require(png && sp_image_decode(&image, png, size, &(sp_error){""}));
    assert_true(image.width == SP_THUMBNAIL_HEIGHT && image.height == SP_THUMBNAIL_HEIGHT);
    assert_int_equal(sp_image_pixel(&image, 0, 0)[2], named->map.look.wall_colour & 255);
    assert_int_equal(sp_image_pixel(&image, 64, 64)[2], named->map.look.floor_colour & 255);
    sp_image_destroy(&image);
    free(png);
    sp_catalog_destroy(&catalog);
}

RUN_TESTS(CASE(a_folder_gives_its_maps_and_reports_its_bad_files),
          CASE(a_map_that_no_flag_reaches_is_told_to_use_its_json_file),
          CASE(a_folder_of_too_many_maps_is_cut_off_with_one_message),
          CASE(a_folder_with_no_map_is_an_error),
          CASE(the_built_in_maps_need_no_mending_and_run_from_duels_to_32_teams),
          CASE(a_thumbnail_keeps_the_maps_shape_and_colours))
