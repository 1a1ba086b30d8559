/* Runs the changelog's own iconv command on each kind of text file, in each encoding that release
 * 0.1.0 read. */
#include "tests/server/maps/sketch.h"

#include <sys/wait.h>
#include <unistd.h>

/* Runs a shell command in the tree, where $SPATE is the program, and returns its status. */
SP_PRINTF(2, 3) static int shell(const scratch *tree, const char *format, ...) {
    char command[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    pid_t child = fork();
    require(child >= 0);
    if (child == 0) {
        setenv("SPATE", SP_PROGRAM, 1);
        if (chdir(tree->folder) == 0) execl("/bin/sh", "sh", "-c", command, NULL);
        _exit(127);
    }
    int status;
    require(waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status);
}

static int migrate(const scratch *tree, const char *file, const char *encoding) {
    char *page = sp_file_read_text(SP_SOURCE "/docs/changelog.md", &(sp_error){""});
    require(page);
    char *command = strstr(page, "### Text files");
    require(command && (command = strstr(command, "```sh\n")));
    command += strlen("```sh\n");
    int status =
        shell(tree, "FILE='%s' FROM=%s; %.*s", file, encoding, (int)strcspn(command, "`"), command);
    free(page);
    return status;
}

/* `file` starts as UTF-8 with an é in it. `command` reads it, and prints `expected`. */
static void assert_migrates(scratch *tree, const char *file, const char *command,
                            const char *expected) {
    static const char *const ENCODINGS[] = {"WINDOWS-1252", "UTF-16", "UTF-16LE", "UTF-16BE",
                                            "UTF-32"};
    assert_int_equal(shell(tree, "chmod 600 '%s' && cp '%s' original", file, file), 0);
    assert_int_equal(
        shell(tree, "$SPATE %s >before 2>log && grep -qF '%s' before", command, expected), 0);
    for (int i = 0; i < SP_COUNT(ENCODINGS); i++) {
        assert_int_equal(shell(tree, "iconv -f UTF-8 -t %s original >'%s'", ENCODINGS[i], file), 0);
        assert_int_equal(shell(tree, "$SPATE %s 2>refusal", command), 2);
        assert_int_equal(
            shell(tree, "grep -q '%s: line [0-9]*, column [0-9]*: .*iconv' refusal", file), 0);
        assert_int_equal(migrate(tree, file, ENCODINGS[i]), 0);
        assert_int_equal(shell(tree, "$SPATE %s >after 2>log && cmp before after", command), 0);
        assert_int_equal(
            shell(tree, "cmp original '%s' && test $(stat -c %%a '%s') = 600", file, file), 0);
    }
    remove_tree(tree);
}

TEST(a_config_file_migrates) {
    scratch tree = {0};
    put_text(&tree, "my spate.ini", "[room Café]\r\nteams = 2\r\n");
    assert_migrates(&tree, "my spate.ini", "serve --check --config 'my spate.ini'", "[room Café]");
}

TEST(a_token_file_migrates) {
    scratch tree = {0};
    put_text(&tree, "token", "un-très-long-mot-de-passé\r\n");
    assert_migrates(&tree, "token", "serve --check --operator-token-file token", "token");
}

TEST(a_maps_json_migrates) {
    scratch tree = {0};
    put_picture(&tree, "yard.png", yard_picture());
    put_text(&tree, "yard.json", "{\"title\": \"Café\", \"starts\": [[9, 9], [50, 9]]}");
    assert_migrates(&tree, "yard.json", "map check yard.png --teams 2 --json", "\"Café\"");
}

TEST(a_liquid_war_5_title_migrates) {
    scratch tree = {0};
    put_picture(&tree, "yard.png", yard_picture());
    put_text(&tree, "yard.txt", "L'été\r\n");
    assert_migrates(&tree, "yard.txt", "map check yard.png --json", "été");
}

TEST(an_effect_file_migrates) {
    scratch tree = {0};
    put_picture(&tree, "fumée.png", plain_picture(4, 4, WHITE));
    put_text(&tree, "smoke.json",
             "{\"sprite\": \"fumée.png\", \"source\": {\"npart\": 37, \"zone\": {\"point\": "
             "\"target\"}}}");
    assert_migrates(&tree, "smoke.json", "effect check smoke.json --json", "\"peak\": 37");
}

TEST(a_load_report_migrates) {
    scratch tree = {0};
    put_picture(&tree, "été.png", yard_picture());
    assert_int_equal(shell(&tree,
                           "$SPATE load --map été.png --particles 1000 --seconds 1 --timeout 60 "
                           "--max-lag 60000 --spectators 1 --json >report.json 2>log"),
                     0);
    assert_migrates(&tree, "report.json", "load merge report.json --json", "été");
}

TEST(a_cyrillic_name_is_refused_and_not_garbled_and_a_wrong_encoding_loses_nothing) {
    scratch tree = {0};
    put_text(&tree, "spate.ini", "[room \xc7\xe0\xeb]\n");
    assert_fails(WORDS("serve", "--check", "--config", tree.path), 2, "line 1, column 7: ");
    assert_int_equal(shell(&tree, "cp spate.ini original"), 0);
    assert_int_not_equal(migrate(&tree, "spate.ini", "UTF-8"), 0);
    assert_int_equal(migrate(&tree, "spate.ini", "WINDOWS-1251"), 0);
    assert_int_equal(
        shell(&tree, "$SPATE serve --check --config spate.ini | grep -qF '[room Зал]'"), 0);
    assert_int_equal(migrate(&tree, "spate.ini", "WINDOWS-1251"), 0); /* twice, by mistake */
    assert_int_equal(shell(&tree, "cmp original spate.ini.~1~"), 0);
    remove_tree(&tree);
}

RUN_TESTS(CASE(a_config_file_migrates), CASE(a_token_file_migrates), CASE(a_maps_json_migrates),
          CASE(a_liquid_war_5_title_migrates), CASE(an_effect_file_migrates),
          CASE(a_load_report_migrates),
          CASE(a_cyrillic_name_is_refused_and_not_garbled_and_a_wrong_encoding_loses_nothing))
