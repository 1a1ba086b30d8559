#!/usr/bin/env bash
# Checks which folder may include which, and that the pure ones stay pure.
set -euo pipefail
cd "${1:-$(dirname "${BASH_SOURCE[0]}")/../..}"

# Each folder may include itself, common, proto, and these.
declare -A may_include=(
  [server/engine]=''
  [server/effects]=''
  [server/config]='server/lobby server/maps server/live server/engine/bots server/engine'
  [server/maps]='server/engine'
  [server/replay]='server/live server/engine/bots server/engine'
  [server/stream]=''
  [server/engine/bots]='server/engine'
  [server/live]='server/engine/bots server/engine'
  [server/bench]='server/replay server/live server/engine/bots server/engine'
  [server/runtime]='server/replay server/live server/engine/bots server/engine'
  [server/lobby]='server/stream server/replay server/maps server/live server/engine/bots server/engine'
  [server/net]='server/lobby server/runtime server/stream server/replay server/maps server/live server/engine/bots server/engine'
  [server/cli]='server client'
  [client/connection]=''
  [client/render]=''
  [client/connection]='client/connection'
  [client/load]='client/connection client/connection'
  [client/window]='client/connection client/connection client/render'
  [client/web]='client/render'
)
may_touch_the_system='server/net server/runtime server/cli client/connection client/load client/window'
system_headers='uv|time|pthread|threads|semaphore|sched|signal|unistd|poll|sys/(socket|time)|netinet/.*|arpa/.*|SDL.*'
integers_only='server/engine server/engine/bots server/live'

faults=0
fault() {
  echo "$*" >&2
  faults=$((faults + 1))
}

check_includes() {
  local folder=$1 file line included allowed
  while IFS=: read -r file line included; do
    included=${included#*\"}
    for allowed in "$folder" common proto ${may_include[$folder]-}; do
      [[ $included == "$allowed"/* && $included != *..* ]] && continue 2
    done
    fault "$file:$line: $folder may not include ${included%%\"*}"
  done < <(search '^ *# *include *"' "$folder")
}

search() { grep -rnE --include='*.[ch]' --exclude-dir=node_modules "$@"; }

forbid() {
  local found
  if found=$(search "$1" "$2"); then fault "$found"$'\n'"  $2 $3"; fi
}

for folder in common server/*/ client/*/; do
  folder=${folder%/}
  [[ $folder == common || -v may_include[$folder] ]] || fault "$folder has no rule in $0"
  check_includes "$folder"
  [[ " $may_touch_the_system " == *" $folder "* ]] ||
    forbid "^ *# *include *<($system_headers)\.h>" "$folder" "may not touch sockets, clocks or threads"
  [[ " $integers_only " != *" $folder "* ]] ||
    forbid '^[^/]*\b(float|double) +[*a-z_]+ *[=,;()[]|\((float|double)\)|<math\.h>' "$folder" "must keep to integers"
done
((faults == 0))
