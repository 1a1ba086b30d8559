#include "server/cli/startup_banner.h"

#include "common/base/numbers.h"
#include "server/net/address.h"

#include <qrencode.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

enum { QUIET_ZONE = 2, MAX_LINKS = 4 };

static bool is_light(const QRcode *code, int x, int y) {
    return x < 0 || y < 0 || x >= code->width || y >= code->width ||
           !(code->data[y * code->width + x] & 1);
}

/* Two rows of modules to a line of text, drawn light on dark whatever the terminal's colours. */
static void print_qr_code(const char *link, FILE *out) {
    static const char *const HALVES[] = {" ", "▀", "▄", "█"};
    QRcode *code = QRcode_encodeString8bit(link, 0, QR_ECLEVEL_L);
    if (!code) return;
    bool terminal = isatty(STDOUT_FILENO);
    for (int y = -QUIET_ZONE; y < code->width + QUIET_ZONE; y += 2) {
        fputs(terminal ? "  \033[97;40m" : "  ", out);
        for (int x = -QUIET_ZONE; x < code->width + QUIET_ZONE; x++)
            fputs(HALVES[is_light(code, x, y) + 2 * is_light(code, x, y + 1)], out);
        fputs(terminal ? "\033[0m\n" : "\n", out);
    }
    QRcode_free(code);
}

/* This machine's IPv4 addresses that others could reach. Returns how many. */
static int own_addresses(sp_address addresses[MAX_LINKS]) {
    uv_interface_address_t *interfaces;
    int total;
    if (uv_interface_addresses(&interfaces, &total) != 0) return 0;
    int count = 0;
    for (int i = 0; i < total && count < MAX_LINKS; i++)
        if (!interfaces[i].is_internal && interfaces[i].address.address4.sin_family == AF_INET)
            addresses[count++] =
                sp_address_of(sp_ip_of_ipv4(interfaces[i].address.address4.sin_addr));
    uv_free_interface_addresses(interfaces, total);
    return count;
}

static void invite_friends(int port, bool has_web_client, FILE *out) {
    sp_address addresses[MAX_LINKS] = {{.text = "127.0.0.1"}};
    int count = own_addresses(addresses);
    fputs(count ? "Friends on this network can join at:\n"
                : "This machine has no network address, so only it can join:\n",
          out);
    char link[96];
    for (int i = 0; i < sp_max(count, 1); i++)
        fprintf(out, has_web_client ? "  http://%s:%d/\n" : "  %s:%d\n", addresses[i].text, port);
    snprintf(link, sizeof link, "http://%.47s:%d/", addresses[0].text, port);
    if (has_web_client) print_qr_code(link, out);
    fprintf(out, "For friends elsewhere, forward TCP port %d on your router to this machine.\n",
            port);
}

void sp_print_startup_banner(const struct sockaddr_storage *bound, bool has_web_client, FILE *out) {
    sp_address host = sp_address_of(sp_ip_of(bound));
    int port = sp_address_port(bound);
    char address[64];
    snprintf(address, sizeof address, bound->ss_family == AF_INET6 ? "[%s]:%d" : "%s:%d", host.text,
             port);
    fprintf(out, "listening on %s\n", address);
    if (strcmp(host.text, "0.0.0.0") == 0 || strcmp(host.text, "::") == 0)
        invite_friends(port, has_web_client, out);
    else
        fprintf(out, has_web_client ? "Play at http://%s/\n" : "Watch with: spate watch %s\n",
                address);
    if (host.loopback)
        fputs("Only this machine can join. To let friends in, use `serve --public`.\n", out);
}
