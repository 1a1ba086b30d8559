"""Times Spate beside the design's prototype, ../shared/prototype/flow.c, built by gcc.

Usage: prototype.py SPATE [ROUNDS]

The two take turns. Each figure is the median of the rounds, and each ratio that of their ratios.
"""

import re
import sys
import tempfile
from pathlib import Path
from statistics import median

from tools import ROOT, WORKLOADS, json_of, output_of

SHARED = ROOT.parent / "shared"
TICKS = 1800


def play_round(spate: str, folder: Path, workload: str) -> dict[str, float]:
    name, teams, particles = WORKLOADS[workload]
    line = output_of(folder / "flow", folder / f"{name}.pgm", teams, particles, TICKS)
    step_ms, step, field = map(float, re.findall(r"([\d.]+) (?:ms|ns)", line))
    ours = json_of(spate, "bench", "--workload", workload, "--ticks", TICKS)["workloads"][0]
    figures = {
        "prototype's step, ns a particle": step,
        "step, ns a particle": ours["step_ns_per_particle"],
        "  times as fast as the prototype": step / ours["step_ns_per_particle"],
        "  times as fast as a list": ours["baseline_step_ns_per_particle"]
        / ours["step_ns_per_particle"],
        "prototype's field, ms": field,
        "field, ms": ours["field_ms"],
        "  times as fast as the prototype's": field / ours["field_ms"],
        "  times as fast as the flat grid": ours["baseline_field_ms"] / ours["field_ms"],
    }
    for stream in ours["details"]:
        detail = f"detail {stream['detail']}"
        figures[f"{detail}, bytes a frame"] = stream["bytes_per_frame"]
        figures[f"{detail}, encoding in prototype steps"] = stream["encode_ms"] / step_ms
        figures[f"{detail}, error in percent"] = 100 * stream["error"]
    figures["step on two threads, times as fast"] = ours["two_thread_speedup"]
    return figures


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    if not SHARED.is_dir():
        print(f"Skipped: there is no {SHARED}.")
        return
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        source = SHARED / "prototype/flow.c"
        output_of("gcc", "-O3", "-march=native", source, "-lm", "-o", folder / "flow")
        for workload in ("standard", "million"):
            name = WORKLOADS[workload][0]
            output_of(sys.executable, SHARED / "maps/make_maps.py", folder, name)
            count = int(sys.argv[2]) if len(sys.argv) == 3 else 3
            rounds = [play_round(sys.argv[1], folder, workload) for _ in range(count)]
            print(workload)
            for key in rounds[0]:
                print(f"  {key:42} {median(figures[key] for figures in rounds):10,.2f}", flush=True)


if __name__ == "__main__":
    main()
