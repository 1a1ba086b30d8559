# shellcheck shell=bash disable=SC2154
# Lints the example bot, and has it play against a real server.

need flake8 mypy protobuf-compiler python3-protobuf

example=docs/examples/bot.py
scratch=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill -INT "$server"; rm -rf "$scratch"' EXIT

protoc --proto_path=proto --python_out="$scratch" --pyi_out="$scratch" spate.proto
/usr/bin/flake8 --max-line-length 100 "$example"
MYPYPATH=$scratch /usr/bin/mypy --strict --config-file tests/server/engine/bots/mypy.ini --cache-dir "$scratch/cache" "$example"

# Debian's modules are seen only by Debian's Python.
bot() { PYTHONPATH=$scratch timeout 60 /usr/bin/python3 "$example" "$@"; }

mkfifo "$scratch/output"
"$build/gcc/spate" serve --listen 127.0.0.1:0 --teams 2 --bot easy --time-limit 6 >"$scratch/output" 2>"$scratch/log" &
server=$!
exec 3<"$scratch/output"
read -r -t 60 -u 3 _ _ address
cat <&3 >>"$scratch/log" &

# The bot counts the sequence numbers that frames echo. There are 180 frames, fewer on a busy machine.
report=$(bot "$address")
echo "$report"
[[ $report =~ ^(Won|Lost)\ as\ team\ ([01])\.\ Inputs\ applied:\ ([0-9]+)$ ]] || die "the bot reported no result"
verdict=${BASH_REMATCH[1]} team=${BASH_REMATCH[2]} applied=${BASH_REMATCH[3]}
((applied >= 20)) || die "the server applied only $applied of the bot's inputs"

if refusal=$(bot "$address" nowhere 2>&1) || [[ $refusal != *room* || $refusal == *Traceback* ]]; then
  die "the bot did not pass on the server's refusal: $refusal"
fi

kill -INT "$server"
server=
wait
result=$(grep '"event":"result"' "$scratch/log") || die "the server logged no result"
[[ $result == *'"Python"'* && $result =~ \"ending\":\"(win|time|tie)\" ]] || die "the match was not played out: $result"
if [[ $result =~ \"winners\":\[[^]]*$team ]]; then official=Won; else official=Lost; fi
[[ $verdict == "$official" ]] || die "the bot says \"$verdict\", but the result is $result"
