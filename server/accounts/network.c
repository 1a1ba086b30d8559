#include "server/accounts/network.h"

#include "common/text/text.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>

enum { ALL_BITS = 128, IPV4_BITS = 32, MACHINE_BITS = 64, IPV4_AT = 12 };

static const sp_network IPV4 = {{[10] = 0xff, 0xff}, ALL_BITS - IPV4_BITS};

static sp_network cut(sp_network network, int bits) {
    for (int bit = bits; bit < ALL_BITS; bit++)
        network.bytes[bit / 8] &= (uint8_t) ~(0x80 >> bit % 8);
    network.bits = bits;
    return network;
}

bool sp_network_parse(sp_network *network, const char *text) {
    char address[SP_NETWORK_TEXT_BYTES];
    size_t size = strcspn(text, "/");
    if (size >= sizeof address) return false;
    snprintf(address, sizeof address, "%.*s", (int)size, text);
    sp_network read = IPV4;
    int width = inet_pton(AF_INET, address, read.bytes + IPV4_AT) == 1 ? IPV4_BITS
                : inet_pton(AF_INET6, address, read.bytes) == 1        ? ALL_BITS
                                                                       : 0;
    char *end = "";
    long bits = text[size] ? strtol(text + size + 1, &end, 10) : width;
    if (!width || *end || (text[size] && end == text + size + 1) || bits < 0 || bits > width)
        return false;
    *network = cut(read, (int)bits + ALL_BITS - width);
    return true;
}

void sp_network_format(const sp_network *network, char text[SP_NETWORK_TEXT_BYTES]) {
    bool ipv4 = sp_network_is_ipv4(network);
    inet_ntop(ipv4 ? AF_INET : AF_INET6, network->bytes + (ipv4 ? IPV4_AT : 0), text,
              SP_NETWORK_TEXT_BYTES);
    if (network->bits < ALL_BITS)
        sp_text_append(text, SP_NETWORK_TEXT_BYTES, "/%d", network->bits - (ipv4 ? IPV4.bits : 0));
}

sp_network sp_network_of_machine(sp_network address) {
    static const uint8_t ZEROS[MACHINE_BITS / 8] = {0}; /* as IPv4 and ::1 start */
    bool whole = address.bits <= MACHINE_BITS || memcmp(address.bytes, ZEROS, sizeof ZEROS) == 0;
    return whole ? address : cut(address, MACHINE_BITS);
}

bool sp_network_is_ipv4(const sp_network *network) {
    return sp_network_includes(&IPV4, network);
}

bool sp_network_includes(const sp_network *network, const sp_network *part) {
    int whole = network->bits / 8;
    int rest = network->bits % 8;
    return part->bits >= network->bits && memcmp(network->bytes, part->bytes, (size_t)whole) == 0 &&
           (!rest || (network->bytes[whole] ^ part->bytes[whole]) >> (8 - rest) == 0);
}
