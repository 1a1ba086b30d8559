# shellcheck shell=bash
# One server on a free port of loopback, for soak.sh and check.sh.

server=

# Runs a command until it succeeds, for up to two minutes.
await() {
  local deadline=$((SECONDS + 120))
  until "$@"; do
    ((SECONDS < deadline)) || return 1
    sleep 0.1
  done
}

has_spoken() { [[ -s $1 ]] || ! kill -0 "$server"; }

# start_server FOLDER COMMAND...: sets `server` and `address`, and logs to FOLDER/log.
start_server() {
  "${@:2}" --listen 127.0.0.1:0 >"$1/output" 2>"$1/log" &
  server=$!
  await has_spoken "$1/output"
  read -r _ _ address <"$1/output" || die "the server did not start: $(cat "$1/log")"
}

# Has the server's exit status.
stop_server() {
  local process=$server
  server=
  kill -INT "$process"
  wait "$process"
}

abandon_server() { [[ -z $server ]] || kill -KILL "$server" 2>/dev/null || true; }

# Prints the body at a path, and fails unless the status is 200.
fetch() (
  exec 3<>"/dev/tcp/${address/://}"
  printf 'GET %s HTTP/1.0\r\n\r\n' "$1" >&3
  read -r -t 60 -u 3 _ status _
  sed '1,/^\r$/d' <&3
  [[ $status == 200 ]]
)

metric() { fetch /metrics | awk -v name="$1" '$1 == name { print $2 }'; }
