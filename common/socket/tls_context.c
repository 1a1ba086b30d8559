#include "common/socket/tls_context.h"

#include "common/text/text.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <string.h>

/* Names the cause of OpenSSL's first error, and frees the context. */
static sp_tls_context *refuse(SSL_CTX *context, const char *path, const char *expected,
                              sp_error *error) {
    unsigned long code = ERR_peek_error();
    const char *reason = ERR_reason_error_string(code);
    if (ERR_SYSTEM_ERROR(code))
        sp_error_set(error, "%s: %s.", path, strerror(ERR_GET_REASON(code)));
    else
        sp_error_set(error, "%s: expected %s (%s).", path, expected, reason ? reason : "no reason");
    ERR_clear_error();
    SSL_CTX_free(context);
    return NULL;
}

static SSL_CTX *create(const SSL_METHOD *method) {
    ERR_clear_error();
    SSL_CTX *context = SSL_CTX_new(method);
    if (!context) return NULL;
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF); /* tickets cost us no memory */
    return context;
}

sp_tls_context *sp_tls_context_for_server(const char *certificate, const char *key,
                                          sp_error *error) {
    SSL_CTX *context = create(TLS_server_method());
    if (!context) return sp_out_of_memory(error);
    SSL_CTX_set_cipher_list(context, "ECDHE+AESGCM:ECDHE+CHACHA20"); /* for TLS 1.2 */
    /* Or a client could choose a key exchange that costs ten times as much, or far more. The first
     * list needs OpenSSL 3.5. */
    if (!SSL_CTX_set1_groups_list(context, "X25519MLKEM768:X25519:P-256"))
        SSL_CTX_set1_groups_list(context, "X25519:P-256");
    ERR_clear_error();
    SSL_CTX_set_num_tickets(context, 1);
    SSL_CTX_set_default_passwd_cb_userdata(context, ""); /* or OpenSSL would ask the terminal */
    /* In this order, a key that does not fit is dropped and not reported as a bad file. */
    if (SSL_CTX_use_PrivateKey_file(context, key, SSL_FILETYPE_PEM) != 1)
        return refuse(context, key, "a private key in PEM, with no passphrase", error);
    if (SSL_CTX_use_certificate_chain_file(context, certificate) != 1)
        return refuse(context, certificate, "a certificate and its chain in PEM", error);
    if (SSL_CTX_check_private_key(context) == 1) return context;
    ERR_clear_error();
    SSL_CTX_free(context);
    sp_error_set(error, "%s is not the key of the certificate in %s.", key, certificate);
    return NULL;
}

sp_tls_context *sp_tls_context_for_client(const char *ca_file, sp_error *error) {
    SSL_CTX *context = create(TLS_client_method());
    if (!context) return sp_out_of_memory(error);
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
    /* The file may hold the server's own certificate, whoever signed that. */
    X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context), X509_V_FLAG_PARTIAL_CHAIN);
    if (!ca_file)
        SSL_CTX_set_default_verify_paths(context);
    else if (SSL_CTX_load_verify_file(context, ca_file) != 1)
        return refuse(context, ca_file, "certificates in PEM", error);
    return context;
}

void sp_tls_context_destroy(sp_tls_context *context) {
    SSL_CTX_free(context);
}

bool sp_tls_context_check_dates(const sp_tls_context *context, sp_error *error) {
    const X509 *certificate = SSL_CTX_get0_certificate(context);
    int outside =
        X509_cmp_timeframe(NULL, X509_get0_notBefore(certificate), X509_get0_notAfter(certificate));
    return !outside || sp_fail(error, "the certificate %s, so clients will refuse it.",
                               outside > 0 ? "has expired" : "is not valid yet");
}

void sp_tls_context_host_name(const sp_tls_context *context, char *name, size_t capacity) {
    GENERAL_NAMES *names =
        X509_get_ext_d2i(SSL_CTX_get0_certificate(context), NID_subject_alt_name, NULL, NULL);
    name[0] = '\0';
    for (int i = 0; i < sk_GENERAL_NAME_num(names) && !name[0]; i++) {
        const GENERAL_NAME *each = sk_GENERAL_NAME_value(names, i);
        if (each->type != GEN_DNS) continue;
        snprintf(name, capacity, "%.*s", ASN1_STRING_length(each->d.dNSName),
                 (const char *)ASN1_STRING_get0_data(each->d.dNSName));
        if (name[0] == '*') name[0] = '\0';
    }
    sp_text_clean(name, false);
    GENERAL_NAMES_free(names);
}
