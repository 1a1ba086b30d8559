#!/usr/bin/env python3
"""Draws the built-in maps' pictures into a folder: draw.py FOLDER [NAME...]

The JSON files beside the pictures are not written by this.
"""

import math
import random
import sys
from pathlib import Path

from canvas import FLOOR, MIRRORS, WALL, Canvas, polar, repeated, turns


def confluence() -> Canvas:
    """Four bays that drain into a ringed pool, with a back way round every side."""
    sheet = Canvas(270, 180, WALL, MIRRORS)
    sheet.disc(96 + 52j, 35, FLOOR)
    sheet.stroke([96 + 52j, 50 + 66j, 62j], [30, 16, 24], FLOOR)
    sheet.stroke([96 + 52j, 112 + 24j, 106], [28, 18, 24], FLOOR)
    sheet.box(0, 200, 116, FLOOR)
    sheet.arc(34, 24, 62, [3, 7, 3], WALL)
    sheet.stroke([60 + 42j, 76 + 38j, 84 + 25j], [3, 10, 3], WALL)
    sheet.stroke([60j, 12 + 60j, 26 + 57j], [6, 5, 2], WALL)
    sheet.stroke([64, 92], [2, 4, 8], WALL)
    sheet.disc(0, 7, WALL)
    sheet.soften(2)
    return sheet


def oxbow() -> Canvas:
    """A wide river that bends twice, and two narrow cuts across the bends."""
    sheet = Canvas(260, 156, WALL, turns(2))
    sheet.stroke([0, 8 + 76j, 84 + 76j, 94 - 34j], [22, 20, 22, 24], FLOOR)
    sheet.disc(94 - 36j, 32, FLOOR)
    sheet.stroke([86 - 44j, 50 - 62j, 36 - 14j, 4 - 8j], [9, 5, 5, 9], FLOOR)
    sheet.stroke([30 + 45j, 48 + 54j, 64 + 40j], [2, 8, 2], WALL)
    sheet.disc(0, 6, WALL)
    sheet.soften(3)
    return sheet


def hourglass() -> Canvas:
    """Two bulbs, one neck, and a long thin way round for a flank."""
    sheet = Canvas(240, 140, WALL, MIRRORS)
    sheet.disc(68, 48, FLOOR)
    sheet.stroke([0, 60], [10, 12, 42], FLOOR)
    sheet.stroke([66 + 38j, 44 + 62j, 58j], [7, 6, 7], FLOOR)
    sheet.arc(24, 140, 180, [2, 5], WALL, 72)
    sheet.disc(70 + 24j, 5, WALL)
    sheet.soften(3)
    return sheet


def trefoil() -> Canvas:
    sheet = Canvas(250, 250, WALL, turns(3))
    sheet.disc(-72j, 48, FLOOR)
    sheet.disc(0, 44, FLOOR)
    sheet.arc(88, 0, 60 + 90, [11], FLOOR)
    sheet.arc(24, 35, 145, [2, 8, 2], WALL, -70j)
    sheet.disc(0, 9, WALL)
    sheet.soften(3)
    return sheet


def citadel() -> Canvas:
    """A keep with four gates, inside a curtain wall with bastions."""
    sheet = Canvas(260, 260, WALL, turns(4))
    sheet.box(0, 252, 252, FLOOR)
    sheet.box(72, 6, 144, WALL)
    sheet.box(72, 8, 36, FLOOR)
    sheet.polygon([56 + 76j, 56 + 56j, 76 + 56j, 86 + 64j, 90 + 90j, 64 + 86j], WALL)
    sheet.polygon([94 - 16j, 110, 94 + 16j, 99], WALL)
    for side in (1, -1):
        sheet.box(72 + 21j * side, 12, 10, WALL)
    sheet.polygon([36 + 10j, 10 + 36j, 6 + 32j, 32 + 6j], WALL)
    sheet.polygon([126 + 108j, 127 + 127j, 108 + 126j], WALL)
    return sheet


def floes() -> Canvas:
    """Slabs of drifting ice."""
    sheet = Canvas(330, 210, WALL, turns(2))
    sheet.box(0, 322, 202, FLOOR)
    chance = random.Random(7)
    for centre, size in [(22 + 20j, 17), (74 - 2j, 20), (128 + 10j, 14), (62 + 58j, 19),
                         (4 + 72j, 17), (-44 + 48j, 18), (-98 + 44j, 13), (-62 + 98j, 20),
                         (104 + 46j, 8), (44 + 104j, 15), (166 - 26j, 17), (-86 + 72j, 6)]:
        first = 360 * chance.random()
        sheet.polygon([centre + polar(size * (0.8 + 0.4 * chance.random()),
                                      first + 60 * i + 24 * chance.random()) for i in range(6)],
                      WALL)
    sheet.soften(1)
    return sheet


