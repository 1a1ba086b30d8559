#include "client/connection/transport.h"
#include "common/text/text.h"
#include "tests/support/certificate.h"
#include "tests/support/peer.h"
#include "tests/support/test.h"

#include <openssl/ssl.h>
#include <signal.h>
#include <unistd.h>

typedef struct {
    program server;
    scratch place;
    char pem[256], link[128];
} secure;

static void start_secure(secure *self, const char *names, int days) {
    *self = (secure){0};
    SP_TEXT_SET(self->pem, scratch_path(&self->place, "server.pem"));
    write_certificate(self->pem, names, days);
    start_server(&self->server, WORDS("--tls-cert", self->pem, "--tls-key", self->pem, "--bots",
                                      "2", "--teams", "2", "--max-per-address", "8"));
}

static const char *link_to(secure *self, const char *scheme) {
    snprintf(self->link, sizeof self->link, "%s%s", scheme, self->server.address);
    return self->link;
}

static void stop_secure(secure *self) {
    stop_server(&self->server);
    remove_scratch(&self->place);
}

/* With OpenSSL's own sockets, and so none of our client's code. NULL if the server refuses. */
static SSL *connect_securely(const secure *self) {
    signal(SIGPIPE, SIG_IGN);
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    SSL *ssl = SSL_new(context);
    SSL_CTX_free(context);
    BIO *socket = BIO_new_socket(open_socket(&self->server), BIO_CLOSE);
    SSL_set_bio(ssl, socket, socket);
    if (SSL_connect(ssl) == 1) return ssl;
    SSL_free(ssl);
    return NULL;
}

TEST(one_port_serves_the_page_websockets_and_raw_clients_with_tls_and_without) {
    secure self;
    start_secure(&self, "IP:127.0.0.1,DNS:*.game.test,DNS:game.test", 1);
    static const char *const SCHEMES[] = {"https://", "wss://", "tls://", "ws://", ""};
    program watchers[SP_COUNT(SCHEMES)];
    for (int i = 0; i < SP_COUNT(SCHEMES); i++)
        start_program(&watchers[i], WORDS("watch", link_to(&self, SCHEMES[i]), "--seconds", "0.5",
                                          "--json", i < 3 ? "--ca-file" : NULL, self.pem));
    for (int i = 0; i < SP_COUNT(SCHEMES); i++) {
        finish_program(&watchers[i]);
        json_t *report = json_output(&watchers[i]);
        assert_true(json_whole(report, "bytes") > 0);
        json_decref(report);
    }

    SSL *ssl = connect_securely(&self);
    static const char REQUEST[] = "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n";
    require(ssl && SSL_write(ssl, REQUEST, sizeof REQUEST - 1) > 0);
    char reply[2000] = "";
    assert_true(SSL_read(ssl, reply, sizeof reply - 1) > 0);
    assert_contains(reply, "\r\n\r\nok");
    assert_int_equal(SSL_get_error(ssl, SSL_read(ssl, reply, 1)), SSL_ERROR_ZERO_RETURN);
    SSL_free(ssl);
    stop_secure(&self);
    assert_contains(self.server.out, " https://game.test:");
}

TEST(a_certificate_that_is_unknown_or_for_another_host_or_expired_is_refused) {
    secure self;
    start_secure(&self, "DNS:game.test", 1);
    assert_fails(WORDS("watch", link_to(&self, "wss://")), 1, "name them with --ca-file");
    assert_fails(WORDS("watch", self.link, "--ca-file", self.pem), 1, "IP address mismatch");
    snprintf(self.link, sizeof self.link, "tls://localhost%s", strchr(self.server.address, ':'));
    assert_fails(WORDS("watch", self.link, "--ca-file", self.pem), 1, "hostname mismatch");
    stop_secure(&self);

    start_secure(&self, "IP:127.0.0.1", -1);
    assert_fails(WORDS("watch", link_to(&self, "wss://"), "--ca-file", self.pem), 1, "has expired");
    stop_secure(&self);
    assert_contains(self.server.err, "has expired, so clients will refuse it");

    start_server(&self.server, WORDS(NULL));
    assert_fails(WORDS("watch", link_to(&self, "https://")), 1, "does not speak TLS");
    stop_server(&self.server);
}

