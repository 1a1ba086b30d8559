# shellcheck shell=bash disable=SC2154
# Lints the benchmark scripts. CI runs no benchmark, since its machines are noisy.

need flake8 mypy
/usr/bin/flake8 --max-line-length 100 tests/bench
/usr/bin/mypy --strict --cache-dir "$build/mypy" tests/bench
