#include "common/base/hash.h"

#include "common/base/hash_avx2.h"

/* With this macro xxHash 0.8.3 includes arm_neon.h, expecting SIMDe's, and finds clang's own. */
#undef __wasm_simd128__
#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t sp_hash(const void *bytes, size_t size, uint64_t seed) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) return sp_hash_avx2(bytes, size, seed);
#endif
    return XXH3_64bits_withSeed(bytes, size, seed);
}