def springs() -> Canvas:
    """Walled pools for the ground effects of springs.json."""
    sheet = Canvas(300, 200, WALL, MIRRORS)
    sheet.stroke([-100 + 50j, 100 + 50j], [46], FLOOR)
    sheet.box(0, 292, 100, FLOOR)
    sheet.arc(30, 24, 66, [4], WALL)
    sheet.arc(27, 20, 90, [2, 5], WALL, -72j)
    sheet.arc(27, 120, 180, [2, 5], WALL, 122)
    sheet.stroke([58 + 22j, 66 + 44j, 62 + 70j], [3, 9, 3], WALL)
    sheet.soften(2)
    return sheet


def labyrinth() -> Canvas:
    """Rings whose gates never line up."""
    sheet = Canvas(280, 280, WALL, turns(4))
    sheet.disc(0, 136, FLOOR)
    sheet.disc(104 + 104j, 32, FLOOR)
    sheet.stroke([104 + 104j, 84 + 84j], [22], FLOOR)
    for radius, gate, half_gap in [(108, 0, 7), (80, 45, 10), (53, 0, 15), (26, 45, 27)]:
        sheet.arc(radius, gate + half_gap, gate + 90 - half_gap, [3], WALL)
    sheet.soften(1)
    return sheet


def whirlpool() -> Canvas:
    sheet = Canvas(300, 300, WALL, turns(5))
    sheet.disc(0, 146, FLOOR)
    sheet.trace(lambda t: polar(28 + 46 * t, 75 * t), [2, 7, 3], WALL)
    sheet.trace(lambda t: polar(88 + 64 * t, 92 + 70 * t), [2, 8, 9], WALL)
    sheet.soften(2)
    return sheet


def honeycomb() -> Canvas:
    sheet = Canvas(340, 312, WALL, turns(1))
    steps = [polar(68, 60 * i) for i in range(6)]
    centres = [a * steps[0] + b * steps[1] for a in range(-2, 3) for b in range(-2, 3)
               if abs(a + b) <= 2]
    for centre in centres:
        sheet.polygon([centre + polar(33, 30 + 60 * i) for i in range(6)], FLOOR)
        for step in steps:
            if any(abs(centre + step - other) < 1 for other in centres):
                sheet.stroke([centre, centre + step / 2], [8], FLOOR)
    for centre in steps:
        sheet.polygon([centre + polar(10, 30 + 60 * i) for i in range(6)], WALL)
    sheet.soften(1)
    return sheet


def delta() -> Canvas:
    """A lopsided map: a lake, a river that forks twice, and the sea."""
    sheet = Canvas(420, 260, WALL, turns(1))
    sheet.disc(-160 + 10j, 44, FLOOR)
    sheet.stroke([-150 - 60j, -190 - 20j, -150 + 70j], [26, 20, 30], FLOOR)
    sheet.stroke([170 - 92j, 190, 166 + 90j], [32, 20, 34], FLOOR)
    rivers: list[tuple[complex, complex, float]] = [
        (-160 + 10j, -70 - 6j, 22), (-70 - 6j, 30 - 62j, 17), (-70 - 6j, 20 + 52j, 17),
        (30 - 62j, 170 - 98j, 13), (30 - 62j, 180 - 28j, 12), (20 + 52j, 180 + 26j, 12),
        (20 + 52j, 166 + 98j, 14), (-150 - 66j, 30 - 62j, 8), (-150 + 76j, 20 + 52j, 8),
        (0 + 46j, 110 - 42j, 8)]
    for source, mouth, radius in rivers:
        way = mouth - source
        swing = 0.24j if way.imag < 0 else -0.24j
        sheet.stroke([source, source + way * (0.35 + swing), source + way * (0.65 - swing), mouth],
                     [radius + 3, radius - 3, radius + 3], FLOOR)
    sheet.soften(3)
    return sheet


def lotus() -> Canvas:
    sheet = Canvas(420, 420, WALL, turns(8))
    sheet.disc(0, 140, FLOOR)
    sheet.stroke([110, 194], [48, 62, 10], FLOOR)
    sheet.stroke([polar(92, 22.5), polar(122, 22.5)], [2, 14, 4], WALL)
    sheet.stroke([44, 82], [2, 14, 3], WALL)
    sheet.disc(0, 12, WALL)
    sheet.soften(3)
    return sheet


