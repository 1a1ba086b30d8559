"""Measures a real server under the loads of docs/performance.md. All load goes to loopback.

Usage: live.py SPATE [SCENARIO...]
"""

import os
import re
import signal
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from json import loads
from pathlib import Path

from tools import match_options

SECONDS = 20
CROWD = "--players 4 --detail 4 --ramp 3 --warm-up 3 --spectators"
# The server's options, and the load's.
SCENARIOS: dict[str, tuple[list[str], str]] = {
    "idle": ([], "--players 0 --spectators 1"),
    "million": ([*match_options("million"), "--bots", "8"], "--spectators 1 --detail 4"),
    "2000": (match_options("standard"), f"{CROWD} 2000"),
    "10000": (match_options("standard"), f"{CROWD} 10000"),
    "rooms": (match_options("small"), "--rooms 100 --players 400 --detail 4 --warm-up 4"),
}


@contextmanager
def serving(spate: str, options: list[str]) -> Iterator[tuple[int, str]]:
    command = [spate, "serve", "--listen", "127.0.0.1:0", *options]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            assert server.stdout
            yield server.pid, server.stdout.readline().split()[-1]
        finally:
            server.send_signal(signal.SIGINT)


def peak_kilobytes(pid: int) -> int:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0])


def processor_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def read_metrics(address: str) -> dict[str, float]:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    lines = opener.open(f"http://{address}/metrics", timeout=30).read().decode().splitlines()
    return {line.split()[0]: float(line.split()[1]) for line in lines if line[0] != "#"}


def describe_ticks(metrics: dict[str, float]) -> str:
    ticks = metrics["spate_tick_seconds_count"]
    if not ticks:
        return "no ticks"
    aged = metrics["spate_field_age_seconds_count"]
    bound = next(
        key.split('"')[1]
        for key, count in metrics.items()
        if key.startswith("spate_field_age_seconds_bucket") and count >= 0.99 * aged
    )
    return (
        f"{1000 * metrics['spate_tick_seconds_sum'] / ticks:.2f} ms a tick, "
        f"{metrics['spate_late_ticks_total'] / ticks:.2%} late, field age p99 <= {bound} s"
    )


def measure(spate: str, name: str) -> None:
    options, load = SCENARIOS[name]
    with serving(spate, options) as (pid, address):
        memory, used, start = peak_kilobytes(pid), processor_seconds(pid), time.monotonic()
        command = [spate, "load", address, *load.split(), "--seconds", str(SECONDS), "--json"]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        cores = (processor_seconds(pid) - used) / (time.monotonic() - start)
        report = loads(run.stdout)
        print(f"{name}: {report['connected']} connected, {report['failed']} failed", end="")
        print(f", status {run.returncode}\n  {describe_ticks(read_metrics(address))}")
        print(f"  server: {cores:.3f} cores, {memory:,} kB before, {peak_kilobytes(pid):,} at most")
        for key in ("tick_rate", "client_skipped_frames", "input_latency_ms", "frame_gap_ms"):
            print(f"  {key}: {report.get(key)}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2 or set(sys.argv[2:]) - set(SCENARIOS):
        sys.exit(f"{__doc__}\nThe scenarios are {', '.join(SCENARIOS)}.")
    for scenario in sys.argv[2:] or SCENARIOS:
        measure(sys.argv[1], scenario)