TEST(bad_files_and_options_are_named) {
    scratch place = {0};
    char one[256];
    char other[256];
    SP_TEXT_SET(one, scratch_path(&place, "one.pem"));
    SP_TEXT_SET(other, scratch_path(&place, "other.pem"));
    write_certificate(one, "DNS:a", 1);
    write_certificate(other, "DNS:a", 1);
    const char *junk = write_scratch(&place, "junk.pem", "junk", 4);
    assert_fails(WORDS("serve", "--check", "--tls-cert", one), 2, "both --tls-cert and --tls-key");
    assert_fails(WORDS("serve", "--check", "--tls-cert", one, "--tls-key", other), 2,
                 "other.pem is not the key");
    assert_fails(WORDS("serve", "--check", "--tls-cert", one, "--tls-key", junk), 2,
                 "junk.pem: expected a private key");
    assert_fails(WORDS("serve", "--check", "--tls-cert", junk, "--tls-key", one), 2,
                 "junk.pem: expected a certificate");
    assert_fails(WORDS("watch", "wss://127.0.0.1:0", "--ca-file", junk), 2, "junk.pem: expected");
    assert_fails(WORDS("load", "127.0.0.1:0", "--ca-file", one), 2, "is not encrypted");
    remove_scratch(&place);
    assert_fails(WORDS("serve", "--check", "--tls-cert", one, "--tls-key", one), 2, "No such file");
}

static bool is_refused_a_handshake(secure *self) {
    int socket = open_socket(&self->server);
    write_socket(socket, (uint8_t[]){SP_TLS_FIRST_BYTE}, 1);
    shutdown(socket, SHUT_WR);
    char reply[256];
    read_to_end(socket, reply, sizeof reply);
    return program_said(&self->server, "too many TLS handshakes");
}

TEST(handshakes_and_new_keys_are_limited) {
    secure self;
    start_secure(&self, "IP:127.0.0.1", 1);
    SSL *ssl = connect_securely(&self);
    require(ssl);
    for (int i = 0; i < 100 && SSL_key_update(ssl, SSL_KEY_UPDATE_NOT_REQUESTED); i++)
        SSL_do_handshake(ssl);
    WAIT_UNTIL(program_said(&self.server, "changed its key too often"));
    SSL_free(ssl);

    WAIT_UNTIL(is_refused_a_handshake(&self));
    stop_secure(&self);
}

/* Linux takes 0.0.0.0 to this test's own server, but it does not count as loopback. */
TEST(the_token_is_not_sent_unencrypted_beyond_loopback) {
    secure self;
    start_secure(&self, "IP:0.0.0.0", 1);
    static const char *const CASES[][2] = {{"0.0.0.0", "token is not sent to 0.0.0.0"},
                                           {"ws://0.0.0.0", "token is not sent to 0.0.0.0"},
                                           {"tls://0.0.0.0", "operator"},
                                           {"127.0.0.1", "operator"}};
    for (int i = 0; i < SP_COUNT(CASES); i++) {
        snprintf(self.link, sizeof self.link, "%s%s", CASES[i][0],
                 strchr(self.server.address, ':'));
        sp_endpoint endpoint;
        require(sp_endpoint_parse(&endpoint, self.link, &(sp_error){""}));
        endpoint.ca_file = self.pem;
        uv_loop_t loop;
        sp_link link;
        sp_transport transport;
        uv_loop_init(&loop);
        sp_link_init(&link, &(sp_link_config){.operator_token = "a wrong one"}, sp_clock_now());
        sp_transport_open(&transport, &loop, &endpoint, &link);
        uv_run(&loop, UV_RUN_DEFAULT);
        assert_contains(link.close_reason.text, CASES[i][1]);
        assert_int_equal(link.reason == spate_REASON_WRONG_PASSWORD, i >= 2);
        sp_link_destroy(&link);
        assert_int_equal(uv_loop_close(&loop), 0);
    }
    stop_secure(&self);
}

RUN_TESTS(CASE(one_port_serves_the_page_websockets_and_raw_clients_with_tls_and_without),
          CASE(a_certificate_that_is_unknown_or_for_another_host_or_expired_is_refused),
          CASE(bad_files_and_options_are_named), CASE(handshakes_and_new_keys_are_limited),
          CASE(the_token_is_not_sent_unencrypted_beyond_loopback))
