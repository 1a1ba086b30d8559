"""Plots the cost of a tick against the number of particles.

Usage: scaling.py SPATE OUT.svg

Four chasers fill a quarter of a square map of pillars, for 600 ticks, on one thread.
"""

import math
import sys
import tempfile
from pathlib import Path

from tools import json_of, output_of

COUNTS = [10_000, 30_000, 100_000, 300_000, 1_000_000, 4_000_000]
WIDTH, HEIGHT, LEFT, TOP, RIGHT, BOTTOM = 640, 340, 64, 16, 540, 296
LEAST_MS, MOST_MS = 0.01, 100.0


def measure(spate: str, particles: int) -> tuple[float, float]:
    """The milliseconds of one step, and of one field."""
    side = 2 * math.isqrt(particles)
    shape = ["--kind=pillars", f"--size={side}x{side}"]
    with tempfile.TemporaryDirectory() as folder:
        picture = Path(folder) / "pillars.png"
        output_of(spate, "map", "generate", *shape, "-o", picture)
        options = f"--particles {particles} --bot chaser --ticks 600 --threads 1".split()
        report = json_of(spate, "sim", "--map", picture, *options)
    return report["step_ns_per_particle"] * particles / 1e6, report["field_ms"]


def x_of(particles: float) -> float:
    return LEFT + (RIGHT - LEFT) * math.log(particles / COUNTS[0], COUNTS[-1] / COUNTS[0])


def y_of(milliseconds: float) -> float:
    return BOTTOM - (BOTTOM - TOP) * math.log(milliseconds / LEAST_MS, MOST_MS / LEAST_MS)


def label(x: float, y: float, text: str, anchor: str, colour: str = "#555") -> str:
    return f'<text x="{x:.0f}" y="{y + 4:.0f}" text-anchor="{anchor}" fill="{colour}">{text}</text>'


def rule(milliseconds: float, style: str) -> str:
    return f'<path d="M{LEFT} {y_of(milliseconds):.1f}H{RIGHT}" {style}/>'


def curve(name: str, colour: str, times: list[float]) -> str:
    points = " ".join(f"{x_of(n):.1f},{y_of(time):.1f}" for n, time in zip(COUNTS, times))
    line = f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2.5"/>'
    return line + label(RIGHT + 8, y_of(times[-1]), name, "start", colour)


def draw(steps: list[float], fields: list[float]) -> str:
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}"'
        ' font-family="sans-serif" font-size="13"><rect width="100%" height="100%" fill="#fff"/>'
    ]
    for time in (0.01, 0.1, 1, 10, 100):
        parts += [rule(time, 'stroke="#ddd"'), label(LEFT - 8, y_of(time), f"{time:g} ms", "end")]
    parts += [label(x_of(count), BOTTOM + 14, f"{count:,}", "middle") for count in COUNTS]
    parts += [
        label((LEFT + RIGHT) / 2, BOTTOM + 32, "particles", "middle"),
        rule(1000 / 60, 'stroke="#888" stroke-dasharray="5 4"'),
        label(LEFT + 6, y_of(1000 / 60) - 10, "one tick at 60 Hz", "start"),
        curve("one step", "#0072b2", steps),
        curve("one field", "#d55e00", fields),
        "</svg>\n",
    ]
    return "\n".join(parts)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    times = [measure(sys.argv[1], count) for count in COUNTS]
    for count, (step, field) in zip(COUNTS, times):
        print(f"{count:>9,} particles: step {step:7.3f} ms, field {field:7.3f} ms")
    Path(sys.argv[2]).write_text(draw([time[0] for time in times], [time[1] for time in times]))


if __name__ == "__main__":
    main()
