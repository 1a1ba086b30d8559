/* The server's log, through a pipe that the test reads or does not. */
#include "server/net/log.h"
#include "tests/support/wait.h"

#include <fcntl.h>
#include <jansson.h>
#include <signal.h>
#include <unistd.h>

enum { LINES = 20000, RESULTS = 100 };

static void flood(const sp_logger *logger) {
    for (int i = 1; i <= LINES; i++) {
        sp_log_note(logger, "join", "somebody called \"event\":\"result\" joins");
        if (i % (LINES / RESULTS) == 0) sp_log_json(logger, "{\"event\":\"result\"}");
    }
}

static void check_catching_up(int flags) {
    int ends[2];
    sp_logger logger;
    require(pipe(ends) == 0 && fcntl(ends[1], F_SETFL, flags) == 0);
    require(sp_logger_open(&logger, ends[1], true));
    flood(&logger);
    assert_false(sp_line_writer_flush(logger.writer, 0));

    FILE *reader = fdopen(ends[0], "r");
    require(reader);
    json_int_t joins = 0;
    json_int_t results = 0;
    json_int_t dropped = 0;
    while (joins + results + dropped < LINES + RESULTS) {
        char text[256];
        require(fgets(text, sizeof text, reader));
        json_t *line = json_loads(text, 0, NULL);
        const char *event = json_string_value(json_object_get(line, "event"));
        require(event && json_object_get(line, "time"));
        joins += strcmp(event, "join") == 0;
        results += strcmp(event, "result") == 0;
        dropped += json_integer_value(json_object_get(line, "lines"));
        json_decref(line);
    }
    assert_int_equal(results, RESULTS);
    assert_true(dropped > 0 && joins + dropped == LINES);
    assert_int_equal(fcntl(ends[1], F_GETFL) & O_NONBLOCK, flags);
    require(sp_line_writer_flush(logger.writer, WAIT_TIMEOUT));
    sp_logger_close(&logger);
    fclose(reader);
    close(ends[1]);
}

TEST(a_reader_who_comes_back_gets_every_result_and_a_count_of_what_was_dropped) {
    check_catching_up(0);
    check_catching_up(O_NONBLOCK);
}

TEST(lines_for_a_reader_who_has_gone_do_not_pile_up) {
    int ends[2];
    sp_logger logger;
    signal(SIGPIPE, SIG_IGN);
    require(pipe(ends) == 0 && sp_logger_open(&logger, ends[1], false));
    flood(&logger);
    close(ends[0]);
    assert_true(sp_line_writer_flush(logger.writer, WAIT_TIMEOUT));
    sp_logger_close(&logger);
    close(ends[1]);
}

RUN_TESTS(CASE(a_reader_who_comes_back_gets_every_result_and_a_count_of_what_was_dropped),
          CASE(lines_for_a_reader_who_has_gone_do_not_pile_up))
