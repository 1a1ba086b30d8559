# shellcheck shell=bash disable=SC2154
# The script that draws the built-in maps is clean, and draws the pictures that are committed.
need python3 mypy flake8
maps=server/maps/built-in
export PYTHONDONTWRITEBYTECODE=1
flake8 --max-line-length 100 "$maps"
mypy --strict --cache-dir "$build/mypy" "$maps/canvas.py" "$maps/draw.py"

drawn=$(mktemp -d)
trap 'rm -r "$drawn"' EXIT
python3 "$maps/draw.py" "$drawn"
cp "$maps"/*.json "$drawn"
for picture in "$drawn"/*.png; do # by what they hold, since zlib's output may differ
  diff <("$build/gcc/spate" map check "$picture" --teams 2) \
    <("$build/gcc/spate" map check "$(basename "$picture" .png)" --teams 2)
done
