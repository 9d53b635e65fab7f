"""Where the fields of a packed bit stream lie, for lowerings that move bytes by table look-up.

A group is eight fields, which fill whole bytes at any width. Bytes count from the group's first.
"""

from __future__ import annotations

from typing import NamedTuple

from ringmul.generate.plan import PlanError

GROUP = 8
NO_BYTE = -1  # an index for which both TBL and PSHUFB give zero
WIDEST = 14  # of a field in a 16-bit lane
WINDOW_BYTES = 16


class Gather(NamedTuple):
    """For each 16-bit lane: two bytes, and how far to shift them left."""

    bytes: list[int]
    shifts: list[int]

    def indices(self, group_start: int) -> list[int]:
        return [NO_BYTE if byte == NO_BYTE else group_start + byte for byte in self.bytes]


def require_width(bits: int) -> None:
    if not 1 <= bits <= WIDEST:
        raise PlanError(f"a field has 1 to {WIDEST} bits, not {bits}")


def gathers(bits: int) -> list[Gather]:
    """Their OR has a field at the top of each lane, and junk below it.

    The first shifts left. A second, which shifts right, is there if a field spans three bytes.
    """
    require_width(bits)
    upper, lower = Gather([], []), Gather([], [])
    for start in range(0, GROUP * bits, bits):
        first, last = start // 8, (start + bits - 1) // 8
        shift = -(start + bits) % 8
        upper.bytes.extend((last - 1 if last > first else NO_BYTE, last))
        upper.shifts.append(shift)
        lower.bytes.extend((first, first + 1) if last - first == 2 else (NO_BYTE, NO_BYTE))
        lower.shifts.append(shift - 8)
    return [upper] if set(lower.bytes) == {NO_BYTE} else [upper, lower]


def store_size(bits: int) -> int:
    """Two stores of this many bytes, one from each end, cover a group."""
    return 1 << bits.bit_length() - 1


def second_half_shift(bits: int) -> int:
    """The bit of its first byte at which the fifth field of a group starts."""
    return GROUP // 2 * bits % 8


def scatters(bits: int) -> list[list[int]]:
    """Byte indices whose results OR to a group's two stores, one in each 64-bit lane.

    They read 64-bit lanes of four fields each, the second lane shifted by `second_half_shift`.
    """
    require_width(bits)
    size = store_size(bits)
    padding = [NO_BYTE] * (8 - size)
    wanted = [*range(size), *padding, *range(bits - size, bits), *padding]
    first = [byte if 0 <= byte < (bits + 1) // 2 else NO_BYTE for byte in wanted]
    second = [8 + byte - bits // 2 if byte >= bits // 2 else NO_BYTE for byte in wanted]
    if second_half_shift(bits):
        return [first, second]
    return [[max(pair) for pair in zip(first, second, strict=True)]]


class Window(NamedTuple):
    """Sixteen bytes that hold four fields, and how to bring each to the bottom of a 32-bit lane."""

    start: int
    indices: list[int]
    shifts: list[int]  # to the right; junk stays above a field, unless it fills whole bytes


def windows(bits: int, fields: int) -> list[Window]:
    """For each four of so many fields. Two share their bytes if they can. None passes the end."""
    found = []
    for first in range(0, fields, 4):
        shared = first - first % GROUP if bits <= WINDOW_BYTES else first
        start = min(shared * bits // 8, fields * bits // 8 - WINDOW_BYTES)
        places = [bits * field - 8 * start for field in range(first, first + 4)]
        indices = [
            byte if 8 * byte < place + bits else NO_BYTE
            for place in places
            for byte in range(place // 8, place // 8 + 4)
        ]
        found.append(Window(start, indices, [place % 8 for place in places]))
    return found


def fields_for_windows(bits: int) -> int:
    """How many a loop takes in a turn: at least 32, and enough to fill a window."""
    return 32 * -(-WINDOW_BYTES // (4 * bits))
