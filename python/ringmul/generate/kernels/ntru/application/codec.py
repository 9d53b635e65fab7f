"""The kernels of src/ring/ntru/bulk.h. Half a vector holds a group of eight coefficients."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence

from ringmul.generate.kernels.ntru.application.kernel import (
    HALF_BYTES,
    NO_BYTE,
    Kernel,
    Op,
    V,
    Writer,
)
from ringmul.generate.plan import PlanError

GROUP = 8
DIGITS_PER_BYTE = 5
KEY_BITS = 30
LEAST_DEGREE = 97  # a pass of digits, and the few that it reads beyond them
PACKING = {"out": "uint8_t", "in": "const uint16_t"}
UNPACKING = {"out": "uint16_t", "in": "const uint8_t"}


def _gather(kernel: Kernel[V], value: V, pairs: Iterable[tuple[int, int]]) -> V:
    """Fill each 16-bit lane from a low and a high byte."""
    return kernel(Op.SHUFFLE8, value, kernel.constant([k for pair in pairs for k in pair], 8))


def _scatter(kernel: Kernel[V], value: V, sources: dict[int, int]) -> V:
    indices = [sources.get(byte, NO_BYTE) for byte in range(HALF_BYTES)]
    return kernel(Op.SHUFFLE8, value, kernel.constant(indices, 8))


def _split_digits(kernel: Kernel[V], length: int, per_byte: int) -> None:
    """Digit k of a byte leads the fraction of byte / 3^(k + 1), which 16 bits hold well enough."""
    digits = HALF_BYTES * per_byte
    with kernel.loop("16 bytes", length // HALF_BYTES, **{"in": HALF_BYTES, "out": digits}):
        source = kernel.load_halves("in", 0, 0)
        for start in range(0, digits, kernel.lanes):
            places = [divmod(start + lane, per_byte) for lane in range(kernel.lanes)]
            spread = _gather(kernel, source, ((byte, NO_BYTE) for byte, _ in places))
            reciprocals = kernel.constant([(1 << 16) // 3 ** (k + 1) + 1 for _, k in places])
            kernel.store(
                "out", start, kernel.multiply_high(kernel(Op.MUL16, spread, reciprocals), 3)
            )


def _join_digits(kernel: Kernel[V], length: int) -> None:
    digits = DIGITS_PER_BYTE * kernel.lanes
    with kernel.loop(
        "a byte a lane", length // kernel.lanes, **{"in": digits, "out": kernel.lanes}
    ):
        weights = kernel.constant([3**k * (k < DIGITS_PER_BYTE) for k in range(GROUP)])

        def sums(first: int, count: int) -> V:
            if count > 1:
                halves = [sums(start, count // 2) for start in (first, first + count // 2)]
                return kernel(Op.PAIR_SUMS16, halves[0], halves[1])
            values = kernel.load_halves("in", DIGITS_PER_BYTE * first, DIGITS_PER_BYTE * GROUP)
            return kernel(Op.MUL16, values, weights)

        packed = _scatter(kernel, sums(0, GROUP), {k: 2 * k for k in range(GROUP)})
        kernel.store_halves("out", 0, GROUP, packed, GROUP)


def _pack(kernel: Kernel[V], groups: int, bits: int) -> None:
    """A value spans three bytes once it is shifted. Neighbours share one, so they move apart."""
    halves = kernel.lanes // GROUP
    starts, shifts = zip(*(divmod(k * bits, 8) for k in range(GROUP)), strict=True)
    with kernel.loop("a vector", groups // halves, **{"in": kernel.lanes, "out": bits * halves}):
        values = kernel(Op.AND, kernel.load("in", 0), kernel.constant([(1 << bits) - 1]))
        low = kernel(Op.MUL16, values, kernel.constant([1 << shift for shift in shifts]))
        parts = [
            _scatter(kernel, low, {starts[k] + j: 2 * k + j for k in lanes for j in (0, 1)})
            for lanes in (range(0, GROUP, 2), range(1, GROUP, 2))
        ]
        if max(shifts) + bits > 16:
            high = kernel.shift_right_each(values, [16 - shift for shift in shifts])
            parts.append(_scatter(kernel, high, {starts[k] + 2: 2 * k for k in range(GROUP)}))
        packed = functools.reduce(functools.partial(kernel, Op.OR), parts)
        kernel.store_halves("out", 0, bits, packed, HALF_BYTES)


def _unpack(kernel: Kernel[V], groups: int, fields: Sequence[tuple[int, int]], words: int) -> None:
    """A field is a lane's first bit in its group, and its mask. `words` lanes make an element."""
    halves, length = kernel.lanes // GROUP, sum(mask.bit_count() for _, mask in fields) // 8
    starts, shifts = zip(*(divmod(place, 8) for place, _ in fields), strict=True)
    strides = {"in": length * halves, "out": kernel.lanes // words}
    with kernel.loop("a vector", groups // halves, **strides):
        source = kernel.load_halves("in", 0, length)
        first = _gather(kernel, source, ((NO_BYTE, max(start, 0)) for start in starts))
        rest = _gather(kernel, source, ((start + 1, start + 2) for start in starts))
        low = kernel.shift_right_each(first, [8 + shift for shift in shifts])
        high = kernel(Op.MUL16, rest, kernel.constant([1 << 8 - shift for shift in shifts]))
        masks = kernel.constant([mask for _, mask in fields])
        kernel.store("out", 0, kernel(Op.AND, kernel(Op.OR, low, high), masks))


def write_codec(writer: Writer[V], n: int, bits: int) -> None:
    """Each takes whole passes from the first n - 1 coefficients, as bulk.h counts them."""
    if n < LEAST_DEGREE or not 8 < bits < 16:
        raise PlanError(f"packing needs a degree of at least {LEAST_DEGREE}, and 9 to 15 bits")
    plain = (n - 1) // HALF_BYTES * HALF_BYTES
    ternary = (n - 1) // (HALF_BYTES * DIGITS_PER_BYTE) * HALF_BYTES
    groups = ((n - 1) // GROUP - 1) // 2 * 2  # 16 bytes from the last one end in the next
    with writer.function(
        f"bulk{n}_mod3", f"Reduces {plain} bytes modulo 3.", **UNPACKING
    ) as kernel:
        _split_digits(kernel, plain, 1)
    summary = f"Puts five digits in each of {ternary} bytes."
    with writer.function(f"bulk{n}_pack_digits", summary, **PACKING) as kernel:
        _join_digits(kernel, ternary)
    summary = f"Takes five digits from each of {ternary} bytes."
    with writer.function(f"bulk{n}_unpack_digits", summary, **UNPACKING) as kernel:
        _split_digits(kernel, ternary, DIGITS_PER_BYTE)
    summary = f"{groups} groups of eight values of {bits} bits. It reaches into the next group."
    with writer.function(f"bulk{n}_pack", f"Packs {summary}", **PACKING) as kernel:
        _pack(kernel, groups, bits)
    with writer.function(f"bulk{n}_unpack", f"Unpacks {summary}", **UNPACKING) as kernel:
        _unpack(kernel, groups, [(k * bits, (1 << bits) - 1) for k in range(GROUP)], 1)
    quads = ((n - 1) // 4 - 1) // 2 * 2
    summary = (
        f"Puts {KEY_BITS} bits at the top of each of {4 * quads} keys. It reads one byte more."
    )
    with writer.function(f"bulk{n}_keys", summary, **UNPACKING | {"out": "int32_t"}) as kernel:
        ends = range(KEY_BITS, 5 * KEY_BITS, KEY_BITS)
        halves = [half for end in ends for half in ((end - 32, 0xFFFC), (end - 16, 0xFFFF))]
        _unpack(kernel, quads, halves, 2)
