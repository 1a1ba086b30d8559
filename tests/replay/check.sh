# shellcheck shell=bash disable=SC2154
# Replays with other programs: a second reader, ffmpeg, and a crowd behind nginx.

need ffmpeg nginx-light python3 python3-xxhash python3-zstandard mypy flake8
spate=$build/gcc/spate
python=/usr/bin/python3 # the one that sees Debian's modules
work=$(mktemp -d)
chmod 755 "$work" # nginx's workers may run as nobody
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; wait; rm -rf "$work"' EXIT

/usr/bin/flake8 tests/replay
/usr/bin/mypy --strict --cache-dir "$work/mypy" tests/replay

# await COMMAND...
await() {
  local deadline=$((SECONDS + 60))
  until "$@" 2>/dev/null; do
    ((SECONDS < deadline)) || die "gave up waiting for: $*"
    sleep 0.1
  done
}

check_second_reader() {
  local file
  for file in "$work/match.spate" tests/replay/golden/*.spate; do
    "$spate" replay info "$file" --json | "$python" tests/replay/read_replay.py "$file"
  done
}

# check_film NAME CODEC,WIDTH,FRAMES [OPTION...]
check_film() {
  local found
  (cd "$work" && "$spate" replay render match.spate -o="$1" "${@:3}")
  found=$(ffprobe -v error -count_frames -of csv=p=0 \
    -show_entries stream=codec_name,width,nb_read_frames "$work/$1")
  [[ $found == "$2" ]] || die "$1 is $found, not $2"
}

check_films() {
  # Three seconds, their last tick, and two seconds of the result.
  check_film '-a: b;.mp4' h264,322,151 --width 321
  check_film part.gif gif,200,26 --width 200 --at 0.5 --seconds 2 --speed 2
  local words
  if words=$(PATH=$work "$spate" replay render "$work/match.spate" -o "$work/none.mp4" 2>&1); then
    die "a film was made with no ffmpeg"
  fi
  [[ $words == *'needs ffmpeg'* ]] || die "with no ffmpeg: $words"
  ! compgen -G "$work/none*" || die "a film that failed left a file"
}

check_crowd() {
  "$spate" serve --listen 127.0.0.1:0 --map pillars-320x240 --teams 2 --bots 2 --attack 1 \
    >"$work/server.out" 2>"$work/server.err" &
  started+=($!)
  await grep -q '^listening on' "$work/server.out"
  local server port
  server=$(sed -n 's/^listening on //p' "$work/server.out")
  port=$("$python" -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
  sed "s/127.0.0.1:7447/$server/; s/listen 8080/listen 127.0.0.1:$port/" docker/nginx.conf >"$work/nginx.conf"
  /usr/sbin/nginx -p "$work" -e stderr -c "$work/nginx.conf" &
  started+=($!)
  await test -s "$work/nginx.pid"
  "$python" tests/replay/crowd.py "$port" 200 10
}

"$spate" sim --map pillars-320x240 --powers 1 --time-limit 3 --record "$work/match.spate" >/dev/null
check_second_reader
check_films
check_crowd