def archipelago() -> Canvas:
    sheet = Canvas(640, 400, WALL, turns(2))
    sheet.box(0, 632, 392, FLOOR)
    chance = random.Random(11)
    placed: list[tuple[complex, float]] = []
    for size in [34.0] * 20 + [22.0] * 120 + [12.0] * 200:
        centre = complex(660 * chance.random() - 330, 420 * chance.random() - 210)
        if abs(centre) < size + 12 or any(abs(side * centre - other) < size + reach + 28
                                          for other, reach in placed for side in (1, -1)):
            continue
        placed.append((centre, size))
        for _ in range(5):
            sheet.disc(centre + polar(size * 0.5, 360 * chance.random()),
                       size * (0.35 + 0.3 * chance.random()), WALL)
    sheet.soften(3)
    return sheet


def colosseum() -> Canvas:
    """A pen and a gate for each of 32 teams."""
    sheet = Canvas(680, 680, WALL, turns(32))
    sheet.stroke([236, 312], [13, 19, 24], FLOOR)
    sheet.disc(polar(214, 5.625), 30, FLOOR)
    sheet.motions = turns(16)
    sheet.disc(0, 222, FLOOR)
    sheet.disc(polar(186, 5.625), 11, WALL)
    sheet.stroke([polar(118, 16.875), polar(150, 16.875)], [4, 11, 8], WALL)
    sheet.disc(0, 72, WALL)
    sheet.soften(2)
    return sheet


def metropolis() -> Canvas:
    """Thirty-two squares, with streets and avenues between them."""
    sheet = Canvas(880, 480, WALL, MIRRORS)
    sheet.box(0, 872, 472, FLOOR)
    for x in range(5):
        for y in range(3):
            corner = complex(109 * x, 118 * y)
            sheet.box(corner, 70, 78, WALL)
            if x == 4 or y == 2:
                continue
            if (x + y) % 2:
                sheet.box(corner, 72, 12, FLOOR)
                sheet.box(corner, 12, 80, FLOOR)
            else:
                sheet.polygon([corner + polar(28, 90 * i) for i in range(4)], FLOOR)
                sheet.box(corner, 72, 12, FLOOR)
    for x in range(4):
        for y in range(2):
            sheet.disc(complex(109 * x + 54.5, 118 * y + 59), 40, FLOOR)
    return sheet


def orbit() -> Canvas:
    """Two ringed planets on a torus. One is in the middle, and the other in all four corners."""
    planets = [0, 160 + 100j, 160 - 100j, -160 + 100j, -160 - 100j]
    sheet = Canvas(342, 222, FLOOR, repeated(MIRRORS, planets))
    sheet.disc(0, 21, WALL)
    sheet.arc(43, 17, 73, [2, 7, 2], WALL)
    sheet.arc(72, 0, 17, [5, 4, 2], WALL)
    sheet.disc(100j, 10, WALL)
    sheet.disc(38 + 78j, 5, WALL)
    sheet.soften(2)
    sheet.crop(322, 202)
    return sheet


def mobius() -> Canvas:
    """A wide ribbon and a thin one. Each leaves high on one side, and returns low on the other."""
    sheet = Canvas(322, 170, WALL, turns(2))
    sheet.stroke([0, 50 - 6j, 70 - 46j, 140 - 44j, 162 - 44j], [34, 20, 22, 26, 26], FLOOR)
    sheet.stroke([14 + 20j, 30 + 64j, 70 + 48j], [9, 7, 12], FLOOR)
    sheet.disc(84 + 42j, 35, FLOOR)
    sheet.stroke([100 + 44j, 130 + 48j, 162 + 48j], [24, 9, 11], FLOOR)
    sheet.stroke([96 + 24j, 124 + 4j, 112 - 30j], [10, 6, 10], FLOOR)
    sheet.stroke([0, 12 - 5j], [7, 2], WALL)
    sheet.stroke([128 - 45j, 162 - 44j], [2, 7, 6], WALL)
    sheet.soften(3)
    sheet.crop(302, 170)
    return sheet


def waterwheel() -> Canvas:
    """Four ponds round a wheel. The races of waterwheel.json run clockwise from pond to pond."""
    sheet = Canvas(280, 280, WALL, turns(4))
    sheet.disc(94 + 94j, 41, FLOOR)
    sheet.box(120j, 190, 19, FLOOR)
    sheet.disc(0, 80, FLOOR)
    sheet.stroke([94 + 94j, 50 + 50j], [20, 13, 22], FLOOR)
    sheet.box(94j, 15, 40, FLOOR)
    sheet.disc(116j, 17, FLOOR)
    sheet.motions = turns(8)
    sheet.trace(lambda t: polar(30 + 26 * t, 22.5 + 24 * (t - 0.5)), [2, 6, 2], WALL)
    sheet.disc(0, 9, WALL)
    sheet.soften(2)
    return sheet


