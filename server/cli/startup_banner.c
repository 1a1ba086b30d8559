#include "server/cli/startup_banner.h"

#include "server/net/address.h"

#include <qrencode.h>
#include <string.h>
#include <unistd.h>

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

static void invite_friends(int port, bool has_web_client, FILE *out) {
    sp_address addresses[MAX_LINKS] = {{.text = "127.0.0.1"}};
    int count = sp_own_addresses(addresses, MAX_LINKS);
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

void sp_print_startup_banner(const sp_server *server, bool everywhere, bool has_web_client,
                             FILE *out) {
    const char *address = sp_server_address(server);
    fprintf(out, "listening on %s\n", address);
    if (everywhere)
        invite_friends(sp_server_port(server), has_web_client, out);
    else
        fprintf(out, has_web_client ? "Play at http://%s/\n" : "Watch with: spate watch %s\n",
                address);
    if (strncmp(address, "127.", 4) == 0 || strncmp(address, "[::1]", 5) == 0)
        fputs("Only this machine can join. To let friends in, use `serve --public`.\n", out);
}
