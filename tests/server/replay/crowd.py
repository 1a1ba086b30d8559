"""Viewers who follow a live room as docs/replay-format.md tells them to.

Usage: crowd.py PORT VIEWERS SEGMENTS
They watch the room main through the nginx on that port of loopback. It fails
unless each gets that many segments in a row, all get the same bytes, and the
cache passes on about one request for each segment.
"""

import json
import struct
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from typing import Any, NamedTuple, Optional

PATIENCE = 60
FRAME = 7 << 3 | 2  # how a ServerMessage that holds one starts


class Fetch(NamedTuple):
    name: str
    body: Optional[bytes]
    reached_server: bool


class Viewer:
    def __init__(self, port: int) -> None:
        self.link = HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
        self.fetches: list[Fetch] = []
        self.start = time.monotonic()
        self.deadline = self.start + PATIENCE

    def get(self, name: str) -> bytes:
        """Asks until it is there."""
        while True:
            assert time.monotonic() < self.deadline, f"{name} never came"
            self.link.request("GET", f"/live/main/{name}")
            answer = self.link.getresponse()
            body = answer.read()
            assert answer.status in (200, 404), answer.status
            missed = answer.headers["X-Cache"] not in ("HIT", "UPDATING")
            found = answer.status == 200
            self.fetches.append(Fetch(name, body if found else None, missed))
            if found:
                return body
            time.sleep(1)
            if name != "index.json":
                self.get("index.json")

    def index(self) -> dict[str, Any]:
        """Waits for two segments, as a room has that others are watching."""
        while True:
            index: dict[str, Any] = json.loads(self.get("index.json"))
            if index["next"] >= 2:
                return index
            time.sleep(1)

    def watch(self, count: int) -> list[Fetch]:
        with closing(self.link):
            index = self.index()
            first, stream = index["next"] - 2, index["stream"]
            stages = set()
            self.start = time.monotonic()
            for i in range(count):
                due = self.start + (i - 1) * index["segment_ms"] / 1000
                time.sleep(max(0, due - time.monotonic()))
                stage = check_segment(self.get(f"{stream}-{first + i}.seg"))
                if stage not in stages:
                    self.get(f"{stream}-stage-{stage}.seg")
                    stages.add(stage)
        return self.fetches


def check_segment(body: bytes) -> int:
    """Returns the number of its stage."""
    magic, version, stage = struct.unpack_from(">4sII", body)
    assert (magic, version) == (b"SPSG", 2)
    at, frames = 12, 0
    while at < len(body):
        _, size = struct.unpack_from(">II", body, at)
        frames += body[at + 8] == FRAME
        at += 8 + size
    assert at == len(body) and frames
    return int(stage)


def main() -> None:
    port, viewers, count = map(int, sys.argv[1:])
    scout = Viewer(port)
    while scout.index()["next"] < 5:  # past the countdown, and so to frames
        time.sleep(1)
    crowd = [Viewer(port) for _ in range(viewers)]
    with ThreadPoolExecutor(viewers) as pool:
        views = pool.map(Viewer.watch, crowd, [count] * viewers)
        fetches = [fetch for view in views for fetch in view]
    arrivals = [viewer.start for viewer in crowd]

    files = [each for each in fetches if each.body and ".seg" in each.name]
    names = {each.name for each in files}
    assert len({(each.name, each.body) for each in files}) == len(names)
    misses = Counter(each.name for each in files if each.reached_server)
    asked = sum(each.reached_server for each in fetches)
    print(
        f"{viewers} viewers made {len(fetches)} requests for {len(names)}"
        f" files; {asked} reached the server"
    )
    assert misses == Counter(names), misses
    # The index is asked for afresh each second for as long as viewers arrive,
    # and now and then a segment is asked for too soon.
    assert asked - len(names) <= max(arrivals) - min(arrivals) + count / 2


if __name__ == "__main__":
    main()
