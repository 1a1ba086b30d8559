#!/usr/bin/env bash
# Soaks a server with churn under AddressSanitizer, and fails if it leaks memory or descriptors.
#   tests/client/load/soak.sh [SECONDS]     900 unless given
# It builds spate in build/soak, unless SPATE names one that was built with the sanitizer.
#
# The load comes in rounds. After each the server is left idle, and must hold the descriptors that
# it held after the first. LeakSanitizer finds lost memory at the end; memory that is kept but never
# used again shows as growth over the second half.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../.." && pwd)
# shellcheck source=tests/client/load/server.sh
source "$root/tests/client/load/server.sh"

die() {
  printf 'soak: %s\n' "$*" >&2
  exit 1
}

seconds=${1:-900}
if (($# > 1)) || [[ ! $seconds =~ ^[1-9][0-9]{0,4}$ ]]; then
  echo "Usage: tests/client/load/soak.sh [SECONDS], from 1 to 99999" >&2
  exit 2
fi
rounds=$((seconds < 60 ? 2 : 6))
round_seconds=$(((seconds + rounds - 1) / rounds))
most_growth_kb=16384

if [[ -z ${SPATE-} ]]; then
  SPATE=$root/build/soak/spate
  cmake -S "$root" -B "$root/build/soak" -DSPATE_SANITIZE=address,undefined -DSPATE_TESTS=OFF \
    -DSPATE_WEB=OFF -DSPATE_WINDOW=OFF >/dev/null
  cmake --build "$root/build/soak" --target spate --parallel "$(nproc)" >/dev/null
fi
grep -q __asan_init "$SPATE" || die "$SPATE was not built with AddressSanitizer"

# A small quarantine fills in the first round, and so does not pass for growth.
export ASAN_OPTIONS=detect_leaks=1:quarantine_size_mb=16
spate=("$SPATE")
if setarch -R true 2>/dev/null; then spate=(setarch -R "$SPATE"); fi

scratch=$(mktemp -d)
trap 'abandon_server; rm -rf "$scratch"' EXIT
start_server "$scratch" "${spate[@]}" serve --time-limit 20 --seat-time 10 --handshake-time 60 \
  --record "$scratch/recordings" --record-limit 16

is_idle() { [[ $(metric spate_connections) == 1 && $(metric spate_rooms) == 1 && $(metric spate_matches) == 0 ]]; }
count_descriptors() { descriptors=$(find "/proc/$server/fd" -mindepth 1 2>/dev/null | wc -l); }
has_no_more_descriptors() { count_descriptors && ((descriptors <= first_descriptors)); }
has_only_its_listener() { (($(find "/proc/$server/fd" -lname 'socket:*' 2>/dev/null | wc -l) <= sockets)); }

sockets=$(find "/proc/$server/fd" -lname 'socket:*' | wc -l)
for ((round = 1; round <= rounds; round++)); do
  "${spate[@]}" load "$address" --seconds "$round_seconds" --rooms 3 --players 8 --spectators 90 \
    --transport both --churn 50 --stay 2 --slow 10 --stall 10 --stall-time 12 --decode 3 \
    --timeout 60 --max-lag 60000 --quiet >"$scratch/report" ||
    die "round $round failed:"$'\n'"$(cat "$scratch/report" && tail -n 40 "$scratch/log")"
  await is_idle || die "connections, rooms or matches are left after round $round"
  await has_only_its_listener || die "sockets are left open after round $round"
  if ((round == 1)); then
    count_descriptors
    first_descriptors=$descriptors
  fi
  await has_no_more_descriptors || die "descriptors grew from $first_descriptors to $descriptors"
  memory_kb=$(awk '/^VmRSS/ { print $2 }' "/proc/$server/status")
  if ((round == rounds / 2)); then halfway_kb=$memory_kb; fi
  echo "round $round of $rounds: $(metric spate_accepted_connections_total) connections and" \
    "$(metric spate_matches_started_total) matches so far; $descriptors descriptors, $((memory_kb / 1024)) MiB"
done

stop_server || die "the server did not end cleanly:"$'\n'"$(tail -n 80 "$scratch/log")"
# In a short soak the allocator is still warming up at the end.
((rounds == 2 || memory_kb - halfway_kb <= most_growth_kb)) ||
  die "memory grew from $halfway_kb to $memory_kb KiB in the second half"
echo "No leak in $((rounds * round_seconds)) s."
