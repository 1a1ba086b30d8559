"""What the benchmark scripts share."""

import json
import subprocess
from typing import Any

WORKLOADS = {
    "small": ("pillars-320x240", 4, 12_000),
    "standard": ("pillars-640x480", 4, 60_000),
    "million": ("pillars-2560x1440", 8, 1_000_000),
    "arena": ("pillars-2560x1440", 200, 1_000_000),
}


def output_of(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def json_of(*command: object) -> Any:
    return json.loads(output_of(*command, "--json"))


def match_options(workload: str) -> list[str]:
    name, teams, particles = WORKLOADS[workload]
    return f"--map {name} --teams {teams} --particles {particles} --bot chaser --seed 1".split()
