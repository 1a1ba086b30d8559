/* Writes the built-in effects, compiled, to standard output. */
#include "server/effects/catalog.h"

#include <stdio.h>
#include <stdlib.h>

int main(void) {
    size_t size;
    sp_error error;
    uint8_t *set = sp_effects_compile(NULL, &size, &error);
    bool written = set && fwrite(set, size, 1, stdout) == 1;
    free(set);
    return !written;
}
