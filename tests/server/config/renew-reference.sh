#!/usr/bin/env bash
# Writes the tables of docs/options.md again from the program's own: renew-reference.sh [SPATE]
set -euo pipefail
root=$(dirname "${BASH_SOURCE[0]}")/../../..
page=$root/docs/options.md
prose=$(sed '/^## Server$/,$d' "$page")
tables=$("${1:-$root/build/spate}" serve --reference)
printf '%s\n%s\n' "$prose" "$tables" >"$page"
