#!/usr/bin/env bash
# Checks that each link in the manual leads to a file, and to a heading if it names one.
#   links.sh [SOURCE]
set -euo pipefail
cd "${1:-$(dirname "${BASH_SOURCE[0]}")/../..}"

prose() { sed -E '/^`{3}/,//d' "$1"; }

anchors() { prose "$1" | sed -nE 's/^#+ //; T; s/[^[:alnum:]_ -]//g; s/ /-/g; s/.*/\L&/p'; }

status=0
for page in README.md docs/*.md; do
  while IFS='#' read -r file anchor; do
    target=$(dirname "$page")/${file:-$(basename "$page")}
    [[ -e $target ]] && { [[ -z $anchor ]] || grep -qxF -- "$anchor" <(anchors "$target"); } && continue
    echo "$page: the link to $file${anchor:+#$anchor} leads nowhere" >&2
    status=1
  done < <(prose "$page" | grep -oP '\]\(\K(?!https?:)[^)]+')
done
exit "$status"
