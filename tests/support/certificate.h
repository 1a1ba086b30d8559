/* Certificates for a test's own servers. */
#pragma once

/* Writes a new key and a certificate that it signs to one PEM file. `names` is such as
 * "IP:127.0.0.1,DNS:localhost". With `days` below zero it has expired. */
void write_certificate(const char *path, const char *names, int days);
