/* A password or a token. */
#pragma once

#include <stdbool.h>

typedef struct {
    char text[128]; /* padded with zeros */
} sp_secret;

/* NULL counts as empty. */
sp_secret sp_secret_of(const char *text);

/* Takes the same time wherever they differ. */
bool sp_secret_equal(const sp_secret *a, const sp_secret *b);
