/* The checks of which folder may include which, and of circles of calls, must be able to fail. */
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
    check_script("mkdir -p common server/engine client/connection \"${FILE%/*}\";"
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

TEST(a_tree_that_keeps_the_rules_passes) {
    check_tree("server/live/a.c", "#include \"server/engine/world/world.h\"", NULL);
    check_tree("server/net/a.c", "#include <uv.h>", NULL);
    check_tree("server/engine/a.c", "/* twice as far, so double the reach */", NULL);
}

TEST(each_kind_of_fault_is_found) {
    check_tree("server/engine/a.h", "#include \"server/lobby/lobby.h\"",
               "a.h:1: server/engine may not");
    check_tree("client/connection/a.c", "#include \"server/engine/world/world.h\"",
               "may not include");
    check_tree("common/wire/a.c", "#include \"client/connection/link.h\"", "may not include");
    check_tree("server/engine/a.c", "#include \"server/engine/../net/http.h\"", "may not include");
    check_tree("server/lobby/a.c", "#include <time.h>", "sockets, clocks or threads");
    check_tree("server/engine/a.c", "float share = 0;", "integers");
    check_tree("server/novel/a.c", "", "has no rule");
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

RUN_TESTS(CASE(a_tree_that_keeps_the_rules_passes), CASE(each_kind_of_fault_is_found),
          CASE(calls_that_run_one_way_pass), CASE(a_circle_of_calls_is_found_and_named),
          CASE(the_object_of_a_deleted_file_is_passed_over),
          CASE(a_build_with_no_objects_does_not_pass))
