# shellcheck shell=bash disable=SC2154
# The effects give the same pixels natively and as WebAssembly, and can be filmed.

need_web
need ffmpeg
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

clang --target=wasm32-wasi -O3 -msimd128 -mbulk-memory -I. -o "$scratch/parity.wasm" \
  tests/client/particles/parity.c client/particles/*.c common/effect/*.c
"$build/gcc/tests/client/particles/effects_print_set" >"$scratch/set"
native=$("$build/gcc/tests/client/particles/effects_parity" <"$scratch/set")
portable=$(node --no-warnings -e '
  const wasi = new (require("node:wasi").WASI)({ version: "preview1", returnOnExit: true });
  const module = new WebAssembly.Module(require("node:fs").readFileSync(process.argv[1]));
  process.exitCode = wasi.start(new WebAssembly.Instance(module, wasi.getImportObject()));
' "$scratch/parity.wasm" <"$scratch/set")
(($(sort -u <<<"$native" | wc -l) == 12)) || die "the effects drew too few pictures: $native"
# Other processors' compilers fuse multiplications with additions, which rounds differently.
[[ $native == "$portable" || $(uname -m) != x86_64 ]] ||
  die "the effects differ in WebAssembly: $(diff <(echo "$native") <(echo "$portable"))"

"$build/gcc/spate" effect render tests/client/particles/example.json --seconds 1 --size 64 -o "$scratch/e.gif"
frames=$(ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 "$scratch/e.gif")
((frames == 25)) || die "a second of an effect made $frames frames"
