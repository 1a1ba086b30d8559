#include "server/accounts/link_codes.h"

#include <openssl/crypto.h>
#include <string.h>

/* Without i, l, o and u, which are misread. */
static const char ALPHABET[] = "0123456789abcdefghjkmnpqrstvwxyz";

const char *sp_link_codes_make(sp_link_codes *codes, int64_t account,
                               const uint8_t random[SP_LINK_CODE_CHARACTERS], sp_time now) {
    sp_link_codes_cancel(codes, account);
    sp_link_code *oldest = codes->codes;
    for (sp_link_code *code = oldest; code < codes->codes + SP_MAX_LINK_CODES; code++)
        if (code->ends < oldest->ends) oldest = code;
    *oldest = (sp_link_code){account, now + SP_LINK_CODE_SECONDS * SP_SECOND};
    for (int i = 0; i < SP_LINK_CODE_CHARACTERS; i++)
        oldest->text[i] = ALPHABET[random[i] % (sizeof ALPHABET - 1)];
    return oldest->text;
}

int64_t sp_link_codes_use(sp_link_codes *codes, const char *text, sp_time now) {
    if (strlen(text) != SP_LINK_CODE_CHARACTERS) return 0;
    for (sp_link_code *code = codes->codes; code < codes->codes + SP_MAX_LINK_CODES; code++) {
        if (code->ends <= now || CRYPTO_memcmp(code->text, text, SP_LINK_CODE_CHARACTERS)) continue;
        int64_t account = code->account;
        *code = (sp_link_code){0};
        return account;
    }
    return 0;
}

void sp_link_codes_cancel(sp_link_codes *codes, int64_t account) {
    for (sp_link_code *code = codes->codes; code < codes->codes + SP_MAX_LINK_CODES; code++)
        if (code->account == account) *code = (sp_link_code){0};
}
