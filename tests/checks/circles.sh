#!/usr/bin/env bash
# Refuses source files that call each other in a circle, going by the symbols of a build's objects.
#   circles.sh BUILD [SOURCE]
set -euo pipefail
shopt -s globstar nullglob
export LC_ALL=C
source=$(realpath "${2:-$(dirname "${BASH_SOURCE[0]}")/../..}")
cd "${1:?name a build folder}"

# CMake compiles A/B.c to A/CMakeFiles/TARGET.dir/B.c.o, which stays when the source is deleted.
objects=()
for object in {common,server,client}/**/CMakeFiles/*.dir/**/*.c.o; do
  file=${object%%/CMakeFiles/*}/${object#*.dir/}
  [[ ! -e $source/${file%.o} ]] || objects+=("$object")
done
((${#objects[@]})) || { echo "$1 holds no objects: build it first" >&2 && exit 2; }

# Prints SYMBOL FILE for the symbols that this option of nm picks.
symbols() {
  nm --extern-only --portability --print-file-name "$1" "${objects[@]}" |
    sed -E 's|CMakeFiles/[^/]*/||; s|^(.*)\.o: ([^ ]*) .*|\2 \1|' | sort -u
}

uses=$(symbols --undefined-only)
definitions=$(symbols --defined-only)
calls=$(join <(echo "$uses") <(echo "$definitions")) # SYMBOL CALLER CALLEE

# tsort names the files of each circle, and awk adds the symbols that tie them.
circles=$(cut -d' ' -f2- <<<"$calls" | sort -u | tsort 2>&1 >/dev/null) && exit
awk '
  function report(  i, j) {
    if (count) print "These files call each other in a circle:"
    for (i = 1; i <= count; i++)
      for (j = 1; j <= count; j++)
        if ((files[i], files[j]) in used) print "  " files[i] " -> " files[j] ":" used[files[i], files[j]]
    count = 0
  }
  NR == FNR { used[$2, $3] = used[$2, $3] " " $1; next }
  /\.c$/ { files[++count] = $2; next }
  { report() }
  END { report() }
' <(echo "$calls") <(echo "$circles") >&2
exit 1
