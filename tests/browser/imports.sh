#!/usr/bin/env bash
# Fails if the page's files, or its folders, import each other in a circle. Imports of types count.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../../client/web/src"

grep -rPo '(from|import) "\K\.[^"]+' . | while IFS=: read -r file imported; do
  from=$(realpath -m --relative-to=. "${file%.*}")
  to=$(realpath -m --relative-to=. "${file%/*}/$imported")
  echo "$from $to $(dirname "$from")/ $(dirname "$to")/"
done | tsort >/dev/null
