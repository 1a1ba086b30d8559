"""Measures a real server under the loads of docs/performance.md. All load goes to loopback.

With --beside, the two builds take turns, each under its own `spate load`. A build that has no
--view or --frame-rate runs without them, and so sends the whole map at 30 frames a second.
Every figure is for the measured time alone, and is the median of the rounds.
"""

import argparse
import json
import math
import os
import re
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tools import match_options, output_of

Figures = dict[str, float]


@dataclass(frozen=True)
class Row:
    about: str
    server: list[str]
    load: str
    newer: str = ""  # more of the load's options, for a build that has them
    tls: bool = False


def rooms(count: int, exact: bool) -> Row:
    about = f"{count} default rooms, {4 * count} players"
    load = f"--rooms {count} --players {4 * count} --warm-up 4"
    if exact:
        return Row(f"{about}, detail 1, 30 frames", [], f"{load} --detail 1", "--frame-rate 30")
    return Row(f"{about}, every default", [], load)


def crowd(count: int, ramp: int = 3) -> Row:
    load = f"--players 4 --spectators {count} --detail 4 --ramp {ramp} --warm-up 3"
    about = f"standard, 4 players, {count:,} spectators, detail 4, 30 frames"
    return Row(about, STANDARD, load, "--frame-rate 30")


STANDARD, MILLION = match_options("standard"), match_options("million")
ARENA = ["--arena", *match_options("arena"), "--bots", "200"]
ARENA_LOAD = "--players 200 --view 640x360 --warm-up 6"
ROWS = {
    "idle": Row("no match, 1 spectator", [], "--players 0 --spectators 1"),
    "quiet": Row("1 default room, 4 players, every default", [], "--players 4 --warm-up 1"),
    "60-rooms": rooms(60, exact=True),
    "120-rooms": rooms(120, exact=True),
    "60-rooms-auto": rooms(60, exact=False),
    "120-rooms-auto": rooms(120, exact=False),
    "rooms": Row(
        "100 small rooms, 400 players, detail 4, 30 frames",
        match_options("small"),
        "--rooms 100 --players 400 --detail 4 --warm-up 4",
        "--frame-rate 30",
    ),
    "million": Row(
        "million, 8 bots, 1 spectator, detail 4, 30 frames",
        [*MILLION, "--bots", "8"],
        "--spectators 1 --detail 4",
        "--frame-rate 30",
    ),
    "million-views": Row(
        "million, 8 players who view 640x360, detail 1, 30 frames",
        MILLION,
        "--players 8 --detail 1 --warm-up 4",
        "--view 640x360 --frame-rate 30",
    ),
    "million-32": Row(
        "million, but with 32 players, detail 8, 30 frames",
        [*MILLION[:2], "--teams", "32", *MILLION[4:]],
        "--players 32 --detail 8 --warm-up 4",
        "--frame-rate 30",
    ),
    "arena": Row("arena, 200 players who view 640x360", ARENA, ARENA_LOAD),
    "arena-sides": Row("the same, in 2 sides", [*ARENA, "--sides", "2"], ARENA_LOAD),
    "2000": crowd(2000),
    "2000-tls": replace(crowd(2000, 6), about="the row 2000 with TLS, beside plain", tls=True),
    "10000": crowd(10000),
}


@dataclass(frozen=True)
class Sample:
    """The server's counters at one moment."""

    when: float  # seconds since 1970, as in a load report
    processor_seconds: float
    metrics: Figures


@contextmanager
def serving(spate: str, options: list[str]) -> Iterator[tuple[int, str]]:
    command = [spate, "serve", "--listen", "127.0.0.1:0", *options]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            assert server.stdout
            words = server.stdout.readline().split()
            if not words:
                sys.exit(f"The server did not start. Run it to see why: {' '.join(command)}")
            yield server.pid, words[-1]
        finally:
            server.send_signal(signal.SIGINT)


