#include "server/room/secret.h"

#include "common/text/text.h"

sp_secret sp_secret_of(const char *text) {
    sp_secret secret = {{0}};
    if (text) sp_text_copy(secret.text, sizeof secret.text, text);
    return secret;
}

bool sp_secret_equal(const sp_secret *a, const sp_secret *b) {
    volatile char difference = 0;
    for (size_t i = 0; i < sizeof a->text; i++)
        difference = (char)(difference | (a->text[i] ^ b->text[i]));
    return difference == 0;
}
