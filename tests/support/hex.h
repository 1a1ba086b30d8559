/* Bytes as the recorded conversations write them. */
#pragma once

#include "common/wire/bytes.h"

#include <stdlib.h>
#include <string.h>

/* Overwrites the text with its bytes. */
static inline sp_bytes from_hex(char *text) {
    size_t size = strlen(text) / 2;
    for (size_t i = 0; i < size; i++)
        text[i] = (char)strtol((char[]){text[2 * i], text[2 * i + 1], '\0'}, NULL, 16);
    return (sp_bytes){(const uint8_t *)text, size};
}
