/* What one end of TLS shows or trusts: a server's certificate and key, or a client's authorities.
 * Making one reads files. Any thread may use it, and it may be destroyed before its connections. */
#pragma once

#include "common/base/error.h"

typedef struct ssl_ctx_st sp_tls_context;

/* Both files are PEM, and may be the same one. The certificate is followed by its chain. */
sp_tls_context *sp_tls_context_for_server(const char *certificate, const char *key,
                                          sp_error *error);

/* Trusts only the PEM file's certificates, or with NULL the system's. */
sp_tls_context *sp_tls_context_for_client(const char *ca_file, sp_error *error);

void sp_tls_context_destroy(sp_tls_context *context);

/* Fails if a server's certificate has expired, or is not valid yet. */
bool sp_tls_context_check_dates(const sp_tls_context *context, sp_error *error);

/* Copies the first host name of a server's certificate that is no wildcard, or an empty text. */
void sp_tls_context_host_name(const sp_tls_context *context, char *name, size_t capacity);
