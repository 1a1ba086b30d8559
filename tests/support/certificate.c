#include "tests/support/certificate.h"

#include "tests/support/test.h"

#include <openssl/pem.h>
#include <openssl/x509v3.h>

void write_certificate(const char *path, const char *names, int days) {
    const long day = 86400;
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *certificate = X509_new();
    X509_EXTENSION *extension = X509V3_EXT_conf_nid(NULL, NULL, NID_subject_alt_name, names);
    FILE *file = fopen(path, "we");
    require(key && certificate && extension && file);
    X509_set_version(certificate, X509_VERSION_3);
    X509_NAME *name = X509_get_subject_name(certificate);
    X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const uint8_t *)"test", -1, -1, 0);
    X509_set_issuer_name(certificate, name);
    X509_gmtime_adj(X509_getm_notBefore(certificate), -30 * day);
    X509_gmtime_adj(X509_getm_notAfter(certificate), days * day);
    X509_set_pubkey(certificate, key);
    X509_add_ext(certificate, extension, -1);
    require(X509_sign(certificate, key, EVP_sha256()) && PEM_write_X509(file, certificate) &&
            PEM_write_PrivateKey(file, key, NULL, NULL, 0, NULL, NULL) && fclose(file) == 0);
    X509_EXTENSION_free(extension);
    X509_free(certificate);
    EVP_PKEY_free(key);
}
