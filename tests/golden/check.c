/* The golden hash with every kernel that this processor has, of which one must be a vector. */
#include "tests/golden/golden.h"

#include <inttypes.h>

int main(void) {
    bool right = sp_simd_resolve(SP_SIMD_AUTO) != SP_SIMD_SCALAR;
    for (sp_simd simd = SP_SIMD_SCALAR; simd < SP_SIMD_KINDS; simd++) {
        if (!sp_simd_kernel(simd)) continue;
        uint64_t hash = golden_hash(simd, NULL);
        printf("%-7s%016" PRIx64 "%s\n", SP_SIMD_NAMES[simd], hash,
               hash == GOLDEN_HASH ? "" : " is wrong");
        right &= hash == GOLDEN_HASH;
    }
    return !right;
}
