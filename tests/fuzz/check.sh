# shellcheck shell=bash disable=SC2154
# Runs each fuzz target from a fixed seed: briefly, or for five minutes with SPATE_LONG set.
# What fails is left in build/fuzz, and the target runs it again when given its path.

need clang
need "libclang-rt-$(clang -dumpversion | cut -d. -f1)-dev"
compile "$build/address" fuzzers -DCMAKE_C_COMPILER=clang -DSPATE_WERROR=ON -DSPATE_SANITIZE=address,undefined

# Older sanitizers crash at random on kernels that scatter addresses widely.
steadily=()
if setarch -R true 2>/dev/null; then steadily=(setarch -R); fi
extent=(-runs=20000 -max_total_time=3)
[[ -z ${SPATE_LONG-} ]] || extent=(-max_total_time=300)

fuzz() {
  local corpus=$build/fuzz/$1
  rm -rf "$corpus"
  mkdir -p "$corpus"
  quietly "${steadily[@]}" "$build/address/tests/fuzz/$1" -seed=1 -timeout=60 -verbosity=0 \
    "${extent[@]}" -artifact_prefix="$corpus-" "$corpus" || die "$1 failed"
  echo "$1 passed"
}

for source in tests/fuzz/fuzz_*.c; do
  fuzz "$(basename "$source" .c)"
done
