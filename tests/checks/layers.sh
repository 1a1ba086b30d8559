#!/usr/bin/env bash
# Checks which folder may include which, and that the pure ones stay pure.
set -euo pipefail
cd "${1:-$(dirname "${BASH_SOURCE[0]}")/../..}"

# Each folder may include itself, common, proto, and these.
declare -A may_include=(
  [server/sim]=''
  [server/effects]=''
  [server/config]='server/lobby server/maps server/match server/bots server/sim'
  [server/maps]='server/sim'
  [server/replay]='server/match server/bots server/sim'
  [server/segments]=''
  [server/bots]='server/sim'
  [server/match]='server/bots server/sim'
  [server/bench]='server/replay server/match server/bots server/sim'
  [server/runtime]='server/replay server/match server/bots server/sim'
  [server/lobby]='server/segments server/replay server/maps server/match server/bots server/sim'
  [server/net]='server/lobby server/runtime server/segments server/replay server/maps server/match server/bots server/sim'
  [server/cli]='server client'
  [client/link]=''
  [client/scene]=''
  [client/dial]='client/link'
  [client/load]='client/dial client/link'
  [client/window]='client/dial client/link client/scene'
  [client/web]='client/scene'
)
may_touch_the_system='server/net server/runtime server/cli client/dial client/load client/window'
system_headers='uv|time|pthread|threads|semaphore|sched|signal|unistd|poll|sys/(socket|time)|netinet/.*|arpa/.*|SDL.*'
integers_only='server/sim server/bots server/match'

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