@contextmanager
def tls_options(wanted: bool) -> Iterator[tuple[list[str], list[str]]]:
    """The server's and the load's, with a certificate that is made for this run."""
    with tempfile.TemporaryDirectory() as folder:
        cert, key = f"{folder}/cert.pem", f"{folder}/key.pem"
        if not wanted:
            yield [], []
            return
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc"
        names = "-subj /CN=spate -addext subjectAltName=IP:127.0.0.1"
        command = [*request.split(), *names.split(), "-out", cert, "-keyout", key]
        subprocess.run(command, check=True, capture_output=True)
        yield ["--tls-cert", cert, "--tls-key", key], ["--ca-file", cert]


def peak_megabytes(pid: int) -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1000


def take_sample(pid: int, address: str) -> Sample:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"http://{address}/metrics", timeout=30) as page:
        lines = page.read().decode().splitlines()
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    used = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    pairs = (line.rsplit(" ", 1) for line in lines if line[0] != "#")
    return Sample(time.time(), used, {name: float(value) for name, value in pairs})


def run_load(command: list[str], pid: int, address: str) -> tuple[Any, list[Sample]]:
    """Only the report tells when the measured time was, so the server is sampled throughout."""
    samples = []
    with tempfile.TemporaryFile() as report:
        with subprocess.Popen(command, stdout=report, stderr=subprocess.DEVNULL) as load:
            try:
                while load.poll() is None:
                    samples.append(take_sample(pid, address))
                    time.sleep(0.5)
            finally:
                load.terminate()
        if not report.tell():
            sys.exit(f"The load gave no report. Run it to see why: {' '.join(command)}")
        report.seek(0)
        return json.load(report), samples


def field_age_bound(grown: Figures) -> float:
    """The upper bound of the bucket that holds the p99, in milliseconds."""
    enough = 0.99 * grown["spate_field_age_seconds_count"]
    buckets = (name for name in grown if name.startswith("spate_field_age_seconds_bucket"))
    return 1000 * float(next(name for name in buckets if grown[name] >= enough).split('"')[1])


def server_figures(report: Any, samples: list[Sample]) -> Figures:
    start = (report["started_ms"] + report["measured_from_ms"]) / 1000
    inside = [one for one in samples if 0 <= one.when - start <= report["measured_ms"] / 1000]
    if len(inside) < 2:
        return {}
    first, last = inside[0], inside[-1]
    grown = {name: value - first.metrics.get(name, 0) for name, value in last.metrics.items()}
    used = last.processor_seconds - first.processor_seconds
    figures = {"server, cores": used / (last.when - first.when)}
    if ticks := grown["spate_tick_seconds_count"]:
        figures["late ticks, %"] = 100 * grown["spate_late_ticks_total"] / ticks
        figures["a tick, ms"] = 1000 * grown["spate_tick_seconds_sum"] / ticks
        figures["field age p99, at most ms"] = field_age_bound(grown)
    return figures


def client_figures(report: Any) -> Figures:
    """These use only keys that every release's report has."""
    frames, latency = report["frames"], report["input_latency_ms"]
    client_seconds = report["connected"] * report["measured_ms"] / 1000
    traffic, generator = report["client_kb_per_second"], report["generator"]
    figures = {
        "generator, cores": generator["cpu_percent"] and generator["cpu_percent"] / 100,
        "generator's lag p99, ms": generator["player_lag_ms"]["p99"],
        "ticks a second": report["tick_rate"],
        "in play, %": report["in_play_percent"],
        "input p50, ms": latency["p50"],
        "input p99, ms": latency["p99"],
        "frame gap p99, ms": report["frame_gap_ms"]["p99"],
        "frames a second": frames["received"] / client_seconds if client_seconds else None,
        "frames skipped": frames["skipped"],
        "Mbit/s a client, mean": traffic["mean"] and traffic["mean"] * 8 / 1000,
        "Mbit/s a client, most": traffic["max"] and traffic["max"] * 8 / 1000,
    }
    for detail in (1, 2, 4, 8):
        if count := frames[f"detail_{detail}"]:
            figures[f"frames at detail {detail}, %"] = 100 * count / frames["received"]
    return {name: value for name, value in figures.items() if value is not None}