def tradewinds() -> Canvas:
    """A belt round the world. The winds of tradewinds.json blow east above it, and west below."""
    sheet = Canvas(442, 230, WALL, repeated(turns(2), [140 * i for i in range(-2, 3)]))
    sheet.box(0, 142, 120, FLOOR)
    sheet.box(-96j, 142, 22, FLOOR)
    sheet.disc(35 - 76j, 34, FLOOR)
    sheet.stroke([-66 - 58j, -40 - 44j, -6 - 58j], [8, 14, 6], WALL)
    sheet.stroke([14 - 22j, 34 - 34j, 56 - 26j], [2, 8, 2], WALL)
    sheet.disc(0, 6, WALL)
    sheet.disc(70, 6, WALL)
    sheet.soften(3)
    sheet.crop(422, 230)
    return sheet


def estuary() -> Canvas:
    """A river that fans out to the sea between sandbanks, with room for two hundred armies."""
    sheet = Canvas(2560, 1440, WALL, turns(1))
    chance = random.Random(7)

    def flow(lane: float, x: float) -> complex:
        """Lanes run from -1 at the north shore to 1 at the south shore."""
        width = 620 + 150 * math.tanh((x + 500) / 600)
        return complex(x, lane * width + 70 * math.sin(x / 260 + 1.3 * lane) * (1 - lane**2 / 2))

    def shore(side: int, x: float) -> complex:
        """It has coves, stays on the sheet, and closes at both ends."""
        reach = abs(flow(side, x).imag) * 1.1
        reach = reach / (1 + (reach / 700) ** 12) ** (1 / 12)
        coves = 16 * math.sin(x / 70 + 2 * side) + 9 * math.sin(x / 37 + side) - 8
        return complex(x, side * (reach + coves) * (1 - (x / 1272) ** 14) ** 0.25)

    xs = range(-1272, 1273, 3)
    sheet.polygon([shore(-1, x) for x in xs] + [shore(1, x) for x in reversed(xs)], FLOOR)

    def bank(lane: float, start: float, length: float, girth: float) -> None:
        sheet.trace(lambda t: flow(lane, start + length * t), [6, 3 * girth, girth / 2, 3], WALL)

    for lane in (-0.72, -0.43, -0.14, 0.14, 0.43, 0.72):
        x = chance.uniform(-1180, -900)
        while (length := chance.uniform(110, 330)) + x < 1150:
            bank(lane + chance.uniform(-0.04, 0.04), x, length, length / chance.uniform(10, 17))
            x += length + chance.uniform(170, 300)
    return sheet


def atolls() -> Canvas:
    """Broken reefs round lagoons, in an open sea for a hundred armies."""
    sheet = Canvas(1600, 900, WALL, turns(2))
    sheet.box(0, 1480, 884, FLOOR)
    sheet.box(0, 1584, 780, FLOOR)
    for corner in (740 + 390j, 740 - 390j):
        sheet.disc(corner, 52, FLOOR)
    reefs = [(0j, 170, 4, 20), (470 - 170j, 135, 3, 50), (360 + 235j, 100, 3, 10),
             (650 + 170j, 62, 2, 120), (130 - 325j, 52, 2, 30)]
    for centre, radius, count, turn in reefs:
        gap = math.degrees(62 / radius)
        for start in (turn + 360 * i / count for i in range(count)):
            sheet.arc(radius, start, start + 360 / count - gap, [3, 8 + radius / 5, 5, 3], WALL,
                      centre)
        if radius >= 100:
            sheet.disc(centre, radius / 7, WALL)
    for islet, radius in ((265 + 10j, 12), (700 - 340j, 16), (70 + 300j, 14), (600 + 350j, 10)):
        sheet.disc(islet, radius, WALL)
    sheet.soften(3)
    return sheet


MAPS = [confluence, oxbow, hourglass, trefoil, citadel, floes, springs, labyrinth, whirlpool,
        honeycomb, delta, lotus, archipelago, colosseum, metropolis, orbit, mobius, waterwheel,
        tradewinds, estuary, atolls]


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for draw in MAPS:
        if draw.__name__ in sys.argv[2:] or len(sys.argv) == 2:
            Path(sys.argv[1], f"{draw.__name__}.png").write_bytes(draw().png())


if __name__ == "__main__":
    main()
