/* The check of which folder may include which must be able to fail. */
#include "tests/support/program.h"
#include "tests/support/test.h"

/* Checks a tree with one file of one line, and requires these words, or with NULL a pass. */
static void check_tree(const char *file, const char *line, const char *words) {
    scratch tree = {0};
    scratch_path(&tree, "");
    setenv("TREE", tree.folder, 1);
    setenv("FILE", file, 1);
    setenv("LINE", line, 1);
    setenv("CHECK", SP_SOURCE "/tests/checks/layers.sh", 1);
    FILE *shell =
        popen("cd \"$TREE\" && mkdir -p common server/engine client/connection \"${FILE%/*}\" &&"
              "echo \"$LINE\" >\"$FILE\" && \"$CHECK\" . 2>&1; status=$?;"
              "rm -r \"$TREE\"/*; exit $status",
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

RUN_TESTS(CASE(a_tree_that_keeps_the_rules_passes), CASE(each_kind_of_fault_is_found))
