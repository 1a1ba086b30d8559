"""A second reader of replays, written from docs/replay-format.md.

Usage: spate replay info FILE --json | read_replay.py FILE
Fails unless it reads the file to its last byte and finds what spate found.
"""

import json
import struct
import sys
from functools import reduce
from operator import xor
from pathlib import Path
from typing import Any, Iterator

import xxhash
import zstandard
from coded_board import decode_board

Facts = dict[str, Any]


class Bytes:
    def __init__(self, data: bytes) -> None:
        self.rest = data

    def take(self, size: int) -> bytes:
        assert size <= len(self.rest)
        taken, self.rest = self.rest[:size], self.rest[size:]
        return taken

    def fixed(self, size: int) -> int:
        return int.from_bytes(self.take(size), "little")

    def number(self) -> int:
        byte = self.fixed(1)
        return byte if byte < 128 else byte - 128 + 128 * self.number()

    def signed(self) -> int:
        half, odd = divmod(self.number(), 2)
        return -half - 1 if odd else half

    def text(self) -> str:
        return self.take(self.rest.index(0) + 1)[:-1].decode()

    def packed(self) -> bytes:
        return zstandard.decompress(self.take(self.fixed(4)))

    def teams(self, facts: Facts) -> list[int]:
        count = len(facts["names"])
        bits = sum(self.number() << first for first in range(0, count, 64))
        return [team for team in range(count) if bits >> team & 1]


def chunks(data: bytes, facts: Facts) -> Iterator[tuple[str, Bytes]]:
    file = Bytes(data)
    preamble, chain = file.take(32), file.fixed(8)
    assert chain == xxhash.xxh3_64_intdigest(preamble)
    magic, *versions, release = struct.unpack("<8s3H18s", preamble)
    assert magic == b"\x89SPATE\r\n"
    facts["versions"] = dict(zip(["container", "rules", "protocol"], versions))
    facts["release"] = release.rstrip(b"\0").decode()
    while file.rest:
        head = file.take(6)
        assert reduce(xor, head) == 0xFF
        body = file.take(int.from_bytes(head[1:5], "little"))
        chain = xxhash.xxh3_64_intdigest(head + body, chain)
        assert file.fixed(8) == chain
        yield chr(head[0]), Bytes(body)


def is_crowd(facts: Facts) -> bool:
    return bool(facts["versions"]["container"] == 2)


def read_setup(body: Bytes, facts: Facts) -> None:
    facts.update(room=body.text(), map=body.text())
    body.number()
    facts["seed"] = body.fixed(8)
    count = body.number()
    facts["rules"] = dict((body.text(), body.signed()) for _ in range(count))
    facts.update(width=body.number(), height=body.number())
    floor = body.packed()
    assert len(floor) == facts["width"] * facts["height"]
    if body.number():
        assert len(body.packed()) == len(floor)
    for _ in range(body.number()):
        body.signed(), body.signed(), body.number(), body.number()
        body.text(), body.text()
    body.text(), body.text(), body.number(), body.number()
    if texels := body.number() * body.number():
        assert len(body.packed()) == 3 * texels
    facts["names"] = [""] * body.number()
    for _ in facts["names"]:
        _, x, y = body.number(), body.number(), body.number()
        assert floor[y * facts["width"] + x]
    if not body.rest:
        return
    for _ in facts["names"]:
        trait, handicap, _ = body.number(), body.number(), body.number()
        assert trait <= 3 and handicap <= 90
    if body.number():
        currents = body.packed()
        assert len(currents) == len(floor) and max(currents) <= 8
    if is_crowd(facts) and body.number():
        facts["arena"] = {"sides": body.number(), "holders": []}
        body.teams(facts)


def read_standing(body: Bytes, facts: Facts) -> None:
    facts.update(ticks=body.number(), state_hash=f"{body.fixed(8):016x}")
    facts["armies"] = [body.number() for _ in facts["names"]]


