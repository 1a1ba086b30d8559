#include "common/text/text.h"
#include "tests/support/certificate.h"
#include "tests/support/peer.h"
#include "tests/support/test.h"

#include <signal.h>

static int count_outcomes(program *server) {
    program_said(server, "");
    int count = 0;
    for (const char *at = server->err; (at = strstr(at, "reloaded")); at++)
        count++;
    return count;
}

static void reload(program *server) {
    int before = count_outcomes(server);
    kill(server->pid, SIGHUP);
    WAIT_UNTIL(count_outcomes(server) > before);
}

static void write_text(scratch *place, const char *name, const char *text) {
    write_scratch(place, name, text, strlen(text));
}

static bool offers_map(const program *server, const char *name) {
    peer ada;
    open_peer(&ada, server, false, NULL);
    SAY(&ada, join, .room = "", .create = true, .detail = spate_DETAIL_NONE);
    spate_ClientMessage choice = {.which_kind = spate_ClientMessage_configure_tag};
    SP_TEXT_SET(choice.kind.configure.map, name);
    sp_link_send(&ada.link, &choice);
    PUMP_UNTIL(&ada, ada.notice.text[0] || strcmp(ada.link.room.map, name) == 0);
    close_peer(&ada);
    return !ada.notice.text[0];
}

static void write_map(scratch *place, const char *name) {
    static char picture[16 + 128 * 128] = "P5 128 128 255\n";
    memset(picture + 15, 0xff, (size_t)128 * 128);
    write_scratch(place, name, picture, sizeof picture - 1);
}

TEST(sighup_reads_the_files_again_and_a_bad_one_changes_nothing) {
    scratch place = {0};
    scratch maps = {0};
    scratch data = {0};
    scratch_path(&data, "");
    write_map(&maps, "first.pgm");
    write_text(&maps, "known.pgm", "no picture");
    char pem[256];
    SP_TEXT_SET(pem, scratch_path(&place, "server.pem"));
    write_certificate(pem, "DNS:old.test", 1);
    write_text(&place, "spate.ini", "[server]\nbots = 2\nteams = 2\n");
    program server;
    start_server(&server, WORDS("--config", place.path, "--maps", maps.folder, "--tls-cert", pem,
                                "--tls-key", pem, "--data", data.folder));
    WAIT_UNTIL(program_said(&server, "main: match 1 starts"));

    write_certificate(pem, "IP:127.0.0.1", 1);
    write_map(&maps, "second.pgm");
    write_text(&place, "spate.ini", "[server]\nbots = 2\nteams = 1\n");
    reload(&server);
    assert_contains(server.err, "not reloaded, so nothing has changed: ");
    assert_contains(server.err, "spate.ini: line 3");
    write_text(&place, "spate.ini", "[server]\nbots = 2\nteams = 2\nmax-rooms = 99\n[room den]\n");
    write_text(&maps, "first.pgm", "no picture");
    reload(&server);
    assert_contains(server.err, "it would have left out");
    char link[128];
    snprintf(link, sizeof link, "wss://%s", server.address);
    assert_fails(WORDS("watch", link, "--ca-file", pem), 1, "not trusted");
    assert_false(offers_map(&server, "second"));

    write_map(&maps, "first.pgm");
    reload(&server);
    assert_contains(server.err, "max-rooms keeps its old value");
    assert_true(offers_map(&server, "second"));
    program watcher;
    run_program(&watcher, WORDS("admin", "reload", "--data", data.folder));
    assert_contains(watcher.out, "until the server is restarted.\nReloaded.\n");
    run_program(&watcher,
                WORDS("watch", link, "--ca-file", pem, "--room", "den", "--seconds", "1.2"));
    assert_int_equal(watcher.status, 0);
    assert_false(program_said(&server, "\"ending\":\"abort\""));
    kill(server.pid, SIGHUP); /* it stops in the middle of this one */
    stop_server(&server);
    remove_scratch(&place);
    remove_scratch(&maps);
    remove_scratch(&data);
}

RUN_TESTS(CASE(sighup_reads_the_files_again_and_a_bad_one_changes_nothing))
