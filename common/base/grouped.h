/* Whole numbers with their thousands grouped, for messages. */
#pragma once

#include <stdint.h>

typedef struct {
    char text[28];
} sp_number_text;

/* `printf("%s", sp_grouped(60000).text)` prints 60,000. */
sp_number_text sp_grouped(int64_t number);
