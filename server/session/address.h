/* Where a client is. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint8_t bytes[16]; /* whatever tells one client's machine from another's */
    bool loopback;
    bool pending; /* it is a proxy's, and the client's will be given later */
    char text[48];
} sp_address;
