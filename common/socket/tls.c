#include "common/socket/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <stdlib.h>
#include <string.h>

/* A new key costs its reader far more than its sender, and one lasts for gigabytes. */
enum { MAX_KEY_UPDATES = 64 };

struct sp_tls {
    SSL *ssl;
    BIO_METHOD *method; /* memory BIOs would keep buffers for each connection */
    sp_bytes *input;    /* only during a read */
    sp_tls_sender *send;
    void *context;
    int key_updates;
    bool ready;
};

static int take_input(BIO *bio, char *bytes, size_t capacity, size_t *size) {
    const sp_tls *tls = BIO_get_data(bio);
    BIO_clear_retry_flags(bio);
    if (!tls->input || !tls->input->size || tls->key_updates > MAX_KEY_UPDATES) {
        BIO_set_retry_read(bio);
        return 0;
    }
    *size = capacity < tls->input->size ? capacity : tls->input->size;
    memcpy(bytes, tls->input->data, *size);
    *tls->input = (sp_bytes){tls->input->data + *size, tls->input->size - *size};
    return 1;
}

static int give_output(BIO *bio, const char *bytes, size_t size, size_t *written) {
    const sp_tls *tls = BIO_get_data(bio);
    tls->send(tls->context, (sp_bytes){(const uint8_t *)bytes, size});
    *written = size;
    return 1;
}

static long control(BIO *bio, int command, long number, void *pointer) {
    (void)bio, (void)number, (void)pointer;
    return command == BIO_CTRL_FLUSH;
}

static void count_key_updates(int sent, int version, int type, const void *bytes, size_t size,
                              SSL *ssl, void *tls) {
    (void)version, (void)ssl;
    ((sp_tls *)tls)->key_updates +=
        !sent && type == SSL3_RT_HANDSHAKE && size && *(const uint8_t *)bytes == SSL3_MT_KEY_UPDATE;
}

static bool start_as_client(SSL *ssl, const char *host) {
    X509_VERIFY_PARAM *expected = SSL_get0_param(ssl);
    X509_VERIFY_PARAM_set_hostflags(expected, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    bool is_address = X509_VERIFY_PARAM_set1_ip_asc(expected, host);
    if (!is_address && (!SSL_set1_host(ssl, host) || !SSL_set_tlsext_host_name(ssl, host)))
        return false;
    ERR_clear_error();
    return SSL_get_error(ssl, SSL_connect(ssl)) == SSL_ERROR_WANT_READ;
}

sp_tls *sp_tls_create(sp_tls_context *settings, const char *host, sp_tls_sender *send,
                      void *context) {
    sp_tls *tls = malloc(sizeof *tls);
    if (!tls) return NULL;
    *tls = (sp_tls){.ssl = SSL_new(settings),
                    .method = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "spate"),
                    .send = send,
                    .context = context};
    BIO *bio = tls->ssl && tls->method ? BIO_new(tls->method) : NULL;
    if (bio) {
        BIO_meth_set_read_ex(tls->method, take_input);
        BIO_meth_set_write_ex(tls->method, give_output);
        BIO_meth_set_ctrl(tls->method, control);
        BIO_set_data(bio, tls);
        SSL_set_bio(tls->ssl, bio, bio);
        SSL_set_msg_callback(tls->ssl, count_key_updates);
        SSL_set_msg_callback_arg(tls->ssl, tls);
        if (!host) SSL_set_accept_state(tls->ssl);
        if (!host || start_as_client(tls->ssl, host)) return tls;
    }
    sp_tls_destroy(tls);
    return NULL;
}

void sp_tls_destroy(sp_tls *tls) {
    if (!tls) return;
    SSL_free(tls->ssl);
    BIO_meth_free(tls->method);
    free(tls);
}

static void explain(const sp_tls *tls, sp_error *error) {
    long verdict = SSL_get_verify_result(tls->ssl);
    unsigned long code = ERR_peek_error();
    const char *reason = ERR_reason_error_string(code);
    bool unknown_signer = verdict == X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT ||
                          verdict == X509_V_ERR_SELF_SIGNED_CERT_IN_CHAIN ||
                          verdict == X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY;
    if (tls->key_updates > MAX_KEY_UPDATES)
        sp_error_set(error, "it changed its key too often.");
    else if (verdict != X509_V_OK)
        sp_error_set(
            error, "its certificate is not trusted: %s.%s", X509_verify_cert_error_string(verdict),
            unknown_signer ? " If you trust who signed it, name them with --ca-file." : "");
    else if (ERR_GET_REASON(code) == SSL_R_WRONG_VERSION_NUMBER)
        sp_error_set(error, "it does not speak TLS.");
    else
        sp_error_set(error, "TLS failed: %s.", reason ? reason : "no reason");
}

sp_tls_status sp_tls_read(sp_tls *tls, sp_bytes *input, uint8_t buffer[SP_TLS_RECORD_BYTES],
                          sp_bytes *plain, sp_error *error) {
    if (tls->ready && !input->size && !SSL_has_pending(tls->ssl)) return SP_TLS_WAITING;
    ERR_clear_error(); /* the queue is the thread's, and SSL_get_error goes by it */
    *plain = (sp_bytes){buffer, 0};
    tls->input = input;
    int result = SSL_read_ex(tls->ssl, buffer, SP_TLS_RECORD_BYTES, &plain->size);
    tls->input = NULL;
    tls->ready |= SSL_is_init_finished(tls->ssl);
    if (result == 1) return SP_TLS_DATA;
    int cause = SSL_get_error(tls->ssl, result);
    if (cause == SSL_ERROR_WANT_READ && tls->key_updates <= MAX_KEY_UPDATES) return SP_TLS_WAITING;
    if (cause == SSL_ERROR_ZERO_RETURN) return SP_TLS_CLOSED;
    explain(tls, error);
    ERR_clear_error();
    tls->ready = false;
    return SP_TLS_FAILED;
}

bool sp_tls_is_ready(const sp_tls *tls) {
    return tls->ready;
}

bool sp_tls_write(sp_tls *tls, sp_bytes plain) {
    tls->ready = tls->ready && SSL_write_ex(tls->ssl, plain.data, plain.size, &(size_t){0}) == 1;
    return tls->ready;
}

void sp_tls_end(sp_tls *tls) {
    if (tls->ready) SSL_shutdown(tls->ssl);
    tls->ready = false;
}
