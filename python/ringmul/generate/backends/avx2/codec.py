"""Packing, rounding and binomial sampling at any width, sixteen coefficients at a time.

No access reaches outside the packed bytes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ringmul.generate.backends.avx2 import intrinsics as x86
from ringmul.generate.ctext.source import Index, Pointer, Source, Value
from ringmul.generate.kernels import bit_fields, codec
from ringmul.generate.kernels.bit_fields import GROUP, NO_BYTE

LANES = 16
HALF_BYTES = 16


def _gather(file: Source, window: Value, starts: tuple[int, int], bits: int) -> Value:
    """Bring to the top of each lane a field of the group that is at `starts` in each half."""
    parts: list[Value] = []
    for gather in bit_fields.gathers(bits):
        indices = file.constant([*gather.indices(starts[0]), *gather.indices(starts[1])], 8)
        powers = file.constant([1 << shift % 16 for shift in gather.shifts])
        multiply = x86.MULHI_UNSIGNED if parts else x86.MULLO[16]
        parts.append(file(multiply, file(x86.SHUFFLE_BYTES, window, indices), powers))
    return parts[0] if len(parts) == 1 else file(x86.OR, *parts)


def top_fields(file: Source, packed: Pointer, n: int, bits: int) -> Iterator[tuple[Index, Value]]:
    """Yield the index of each sixteen fields, and those fields at the top of their lanes."""
    length, step = n * bits // 8, 2 * bits

    def read(base: Pointer, start: int, end: int) -> Value:
        """The two groups from byte `start`, through loads that stop at byte `end`."""
        low = min(start, end - HALF_BYTES)
        high = low if start + step <= low + HALF_BYTES else min(start + bits, end - HALF_BYTES)
        if low == high:
            window = file(x86.BOTH_HALVES, file.load(base + low, HALF_BYTES))
        else:
            window = file(
                x86.JOIN_HALVES, *(file.load(base + at, HALF_BYTES) for at in (low, high))
            )
        return _gather(file, window, (start - low, start + bits - high), bits)

    # A turn is long enough to hold a whole load.
    vectors = 1 if n // LANES % 2 else 2
    while vectors * step < HALF_BYTES:
        vectors *= 2
    with file.loop(length // (vectors * step)) as turn:
        for i in range(vectors):
            fields = read(packed + vectors * step * turn, step * i, vectors * step)
            yield LANES * (vectors * turn + i), fields


def unpack(file: Source, name: str, n: int, bits: int, signed: bool = False) -> None:
    shift = x86.SHIFT_RIGHT_SIGNED if signed else x86.SHIFT_RIGHT
    with file.function(name, codec.unpacks(n, bits, signed)) as (out, packed):
        for index, fields in top_fields(file, packed, n, bits):
            file.store(out + index, file(shift[16], fields, 16 - bits))


def sample(file: Source, name: str, n: int, bits: int) -> None:
    """The ones in the lower half minus those in the upper are, with the upper half inverted, the
    ones in the field minus half its width."""
    half = bits // 2
    with file.function(name, codec.samples(n, bits)) as (out, packed):
        for index, fields in top_fields(file, packed, n, bits):
            upper = file.constant(((1 << half) - 1) << 16 - half)
            flipped = file(x86.XOR, fields, upper)
            ones = file.constant([nibble.bit_count() for nibble in range(16)], 8, "ones")
            counts = []
            for shift in 0, 4:
                mask = file.constant((0xFFFF << 16 - bits & 0xFFFF) >> shift & 0x0F0F)
                moved = file(x86.SHIFT_RIGHT[16], flipped, shift) if shift else flipped
                counts.append(file(x86.SHUFFLE_BYTES, ones, file(x86.AND, moved, mask)))
            total = file(x86.MADDUBS, file(x86.ADD[8], *counts), file.constant(1, 8))
            file.store(out + index, file(x86.SUB[16], total, file.constant(half)))


def _joined_fours(file: Source, pairs: Value, bits: int) -> Value:
    """Four fields in each 64-bit lane, each second lane starting at its bit in the stream."""
    gap = 32 - 2 * bits
    joined = file(x86.SHIFT_LEFT_EACH[32], pairs, file.constant([gap, 0], 32))
    shifts = file.constant([gap, gap - bit_fields.second_half_shift(bits)], 64)
    return file(x86.SHIFT_RIGHT_EACH[64], joined, shifts)


def _spill_groups(file: Source, target: Pointer, pairs: Value, bits: int) -> None:
    """As _store_groups, but in two vector stores, which reach 16 bytes past each group's start."""
    fours = _joined_fours(file, pairs, bits)
    first = [byte if byte < (bits + 1) // 2 else NO_BYTE for byte in range(HALF_BYTES)]
    second = [
        8 + byte - bits // 2 if bits // 2 <= byte < bits else NO_BYTE for byte in range(HALF_BYTES)
    ]
    gathers = [first, second] if bits % 2 else [list(map(max, first, second))]
    parts = [file(x86.SHUFFLE_BYTES, fours, file.constant(indices, 8)) for indices in gathers]
    groups = parts[0] if len(parts) == 1 else file(x86.OR, *parts)
    file.store(target, file(x86.LOW_HALF, groups), HALF_BYTES)
    file.store(target + bits, file(x86.HALF, groups, 1), HALF_BYTES)


def write_fields(
    file: Source, out: Pointer, n: int, bits: int, fields: Callable[[Index], Value]
) -> None:
    """Pack `fields` of each index that is a multiple of 16. They are below 2^bits."""

    def pairs(row: Index) -> Value:
        return file(x86.MADD, fields(LANES * row), file.constant([1, 1 << bits]))

    write_pairs(file, out, n, bits, pairs)


def write_pairs(
    file: Source, out: Pointer, n: int, bits: int, pairs: Callable[[Index], Value]
) -> None:
    """Pack n fields. For each sixteen, `pairs` gives two at the bottom of each 32-bit lane."""
    rows = n // LANES
    spilling = max(0, (n * bits // 8 - HALF_BYTES + bits) // (2 * bits))
    for store, first, count in (
        (_spill_groups, 0, spilling),
        (_store_groups, spilling, rows - spilling),
    ):
        with file.loop(count) as turn:
            store(file, out + 2 * bits * (turn + first), pairs(turn + first), bits)


def _store_groups(file: Source, target: Pointer, pairs: Value, bits: int) -> None:
    fours = _joined_fours(file, pairs, bits)
    parts = [
        file(x86.SHUFFLE_BYTES, fours, file.constant(indices, 8))
        for indices in bit_fields.scatters(bits)
    ]
    groups = parts[0] if len(parts) == 1 else file(x86.OR, *parts)
    size = bit_fields.store_size(bits)
    for group in range(LANES // GROUP):
        for lane, offset in enumerate(sorted({0, bits - size})):
            piece = file(x86.QUARTER, groups, 2 * group + lane)
            file.store_scalar(target + (bits * group + offset), piece, size)


def pack(file: Source, name: str, n: int, bits: int, dropped: int | None = None) -> None:
    """With `dropped`, it takes an offset to add, and then drops that many low bits."""
    with file.function(name, codec.packs(n, bits, dropped)) as (out, values, *offset):

        def fields(index: Index) -> Value:
            value = file.load(values + index)
            if dropped is not None:
                addend = file(x86.BROADCAST[16], Value(f"(int16_t){offset[0]}"))
                value = file(x86.SHIFT_RIGHT[16], file(x86.ADD[16], value, addend), dropped)
            return file(x86.AND, value, file.constant((1 << bits) - 1))

        write_fields(file, out, n, bits, fields)


def add_multiple(file: Source, name: str, n: int, bits: int) -> None:
    with file.function(name, codec.adds_multiple(n, bits)) as (total, a, factor):
        factors = file(x86.BROADCAST[16], Value(f"(int16_t){factor}"))
        with file.loop(n // LANES) as row:
            product = file(x86.MULLO[16], file.load(a + LANES * row), factors)
            value = file(x86.ADD[16], file.load(total + LANES * row), product)
            file.store(total + LANES * row, file(x86.AND, value, file.constant((1 << bits) - 1)))
