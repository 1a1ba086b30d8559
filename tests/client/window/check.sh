# shellcheck shell=bash disable=SC2154
# Plays a match in spate-play on a real X server. A spectator sees where the cursors go.
need xvfb xdotool jq

scratch=$(mktemp -d)
export XDG_STATE_HOME=$scratch # for the window's keys
started=()
trap 'kill -INT "${started[@]}" 2>/dev/null || true; wait; rm -r "$scratch"' EXIT

# await WHAT COMMAND...
await() {
  local deadline=$((SECONDS + 60))
  until "${@:2}"; do
    ((SECONDS < deadline)) || die "$1 never happened"$'\n'"$(tail "$scratch"/*.log)"
    sleep 0.1
  done
}

said() { grep -qs "$2" "$scratch/$1"; }

seen() { "$build/gcc/spate" watch "$address" --seconds 0.2 --json 2>/dev/null | jq -e "$1" >/dev/null; }

# refused STATUS WORDS ARGUMENT...
refused() {
  local status=0
  "$build/gcc/spate-play" "${@:3}" 2>"$scratch/refusal.log" || status=$?
  if ((status != $1)) || ! said refusal.log "$2"; then die "spate-play ${*:3} gave $status: $(cat "$scratch/refusal.log")"; fi
}

if ldd "$build/gcc/spate" | grep SDL; then die "the server must not need SDL"; fi

Xvfb -displayfd 3 -nolisten tcp -noreset -screen 0 640x480x24 3>"$scratch/display" 2>"$scratch/x.log" &
started+=($!)
"$build/gcc/spate" serve --listen 127.0.0.1:0 --map open-320x240 --teams 2 --particles 2000 --attack 1 \
  >"$scratch/server.log" 2>&1 &
started+=($!)
await "a screen" said display '[0-9]'
await "a server" said server.log 'listening on'
address=$(sed -n 's/^listening on //p' "$scratch/server.log")
DISPLAY=:$(cat "$scratch/display")
export DISPLAY SDL_VIDEODRIVER=x11 SDL_AUDIODRIVER=dummy SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0
export DBUS_SESSION_BUS_ADDRESS=disabled: DBUS_SYSTEM_BUS_ADDRESS=disabled:

refused 1 'There is no room called nowhere' "$address" --room nowhere --once
refused 2 'is not an address' 127.0.0.1:99999
refused 2 'absent.spate' "$scratch/absent.spate"

"$build/gcc/spate-play" "$address" --name Ada --name2 Bo --ready --once --width 640 --height 480 >"$scratch/window.log" 2>&1 &
window=$!
started+=("$window")
await "the start" seen '.last_tick > 0'

xdotool mousemove 600 440
await "a move by mouse" seen '.cursors[0] | .[0] > 290 and .[1] > 200'
xdotool mousemove 320 253 keydown Left keydown Up
await "a move by keys" seen '.cursors | .[1] == [0, 0] and (.[0][0] - 160 | fabs) < 2 and (.[0][1] - 120 | fabs) < 2'
xdotool keyup Left keyup Up key Return mousemove 100 100
await "a move while chatting" seen '.cursors[0][0] < 50'
xdotool type 'good game'
xdotool key Return
await "a line of chat" said window.log 'Ada: good game'

# The menu's focus starts on Back, and End match is two to the left.
xdotool key Escape Down Left Left Return
await "the result" said window.log 'Match 1: The match was stopped'
wait "$window" || die "spate-play failed: $(cat "$scratch/window.log")"
said server.log '"ending":"abort"' || die "the server saw another result"
