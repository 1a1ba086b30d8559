#include "server/cli/startup_banner.h"

#include "common/base/numbers.h"
#include "common/text/text.h"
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

typedef struct {
    char text[320];
} link_text;

static link_text link_to(const char *host, int port, bool has_web_client, bool tls) {
    link_text link;
    const char *plain = has_web_client ? "http://" : "";
    snprintf(link.text, sizeof link.text, strchr(host, ':') ? "%s[%s]:%d%s" : "%s%s:%d%s",
             tls ? "https://" : plain, host, port, has_web_client ? "/" : "");
    return link;
}

/* A link that enters the arena at once. */
static link_text invitation_of(link_text link, bool arena) {
    if (arena) sp_text_append(link.text, sizeof link.text, "#arena=main");
    return link;
}

static void print_projector_link(link_text page, FILE *out) {
    fprintf(out, "Show the arena and its QR code on a big screen:\n  %s#watch=main&projector\n",
            page.text);
}

/* `name` is the certificate's, or empty. A certificate is good for no other. */
static void invite_friends(const char *name, int port, bool has_web_client, bool tls, bool arena,
                           FILE *out) {
    sp_address addresses[MAX_LINKS] = {{.text = "127.0.0.1"}};
    int count = name[0] ? 0 : own_addresses(addresses);
    link_text first = link_to(name[0] ? name : addresses[0].text, port, has_web_client, tls);
    if (name[0])
        fputs("Friends can join at:\n", out);
    else
        fputs(count ? "Friends on this network can join at:\n"
                    : "This machine has no network address, so only it can join:\n",
              out);
    fprintf(out, "  %s\n", invitation_of(first, arena).text);
    for (int i = 1; i < count; i++)
        fprintf(out, "  %s\n",
                invitation_of(link_to(addresses[i].text, port, has_web_client, tls), arena).text);
    if (has_web_client) print_qr_code(invitation_of(first, arena).text, out);
    if (arena) print_projector_link(first, out);
    fprintf(out, "For friends elsewhere, forward TCP port %d on your router to this machine.\n",
            port);
}

void sp_print_startup_banner(const struct sockaddr_storage *bound, bool has_web_client,
                             const sp_tls_context *tls, bool arena, FILE *out) {
    sp_address host = sp_address_of(sp_ip_of(bound));
    int port = sp_address_port(bound);
    char name[256] = "";
    if (tls) sp_tls_context_host_name(tls, name, sizeof name);
    fprintf(out, "listening on %s\n", link_to(host.text, port, false, false).text);
    arena &= has_web_client;
    if (strcmp(host.text, "0.0.0.0") == 0 || strcmp(host.text, "::") == 0) {
        invite_friends(name, port, has_web_client, tls, arena, out);
        return;
    }
    link_text link = link_to(name[0] ? name : host.text, port, has_web_client, tls);
    fprintf(out, has_web_client ? "Play at %s\n" : "Watch with: spate watch %s\n",
            invitation_of(link, arena).text);
    if (arena) print_projector_link(link, out);
    if (host.loopback)
        fputs("Only this machine can join. To let friends in, use `serve --public`.\n", out);
}
