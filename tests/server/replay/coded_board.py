"""The board of a crowd's checkpoint, read as docs/replay-format.md says."""

from collections import defaultdict

BEFORE = [(-1, 0), (-1, -1), (0, -1), (1, -1)]
SIDES = [(-1, 0), (0, -1), (1, 0), (0, 1)]
AROUND = [(dx, dy) for dy in (-2, -1, 0) for dx in range(-3, 4 if dy else 0)]


class Bits:
    def __init__(self, data: bytes) -> None:
        self.data, self.used = data, 0
        self.low, self.high, self.code = 0, 2**32 - 1, 0
        self.odds: dict[object, list[int]] = defaultdict(lambda: [0, 0])
        for _ in range(4):
            self.shift()

    def shift(self) -> None:
        byte = self.data[self.used] if self.used < len(self.data) else 0
        self.code = self.code % 2**24 * 256 + byte
        self.used += 1

    def bit(self, *context: object) -> bool:
        odds = self.odds[context]
        middle = self.low + ((self.high - self.low) * (odds[0] + 32768) >> 16)
        bit = self.code <= middle
        if bit:
            self.high = middle
        else:
            self.low = middle + 1
        odds[0] += int(((32767 if bit else -32767) - odds[0]) / (odds[1] + 2))
        odds[1] = min(odds[1] + 1, 254)
        while self.low >> 24 == self.high >> 24:
            self.low = self.low % 2**24 * 256
            self.high = self.high % 2**24 * 256 + 255
            self.shift()
        return bit

    def byte(self, *context: object) -> int:
        node = 1
        while node < 256:
            node = 2 * node + self.bit(node, *context)
        return node - 256


Plane = dict[tuple[int, int], int]


def decode_owners(bits: Bits, width: int, height: int) -> Plane:
    owners: Plane = {}
    last, columns = 0, [0] * width

    def decode_cell(x: int, y: int) -> None:
        nonlocal last
        nearest = tuple((x + dx, y + dy) in owners for dx, dy in BEFORE)
        count = sum((x + dx, y + dy) in owners for dx, dy in AROUND)
        if not bits.bit("occupied", count, nearest):
            return
        guesses = [last, columns[x], columns[x + 1]]
        repeats = tuple(guesses[i] in guesses[:i] for i in range(3))
        for i, last in enumerate(guesses):
            if not repeats[i] and bits.bit("guess", i, repeats, nearest):
                break
        else:
            last = bits.byte("owner")
        owners[x, y] = columns[x] = last

    for y in range(1, height - 1):
        coded = False
        for left in range(1, width - 1, 8):
            xs = range(left, min(left + 8, width - 1))
            above = [any((x, y - up) in owners for x in xs) for up in (1, 2)]
            coded = above[0] or bits.bit("group", coded, above[1])
            for x in xs if coded else ():
                decode_cell(x, y)
    return owners


def decode_board(data: bytes, width: int, height: int) -> tuple[bytes, bytes]:
    """Returns each cell's owner, and each particle's health."""
    bits = Bits(data)
    owners = decode_owners(bits, width, height)
    wounds: Plane = {}
    for (x, y), owner in owners.items():
        sides = [owners.get((x + dx, y + dy), 0) for dx, dy in SIDES]
        gaps = sides.count(0)
        others = 4 - gaps - sides.count(owner)
        cells = [(x + dx, y + dy) for dx, dy in BEFORE]
        near = [wounds[at] if owners.get(at) == owner else 0 for at in cells]
        hurt = tuple(wound > 0 for wound in near)
        level = 1 + (sum(near) // sum(hurt) - 1) // 24 if any(hurt) else 0
        wounded = bits.bit("wounded", min(others, 2), min(gaps, 2), hurt)
        wounds[x, y] = bits.byte("wound", others > 0, level) if wounded else 0
    assert bits.used == len(data) + 3
    flat = (owners.get((x, y), 0) for y in range(height) for x in range(width))
    return bytes(flat), bytes(255 - wound for wound in wounds.values())