def read_run(body: Bytes, facts: Facts) -> list[list[int]]:
    """Returns each team's last target and goal."""
    before = facts["ticks"]
    read_standing(body, facts)
    assert body.number() == facts["ticks"] - before
    orders = [[0, 0, 0] for _ in facts["names"]]
    ticks = body
    if is_crowd(facts):
        size, ticks = body.number(), Bytes(body.packed())
        assert len(ticks.rest) == size
    for _ in range(facts["ticks"] - before):
        for team in ticks.teams(facts):
            orders[team][0] += ticks.signed()
            orders[team][1] += ticks.signed()
        for team in ticks.teams(facts):
            orders[team][2] += ticks.signed()
        assert all(1 <= ticks.number() <= 9 for _ in ticks.teams(facts))
        if "arena" in facts:
            assert all(1 <= ticks.number() <= 3 for _ in ticks.teams(facts))
        check = ticks.fixed(2)
    assert check == int(facts["state_hash"][-4:], 16)
    if facts["rules"].get("respawn"):
        facts["scores"] = [body.number() for _ in facts["names"]]
    return orders


def read_checkpoint(
    body: Bytes, facts: Facts, orders: list[list[int]]
) -> None:
    read_standing(body, facts)
    state, teams = Bytes(body.packed()), len(facts["names"])
    assert state.fixed(4) == facts["ticks"]
    for team in range(teams):
        _, _, x, y, goal = (state.fixed(4) for _ in range(5))
        assert not orders or orders[team] == [x // 256, y // 256, goal]
    if facts["rules"]["powers"]:
        state.take(4 * (1 + 9 * teams + 1 + 6 * 64))
    if facts["rules"].get("respawn"):
        state.take(4 * 4 * teams)
    if is_crowd(facts):
        state.take(4 * 2 * teams)
        if "arena" in facts:
            state.take(4 * (3 * teams + facts["arena"]["sides"]))
        assert not state.rest
        coded = body.take(len(body.rest))
        owners, health = decode_board(coded, facts["width"], facts["height"])
    else:
        owners, health = state.rest, body.packed()
    assert len(owners) == facts["width"] * facts["height"]
    assert [owners.count(i + 1) for i in range(teams)] == facts["armies"]
    assert len(health) == sum(facts["armies"]) and 0 not in health
    facts["checkpoints"] += 1


def read_credits(body: Bytes, facts: Facts) -> None:
    facts["controllers"] = []
    for team in range(len(facts["names"])):
        facts["names"][team] = body.text()
        facts["controllers"].append([])
        for _ in range(body.number()):
            entry = body.text(), body.text() or None, body.number()
            keys = "name", "bot", "ticks"
            facts["controllers"][team].append(dict(zip(keys, entry)))


def read(data: bytes) -> Facts:
    facts: Facts = {"chat": [], "checkpoints": 0, "complete": False}
    orders: list[list[int]] = []
    for kind, body in chunks(data, facts):
        if kind == "S":
            read_setup(body, facts)
        elif kind == "T":
            orders = read_run(body, facts)
        elif kind == "C":
            read_checkpoint(body, facts, orders)
        elif kind == "R":
            endings = ["unknown", "win", "time", "tie", "forfeit", "abort"]
            facts["ending"] = endings[body.number()]
            facts["winners"] = body.teams(facts)
            facts["complete"] = True
        elif kind == "n":
            tick, team = body.number(), body.signed()
            name = facts["names"][team] = body.text()
            if "arena" in facts:
                holder = {"tick": tick, "team": team, "name": name}
                facts["arena"]["holders"].append(holder)
        elif kind == "c":
            line = body.number(), body.signed(), body.text(), body.text()
            keys = "tick", "team", "name", "text"
            facts["chat"].append(dict(zip(keys, line)))
        elif kind == "o":
            facts["private"], _ = bool(body.number()), body.number()
        elif kind == "f":
            assert body.text().endswith(".spate")
        elif kind == "w":
            read_credits(body, facts)
        assert not body.rest, kind
    return facts


def main() -> None:
    expected = json.load(sys.stdin)
    facts = read(Path(sys.argv[1]).read_bytes())
    # Spate also tells the rules that came after the file.
    assert facts.pop("rules").items() <= expected["rules"].items()
    for key, value in facts.items():
        assert expected[key] == value, (key, expected[key], value)


if __name__ == "__main__":
    main()
