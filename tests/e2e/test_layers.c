/* The scripts in tests/checks must be able to fail. */
#include "tests/support/program.h"
#include "tests/support/test.h"

/* Runs a script in an empty folder, and requires failure with these words, or with NULL a pass. */
static void check_script(const char *script, const char *words) {
    scratch tree = {0};
    scratch_path(&tree, "");
    setenv("TREE", tree.folder, 1);
    setenv("SCRIPT", script, 1);
    setenv("CHECKS", SP_SOURCE "/tests/checks", 1);
    FILE *shell = popen("cd \"$TREE\" && sh -ec \"$SCRIPT\" 2>&1; status=$?;"
                        "rm -rf \"$TREE\"/*; exit $status",
                        "r");
    require(shell);
    char said[1024];
    said[fread(said, 1, sizeof said - 1, shell)] = '\0';
    int status = pclose(shell);
    remove_scratch(&tree);
    if (words)
        assert_contains(said, words);
    else
        assert_string_equal(said, "");
    assert_int_equal(status != 0, words != NULL);
}

/* Checks a tree with one file of one line. */
static void check_tree(const char *file, const char *line, const char *words) {
    setenv("FILE", file, 1);
    setenv("LINE", line, 1);
    check_script("mkdir -p \"${FILE%/*}\";"
                 "echo \"$LINE\" >\"$FILE\"; \"$CHECKS\"/layers.sh .",
                 words);
}

/* Compiles three files, of which a calls b and b calls c, runs a command, and checks the build. */
static void check_calls(const char *body_of_c, const char *command, const char *words) {
    setenv("BODY", body_of_c, 1);
    setenv("COMMAND", command, 1);
    check_script("add() { mkdir -p $1 build/$1/CMakeFiles/x.dir;"
                 "  echo \"void a(void), b(void), c(void); void $2(void) { $3 }\" >$1/$2.c;"
                 "  cc -c $1/$2.c -o build/$1/CMakeFiles/x.dir/$2.c.o; };"
                 "add server/room a 'b();'; add server/room b 'c();'; add common/base c \"$BODY\";"
                 "$COMMAND; \"$CHECKS\"/circles.sh build .",
                 words);
}

/* Checks a manual whose README is this line, and whose one page has one heading. */
static void check_links(const char *line, const char *words) {
    setenv("LINE", line, 1);
    check_script("mkdir docs; echo '## Seats, and `hosts`' >docs/a.md; echo \"$LINE\" >README.md;"
                 "\"$CHECKS\"/links.sh .",
                 words);
}

TEST(a_tree_that_keeps_the_rules_passes) {
    check_tree("server/live/a.c", "#include \"server/engine/world/world.h\"", NULL);
    check_tree("server/net/a.c", "#include <uv.h>", NULL);
    check_tree("server/engine/step/simd/a.h", "#include \"server/engine/map/map.h\"", NULL);
    check_tree("server/engine/map/a.c", "/* twice as far, so double the reach */", NULL);
}

TEST(an_include_against_the_layers_is_found) {
    check_tree("server/room/a.h", "#include \"server/session/session.h\"",
               "a.h:1: server/room may not include server/session/session.h");
    check_tree("server/viewer/a.c", "#include \"server/room/room.h\"", "may not include");
    check_tree("server/engine/map/a.c", "#include \"server/engine/step/step.h\"",
               "may not include");
    check_tree("server/engine/map/a.c", "#include \"common/text/text.h\"", "may not include");
    check_tree("client/load/a.c", "#include \"server/engine/map/map.h\"", "may not include");
    check_tree("common/base/a.c", "#include \"common/wire/bytes.h\"", "may not include");
    check_tree("server/room/a.c", "#include \"server/room/../net/log.h\"", "may not include");
    check_tree("server/room/a.c", "#include \"log.h\"", "may not include");
}

TEST(an_impure_file_in_a_pure_folder_is_found) {
    check_tree("server/lobby/a.c", "#include <time.h>", "sockets, clocks or threads");
    check_tree("server/http/a.c", "date = time(NULL);", "sockets, clocks or threads");
    check_tree("server/engine/world/a.c", "#include <jansson.h>", "no library but C's own");
    check_tree("server/engine/step/a.c", "float share = 0;", "integers");
    check_tree("server/live/a.c", "#include <math.h>", "integers");
}

TEST(a_folder_with_no_rule_is_found) {
    check_tree("server/novel/a.c", "", "has no rule");
    check_tree("server/engine/novel/a.c", "", "has no rule");
}

TEST(rules_that_form_a_circle_are_refused) {
    check_script("sed 's|^layer common/base .*|& common/text|' \"$CHECKS\"/layers.sh >rules;"
                 "bash rules .",
                 "common/text must be named before common/base");
}

TEST(calls_that_run_one_way_pass) {
    check_calls("", "true", NULL);
}

TEST(a_circle_of_calls_is_found_and_named) {
    check_calls("a();", "true", "common/base/c.c -> server/room/a.c: a\n");
    check_calls("b();", "true", "server/room/b.c -> common/base/c.c: c\n");
}

TEST(the_object_of_a_deleted_file_is_passed_over) {
    check_calls("a();", "rm server/room/b.c", NULL);
}

TEST(a_build_with_no_objects_does_not_pass) {
    check_calls("", "rm -r build/server build/common", "holds no objects");
}

TEST(a_link_must_lead_to_a_file_and_a_heading) {
    check_links("[a](docs/a.md), [b](docs/a.md#seats-and-hosts), [c](https://example.org/)", NULL);
    check_links("[a](docs/b.md)", "README.md: the link to docs/b.md leads nowhere");
    check_links("[a](docs/a.md#seats)", "docs/a.md#seats leads nowhere");
    check_links("[a](#seats-and-hosts)", "leads nowhere");
}

RUN_TESTS(CASE(a_tree_that_keeps_the_rules_passes), CASE(an_include_against_the_layers_is_found),
          CASE(an_impure_file_in_a_pure_folder_is_found), CASE(a_folder_with_no_rule_is_found),
          CASE(rules_that_form_a_circle_are_refused), CASE(calls_that_run_one_way_pass),
          CASE(a_circle_of_calls_is_found_and_named),
          CASE(the_object_of_a_deleted_file_is_passed_over),
          CASE(a_build_with_no_objects_does_not_pass),
          CASE(a_link_must_lead_to_a_file_and_a_heading))
