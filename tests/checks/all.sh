# shellcheck shell=bash disable=SC2154
# Everything that CI checks. `./run test --all` reads this, and lends it its functions.

stage() { printf '\n== %s (at %d s)\n' "$*" "$SECONDS"; }

sources() { (cd "$root" && find common server client tests -name node_modules -prune -o -name "$1" -print | sort); }

check_source() {
  stage "formatting, scripts and layers"
  sources '*.[ch]' | xargs clang-format --dry-run --Werror
  shellcheck --external-sources run .ci/run tests/*/*.sh
  tests/checks/layers.sh
}

# check_build NAME COMPILER [CMAKE_OPTION...]
check_build() {
  stage "$1"
  compile "$build/$1" all -DCMAKE_C_COMPILER="$2" -DSPATE_WERROR=ON -DSPATE_WEB=OFF "${@:3}"
  run_tests "$build/$1"
}

check_tidy() {
  stage "clang-tidy"
  sources '*.c' | xargs -P "$(nproc)" -n 8 clang-tidy -p "$build/clang" --quiet 2> >(grep -v 'warnings\? generated' >&2)
}

check_neon() {
  [[ $(uname -m) != aarch64 ]] || return 0 # then every build above was NEON
  need gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
  check_build neon aarch64-linux-gnu-gcc -DSPATE_SIM_ONLY=ON -DCMAKE_SYSTEM_NAME=Linux \
    -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_EXE_LINKER_FLAGS=-static -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64
}

cd "$root" || exit
need "${server_packages[@]}" "${test_packages[@]}" "${window_packages[@]}" \
  clang clang-format clang-tidy shellcheck
need "libclang-rt-$(clang -dumpversion | cut -d. -f1)-dev"

check_source
need_web
check_build gcc gcc -DSPATE_WEB=ON # the same tests as `./run test`
check_build clang clang
check_tidy
check_neon

# Older sanitizers crash at random on kernels that scatter addresses widely.
if setarch -R true 2>/dev/null; then ctest() { setarch -R ctest "$@"; }; fi
check_build address clang -DSPATE_SANITIZE=address,undefined
check_build thread clang -DSPATE_SANITIZE=thread

# Checks that need other programs. Each is read here, and so may use `need`, `compile` and `$build`.
for check in tests/*/check.sh; do
  stage "$check"
  # shellcheck source=/dev/null
  (source "$check")
done
stage "all passed"
