/* cmocka, and what every test program needs with it. */
#pragma once

#include "common/base/numbers.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define CASE(name) cmocka_unit_test(name)
#define RUN_TESTS(...)                                    \
    int main(void) {                                      \
        const struct CMUnitTest tests[] = {__VA_ARGS__};  \
        return cmocka_run_group_tests(tests, NULL, NULL); \
    }

/* Unlike cmocka's asserts, this tells the compiler that a failure does not return. */
#define require(condition) \
    ((condition) ? (void)0 : (_assert_true(0, #condition, __FILE__, __LINE__), abort()))

#define assert_contains(text, part)                                               \
    do {                                                                          \
        if (!strstr(text, part)) fail_msg("\"%s\" is not in \"%s\"", part, text); \
    } while (0)

/* How many samples a statistical test takes: more under `./run test --long`. */
static inline int samples(int quick, int thorough) {
    return getenv("SPATE_LONG") ? thorough : quick;
}
