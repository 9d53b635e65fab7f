"""Packing, rounding and sampling, eight coefficients to a vector.

Packed data is touched only by byte gathers and scatters, so it may have any alignment, and no
byte outside it is accessed.
"""

from __future__ import annotations

import math
from collections.abc import Callable

from ringmul.generate.backends.helium.vectors import broadcast, constant_vectors
from ringmul.generate.kernels import codec
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import Function, Pointer, Register
from ringmul.isa import helium
from ringmul.isa.helium import (
    VADD,
    VAND,
    VECTOR_BYTES,
    VLDRW,
    VMLA,
    VMUL,
    VSHR,
    VSTRW,
    gather,
    scatter,
)

LANES, LANE_BITS = 8, 16


def top_aligned_fields(code: Code, source: Pointer, bits: int) -> Callable[[], Register]:
    """Return a reader of the next eight fields, each at the top of its lane, over junk."""
    last_bytes = [(bits * (lane + 1) - 1) // 8 for lane in range(LANES)]
    above = [-bits * (lane + 1) % 8 for lane in range(LANES)]  # bits of that byte past the field
    span = -(-(bits + max(above)) // 8)  # the most bytes that a field touches

    def offsets(back: int) -> list[int]:
        return [max(last - back, 0) for last in last_bytes]

    if span == 1:
        tops, load, powers = offsets(0), gather(8, 16), [256 << count for count in above]
    else:
        pairs = zip(offsets(1), offsets(0), strict=True)
        tops = [low | high << 8 for low, high in pairs]
        load, powers = gather(8, 8), [1 << count for count in above]
    rest = [offsets(2), [count - 8 for count in above]] if span > 2 else []
    top_offsets, factors, *third = constant_vectors(code, LANE_BITS, tops, powers, *rest)
    reach = tuple(range(bits))

    def read() -> Register:
        fields = code(VMUL["i16"], code(load, source.indexed(top_offsets, reach)), factors)
        if third:
            lowest = code(gather(8, 16), source.indexed(third[0], reach))
            fields = code(helium.VORR, fields, code(helium.VSHL["u16"], lowest, third[1]))
        code.advance(source, bits)
        return fields

    return read


def unpack(name: str, n: int, bits: int, signed: bool = False) -> Function:
    code = Code(name, codec.unpacks(n, bits, signed))
    out, source = code.pointer_argument("out"), code.pointer_argument("in")
    read = top_aligned_fields(code, source, bits)
    with code.loop("eight fields", n // LANES):
        value = code(VSHR["s16" if signed else "u16"], read(), LANE_BITS - bits)
        code(VSTRW, value, out.at(step=VECTOR_BYTES))
    return code.finish()


def sample(name: str, n: int, bits: int) -> Function:
    """With the upper half of a field inverted, the sample is its count of ones, less bits / 2."""
    code = Code(name, codec.samples(n, bits))
    out, source = code.pointer_argument("out"), code.pointer_argument("in")
    read = top_aligned_fields(code, source, bits)
    upper_half = (1 << bits) - (1 << bits // 2)
    inversion, ones, twos = (broadcast(code, 16, mask) for mask in (upper_half, 0x5555, 0x3333))
    with code.loop("eight samples", n // LANES):
        counts = code(helium.VEOR, code(VSHR["u16"], read(), LANE_BITS - bits), inversion)
        # Count in pairs, then in nibbles; the multiplication sums the nibbles into the top one.
        for shift, mask, factor in ((1, ones, -1), (2, twos, -3)):
            upper = code(VAND, code(VSHR["u16"], counts, shift), mask)
            code(VMLA["s16"], counts, upper, code.constant(factor))
        total = code(VSHR["u16"], code(VMUL["i16"], counts, code.constant(0x1111)), 12)
        value = code(helium.VSUB["i16"], total, code.constant(bits // 2))
        code(VSTRW, value, out.at(step=VECTOR_BYTES))
    return code.finish()


def pack(name: str, n: int, bits: int, dropped: int | None = None, signed: bool = True) -> Function:
    """With `dropped`, it adds an offset first and drops that many low bits."""
    rounds, lowest = dropped is not None, dropped or 0
    code = Code(name, codec.packs(n, bits, dropped, signed))
    out, source = code.pointer_argument("out"), code.pointer_argument("in")
    if rounds:
        offset = code.argument()
        pack_loop(code, out, source, n, bits, lowest, lambda a: code(VADD["i16"], a, offset))
    else:
        pack_loop(code, out, source, n, bits)
    return code.finish()


def pack_loop(
    code: Code,
    out: Pointer,
    source: Pointer,
    n: int,
    bits: int,
    lowest: int = 0,
    convert: Callable[[Register], Register] = lambda value: value,
    lane_bits: int = LANE_BITS,
) -> None:
    """A lane holds a group of coefficients that fills whole bytes, so every shift is a constant."""
    group, size = 8 // math.gcd(bits, 8), lane_bits // 8
    lanes = VECTOR_BYTES // size
    group_bytes = group * bits // 8
    reads = tuple(size * group * lane for lane in range(lanes))
    writes = tuple(group_bytes * lane for lane in range(lanes))
    read_offsets, write_offsets = constant_vectors(code, lane_bits, reads, writes)

    with code.loop(f"{lanes} groups of {group}", n // (lanes * group), pipelined=False):
        byte, filled = None, 0  # the low `filled` bits of `byte` are ready
        for _ in range(group):
            value = code(gather(lane_bits, lane_bits), source.indexed(read_offsets, reads))
            code.advance(source, size)
            value, taken = convert(value), 0
            while taken < bits:
                shift = lowest + taken
                piece = code(VSHR[f"u{lane_bits}"], value, shift) if shift else value
                byte = code(helium.VSLI[str(lane_bits)], byte, piece, filled) if byte else piece
                count = min(8 - filled, bits - taken)
                taken, filled = taken + count, filled + count
                if filled == 8:
                    code(scatter(8, lane_bits), byte, out.indexed(write_offsets, writes))
                    code.advance(out, 1)
                    byte, filled = None, 0
        code.seek(source, size * group * lanes)
        code.seek(out, group_bytes * lanes)


def add_multiple(name: str, n: int, bits: int) -> Function:
    code = Code(name, codec.adds_multiple(n, bits))
    out, source, factor = code.pointer_argument("sum"), code.pointer_argument("a"), code.argument()
    with code.loop("eight coefficients", n // LANES):
        total = code(VLDRW, out.at())
        code(VMLA["s16"], total, code(VLDRW, source.at(step=VECTOR_BYTES)), factor)
        code(helium.VBIC_IMMEDIATE["i16"], total, 0x10000 - (1 << bits))
        code(VSTRW, total, out.at(step=VECTOR_BYTES))
    return code.finish()
