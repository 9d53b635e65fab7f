"""The kernels of src/ring/ntru/bulk.h. Half a vector holds a group of eight coefficients."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence

from ringmul.generate.kernels.codec import (
    DIGITS_PER_BYTE,
    reduces_modulo_3,
    unpacks_digits,
)
from ringmul.generate.kernels.ntru.application.vector_code import (
    HALF_BYTES,
    NO_BYTE,
    Op,
    V,
    VectorCode,
    Writer,
)
from ringmul.generate.plan import PlanError
from ringmul.generate.signature import (
    BYTE,
    INT32,
    UINT16,
    Signature,
    reads,
    writes,
)

GROUP = 8
KEY_BITS = 30
LEAST_DEGREE = 97  # a pass of digits, and the few that it reads beyond them


def _gather(kernel: VectorCode[V], value: V, pairs: Iterable[tuple[int, int]]) -> V:
    """Fill each 16-bit lane from a low and a high byte."""
    return kernel(Op.SHUFFLE8, value, kernel.constant([k for pair in pairs for k in pair], 8))


def _scatter(kernel: VectorCode[V], value: V, sources: dict[int, int]) -> V:
    indices = [sources.get(byte, NO_BYTE) for byte in range(HALF_BYTES)]
    return kernel(Op.SHUFFLE8, value, kernel.constant(indices, 8))


def _split_digits(kernel: VectorCode[V], length: int, per_byte: int) -> None:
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


def _join_digits(kernel: VectorCode[V], length: int) -> None:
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


def _pack(kernel: VectorCode[V], groups: int, bits: int) -> None:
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


def _unpack(
    kernel: VectorCode[V], groups: int, fields: Sequence[tuple[int, int]], words: int
) -> None:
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
    with writer.function(f"bulk{n}_mod3", reduces_modulo_3(plain)) as kernel:
        _split_digits(kernel, plain, 1)
    joins = Signature(
        "Puts five digits in each byte. It reads three values more than those.",
        writes("out", BYTE, ternary),
        reads("in", UINT16, DIGITS_PER_BYTE * (ternary - 1) + GROUP, range(3)),
    )
    with writer.function(f"bulk{n}_pack_digits", joins) as kernel:
        _join_digits(kernel, ternary)
    with writer.function(f"bulk{n}_unpack_digits", unpacks_digits(ternary)) as kernel:
        _split_digits(kernel, ternary, DIGITS_PER_BYTE)
    count, reach = GROUP * groups, (groups - 1) * bits + HALF_BYTES
    summary = f"fields of {bits} bits. It reaches into the bytes of the next eight."
    packing = Signature(f"Packs {summary}", writes("out", BYTE, reach), reads("in", UINT16, count))
    with writer.function(f"bulk{n}_pack", packing) as kernel:
        _pack(kernel, groups, bits)
    fields = writes("out", UINT16, count, range(1 << bits))
    unpacking = Signature(f"Reads {summary}", fields, reads("in", BYTE, reach))
    with writer.function(f"bulk{n}_unpack", unpacking) as kernel:
        _unpack(kernel, groups, [(k * bits, (1 << bits) - 1) for k in range(GROUP)], 1)
    quads = ((n - 1) // 4 - 1) // 2 * 2
    keys = Signature(
        f"Puts {KEY_BITS} bits at the top of each key. It reads one byte more than those.",
        writes("out", INT32, 4 * quads),
        reads("in", BYTE, 4 * quads * KEY_BITS // 8 + 1),
    )
    with writer.function(f"bulk{n}_keys", keys) as kernel:
        ends = range(KEY_BITS, 5 * KEY_BITS, KEY_BITS)
        halves = [half for end in ends for half in ((end - 32, 0xFFFC), (end - 16, 0xFFFF))]
        _unpack(kernel, quads, halves, 2)
