"""A sheet of wall and floor to draw maps on. Places are complex numbers, with 0 at the centre."""

import cmath
import math
import struct
import zlib
from collections.abc import Callable, Sequence
from itertools import accumulate

WALL, FLOOR = 0, 1
Motion = Callable[[complex], complex]


def polar(radius: float, degrees: float) -> complex:
    return cmath.rect(radius, math.radians(degrees))


def turns(count: int) -> list[Motion]:
    return [polar(1, 360 * i / count).__mul__ for i in range(count)]


MIRRORS: list[Motion] = [*turns(2), lambda z: z.conjugate(), lambda z: -z.conjugate()]


def repeated(motions: list[Motion], shifts: Sequence[complex]) -> list[Motion]:
    def shifted(motion: Motion, shift: complex) -> Motion:
        return lambda z: motion(z) + shift

    return [shifted(motion, shift) for motion in motions for shift in shifts]


class Canvas:
    """Whatever is drawn is drawn once for each of the motions."""

    def __init__(self, width: int, height: int, fill: int, motions: list[Motion]) -> None:
        self.width, self.height, self.motions = width, height, motions
        self.rows = [bytearray([fill]) * width for _ in range(height)]

    def span(self, y: int, left: float, right: float, paint: int) -> None:
        first = max(math.ceil(round(left, 6) + self.width / 2 - 0.5), 0)
        end = min(math.floor(round(right, 6) + self.width / 2 - 0.5) + 1, self.width)
        if first < end:
            self.rows[y][first:end] = bytes([paint]) * (end - first)

    def heights(self, top: float, bottom: float) -> list[tuple[int, float]]:
        middle = self.height / 2 - 0.5
        rows = range(max(int(top + middle), 0), min(int(bottom + middle) + 2, self.height))
        return [(y, y - middle) for y in rows]

    def disc(self, centre: complex, radius: float, paint: int) -> None:
        for z in (motion(centre) for motion in self.motions):
            for y, down in self.heights(z.imag - radius, z.imag + radius):
                square = round(radius**2 - (down - z.imag) ** 2, 6)
                if square > 0:
                    self.span(y, z.real - math.sqrt(square), z.real + math.sqrt(square), paint)

    def polygon(self, corners: Sequence[complex], paint: int) -> None:
        for motion in self.motions:
            moved = [motion(z) for z in corners]
            edges = list(zip(moved, moved[1:] + moved[:1]))
            for y, down in self.heights(min(z.imag for z in moved), max(z.imag for z in moved)):
                cuts = sorted(a.real + (b - a).real * (down - a.imag) / (b - a).imag
                              for a, b in edges if (a.imag < down) != (b.imag < down))
                for left, right in zip(cuts[::2], cuts[1::2]):
                    self.span(y, left, right, paint)

    def box(self, centre: complex, width: float, height: float, paint: int) -> None:
        half = complex(width, height) / 2
        self.polygon([centre + corner(half) for corner in (MIRRORS[i] for i in (0, 2, 1, 3))],
                     paint)

    def trace(self, path: Callable[[float], complex], radii: Sequence[float], paint: int) -> None:
        """Follows `path` from 0 to 1 with a brush whose radius goes smoothly through `radii`."""
        steps = int(sum(abs(path((i + 1) / 16) - path(i / 16)) for i in range(16)) * 1.5) + 1
        for t in (i / steps for i in range(steps + 1)):
            self.disc(path(t), bezier(radii, t).real, paint)

    def stroke(self, points: Sequence[complex], radii: Sequence[float], paint: int) -> None:
        self.trace(lambda t: bezier(points, t), radii, paint)

    def arc(self, radius: float, start: float, end: float, radii: Sequence[float], paint: int,
            centre: complex = 0) -> None:
        self.trace(lambda t: centre + polar(radius, start + (end - start) * t), radii, paint)

    def soften(self, reach: int) -> None:
        """Rounds corners: each cell takes the side of a weighted majority round it."""
        def blur(line: Sequence[int]) -> list[int]:
            sums = [0] * (reach + 1) + list(accumulate([*line, *[0] * reach]))
            return [b - a for a, b in zip(sums, sums[2 * reach + 1:])]

        across = [blur(blur(row)) for row in self.rows]
        down = [blur(blur(column)) for column in zip(*across)]
        self.rows = [bytearray(2 * total > (2 * reach + 1) ** 4 for total in row)
                     for row in zip(*down)]

    def crop(self, width: int, height: int) -> None:
        """Keeps the middle. A map with joins is drawn larger, so that it is softened over them."""
        left, top = (self.width - width) // 2, (self.height - height) // 2
        self.rows = [row[left:left + width] for row in self.rows[top:top + height]]
        self.width, self.height = width, height

    def cell(self, z: complex) -> list[int]:
        return [math.floor(z.real + self.width / 2), math.floor(z.imag + self.height / 2)]

    def raster(self) -> bytes:
        """The rows of a one-bit PNG, before compression."""
        size = (self.width + 7) // 8
        digits = ("".join(map(str, row)).ljust(8 * size, "0") for row in self.rows)
        return b"".join(int(row, 2).to_bytes(size + 1, "big") for row in digits)

    def png(self) -> bytes:
        def chunk(body: bytes) -> bytes:
            return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

        header = struct.pack(">IIBBBBB", self.width, self.height, 1, 0, 0, 0, 0)
        return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header)
                + chunk(b"IDAT" + zlib.compress(self.raster(), 9)) + chunk(b"IEND"))


def bezier(points: Sequence[complex], t: float) -> complex:
    while len(points) > 1:
        points = [a + (b - a) * t for a, b in zip(points, points[1:])]
    return points[0]