def measure(spate: str, row: Row, seconds: float) -> Figures:
    newer = row.newer if "--frame-rate" in output_of(spate, "load", "--help") else ""
    options = f"{row.load} {newer} --seconds {seconds:g} --quiet --json".split()
    with tls_options(row.tls) as (keys, trust), serving(spate, row.server + keys) as (pid, address):
        before = peak_megabytes(pid)
        link = "tls://" * row.tls + address
        report, samples = run_load([spate, "load", link, *options, *trust], pid, address)
        memory = {"memory before, MB": before, "memory at most, MB": peak_megabytes(pid)}
    if report["status"] and report["frames"]["received"]:
        print(f"  {spate}: {report['verdict']}", *report["notes"], sep="\n    ")
    clients = {"clients connected": report["connected"], "clients failed": report["failed"]}
    return server_figures(report, samples) | client_figures(report) | memory | clients


def median_of(rounds: list[Figures], name: str) -> float:
    values = [figures[name] for figures in rounds if name in figures]
    return statistics.median(values) if values else math.nan


def cell(value: float) -> str:
    if math.isnan(value):
        return f"{'-':>10}"
    return f"{value:>10,.0f}" if value >= 1000 else f"{value:>10.4g}"


def print_table(results: list[list[Figures]]) -> None:
    """`results` has the rounds of each build."""
    if len(results) == 2:
        print(f"  {'':28}{'this':>10}{'beside':>10}{'ratio':>10}")
    for name in dict.fromkeys(name for rounds in results for one in rounds for name in one):
        values = [median_of(rounds, name) for rounds in results]
        if len(values) == 2:
            values.append(round(values[0] / values[1], 2) if values[1] else math.nan)
        print(f"  {name:28}{''.join(cell(value) for value in values)}", flush=True)


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="rows:\n" + "\n".join(f"  {name:16}{row.about}" for name, row in ROWS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("spate", metavar="SPATE", help="the build to measure")
    parser.add_argument("rows", metavar="ROW", nargs="*", help="by default, all")
    parser.add_argument("--beside", metavar="SPATE", help="another build, to compare with")
    parser.add_argument("--seconds", type=float, default=20, help="to measure (default 20)")
    parser.add_argument("--rounds", type=int, default=1, help="of each build (default 1)")
    arguments = parser.parse_intermixed_args()
    if unknown := [name for name in arguments.rows if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]}. The rows are {', '.join(ROWS)}.")
    if not arguments.seconds >= 2 or arguments.rounds < 1:
        parser.error("it takes at least 2 --seconds, and 1 of --rounds.")
    arguments.builds = [arguments.spate] + [arguments.beside] * bool(arguments.beside)
    for spate in arguments.builds:
        if not shutil.which(spate):
            parser.error(f"{spate} is not a program. Give the path of a build's spate.")
    return arguments


def main() -> None:
    arguments = read_arguments()
    builds: list[str] = arguments.builds
    for name in arguments.rows or ROWS:
        row = ROWS[name]
        print(f"{name}: {row.about}", flush=True)
        sides = [(spate, row) for spate in builds]
        if row.tls:
            sides = [sides[0], (builds[0], replace(row, tls=False))]
        results: list[list[Figures]] = [[] for _ in sides]
        turns = list(zip(sides, results))
        for _ in range(arguments.rounds):
            for side, rounds in turns:
                rounds.append(measure(*side, arguments.seconds))
            turns.reverse()  # so that a machine that drifts favours neither
        print_table(results)


if __name__ == "__main__":
    main()
