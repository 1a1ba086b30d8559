/* An IP address, or all those that start with the same bits. Any thread may call these. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* IPv4 is held as IPv6 maps it, so 10.0.0.0/8 has 104 bits. The bits past those are 0. */
typedef struct {
    uint8_t bytes[16];
    int bits;
} sp_network;

enum { SP_NETWORK_TEXT_BYTES = 52 };

/* Reads 192.0.2.7, 192.0.2.0/24, 2001:db8::7 or 2001:db8::/48. */
bool sp_network_parse(sp_network *network, const char *text);
void sp_network_format(const sp_network *network, char text[SP_NETWORK_TEXT_BYTES]);

/* An IPv6 machine chooses the last 64 bits of its address at will, so this takes them off. */
sp_network sp_network_of_machine(sp_network address);

bool sp_network_is_ipv4(const sp_network *network);
bool sp_network_includes(const sp_network *network, const sp_network *part);
