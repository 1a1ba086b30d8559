#!/usr/bin/env bash
# Load time and memory at 640x480 and at ten times as many cells: measure.sh [SPATE]
# Each line is the quickest of five runs. The smallest map shows what the program needs anyway.
set -euo pipefail
spate=${1:-$(dirname "${BASH_SOURCE[0]}")/../../../build/spate}
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

for size in 40x40 640x480 2024x1518; do
  "$spate" map generate --kind caves --size "$size" -o "$folder/map.png" 2>/dev/null
  printf '%-10s' "$size"
  for _ in 1 2 3 4 5; do
    "$spate" map check "$folder/map.png" --costs | sed -n 's/^costs *//p'
  done | sort -n | sed -n 1p
done
