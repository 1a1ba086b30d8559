/* The one-time codes that add a device to an account. They are held only in memory, and belong to
 * the network thread. An account has at most one; when there are too many, the oldest ends. */
#pragma once

#include "common/base/numbers.h"

enum { SP_MAX_LINK_CODES = 1024, SP_LINK_CODE_CHARACTERS = 20, SP_LINK_CODE_SECONDS = 600 };

typedef struct {
    int64_t account;
    sp_time ends;
    char text[SP_LINK_CODE_CHARACTERS + 1];
} sp_link_code;

/* Starts zeroed. */
typedef struct {
    sp_link_code codes[SP_MAX_LINK_CODES];
} sp_link_codes;

/* Each random byte gives five bits of the code. The text lasts until the next call. */
const char *sp_link_codes_make(sp_link_codes *codes, int64_t account,
                               const uint8_t random[SP_LINK_CODE_CHARACTERS], sp_time now);

/* Ends the code and returns its account, or 0 if there is no such code. */
int64_t sp_link_codes_use(sp_link_codes *codes, const char *text, sp_time now);
void sp_link_codes_cancel(sp_link_codes *codes, int64_t account);
