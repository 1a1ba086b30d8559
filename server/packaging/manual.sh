#!/usr/bin/env bash
# Makes a program's man pages and bash completion from its own --help, and that of its commands:
#   manual.sh PROGRAM RELEASE SUMMARY FOLDER
set -euo pipefail
export LC_ALL=C
program=$1 release=$2 summary=$3 folder=$4
here=$(dirname "${BASH_SOURCE[0]}")
name=${program##*/}

# describe SUMMARY [COMMAND...]: writes the pages, and prints the completion's cases.
describe() {
  local summary=$1 words=("$name" "${@:2}") help command about
  local page=${words[*]}
  help=$("$program" "${@:2}" --help)
  render() {
    awk -v form="$1" -v words="${words[*]}" -v summary="$summary" -v release="$release" \
      -f "$here/manual.awk" <<<"$help"
  }
  render page | gzip -9n >"$folder/man1/${page// /-}.1.gz"
  render cases
  while read -r command about; do
    describe "$about" "${@:2}" "$command"
  done < <(render commands)
}

rm -rf "${folder:?}/man1"
mkdir -p "$folder/man1"
describe "$summary" >"$folder/cases"
sed -e "s/PROGRAM/$name/g" -e "/# CASES/{r $folder/cases" -e 'd}' "$here/completion.bash" >"$folder/$name"
