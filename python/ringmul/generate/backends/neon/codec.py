"""Packing, rounding and binomial sampling at any width, a group of eight coefficients to a vector.

No access reaches outside the packed bytes.
"""

from __future__ import annotations

from collections.abc import Callable

from ringmul.generate.kernels import bit_fields, codec
from ringmul.generate.kernels.bit_fields import GROUP
from ringmul.generate.machine.aarch64_builder import AArch64Code
from ringmul.generate.machine.code import Function, Lane, Pointer, Register
from ringmul.generate.signature import (
    Signature,
)
from ringmul.isa import neon
from ringmul.isa.neon import VECTOR_BYTES

STORES = {1: neon.STR_B, 2: neon.STR_H, 4: neon.STR_S, 8: neon.STR_D}


def kernel(name: str, signature: Signature) -> AArch64Code:
    """It leaves its registers to the caller's wipe."""
    return AArch64Code(name, signature, clears_vectors=False)


def gather(code: AArch64Code, window: Register, start: int, bits: int) -> Register:
    """Bring to the top of each lane a field of the group at byte `start`."""
    upper, *lower = bit_fields.gathers(bits)
    pairs = code(neon.TBL, window, code.vector_constant(upper.indices(start), 1))
    powers = code.vector_constant([1 << shift for shift in upper.shifts])
    fields = code(neon.MUL["8h"], pairs, powers) if any(upper.shifts) else pairs
    for part in lower:
        pairs = code(neon.TBL, window, code.vector_constant(part.indices(start), 1))
        moved = code(neon.USHL["8h"], pairs, code.vector_constant(part.shifts))
        fields = code(neon.ORR, fields, moved)
    return fields


def _read(
    code: AArch64Code, n: int, bits: int, convert: Callable[[Register], Register]
) -> Function:
    """Store what `convert` makes of fields at the top of their lanes."""
    out, packed = code.pointer_argument("out"), code.pointer_argument("packed")
    load, size = (neon.LDR, VECTOR_BYTES) if bits > 8 else (neon.LDR_D, 8)
    groups = max(4, 1 << (-(-size // bits) - 1).bit_length())  # a turn holds a whole load
    with code.loop(f"{groups} groups", n // (GROUP * groups)):
        windows: dict[int, Register] = {}
        for group in range(groups):
            at = min(group * bits, groups * bits - size)
            if at not in windows:
                windows[at] = code(load, packed.at(at))
            fields = gather(code, windows[at], group * bits - at, bits)
            code.put(neon.STR, convert(fields), out.at(group * VECTOR_BYTES))
        code.advance(packed, groups * bits)
        code.advance(out, groups * VECTOR_BYTES)
    return code.finish()


def unpack(name: str, n: int, bits: int, signed: bool = False) -> Function:
    code = kernel(name, codec.unpacks(n, bits, signed))
    shift = neon.SSHR if signed else neon.USHR
    return _read(code, n, bits, lambda fields: code(shift["8h"], fields, 16 - bits))


def sample(name: str, n: int, bits: int) -> Function:
    """The ones in the lower half minus those in the upper are, with the upper half inverted, the
    ones in the field minus half its width."""
    half = bits // 2
    code = kernel(name, codec.samples(n, bits))

    def convert(fields: Register) -> Register:
        low = code(neon.USHR["8h"], fields, 16 - bits)
        flipped = code(neon.EOR, low, code.vector_constant(((1 << half) - 1) << half))
        ones = code(neon.CNT, flipped)
        ones = code(neon.UADDLP["16b"], ones) if bits > 8 else ones
        return code(neon.SUB["8h"], ones, code.vector_constant(half))

    return _read(code, n, bits, convert)


def store_group(
    code: AArch64Code, out: Pointer, at: int, fields: Register, bits: int, dropped: int = 0
) -> None:
    """Neighbours meet at the boundary between them: first of 16-bit lanes, then of 32-bit ones."""
    gap = 16 - bits
    pairs = code(neon.USHL["8h"], fields, code.vector_constant([gap - dropped, -dropped] * 4))
    store_pairs(code, out, at, pairs, bits, gap)


def store_pairs(
    code: AArch64Code, out: Pointer, at: int, fields: Register, bits: int, lowest: int = 0
) -> None:
    """Each 32-bit lane holds two fields of a group, from bit `lowest`, and nothing else."""
    wide_gap = 32 - 2 * bits
    steps = (
        ("4s", 4, [wide_gap - lowest, -lowest] * 2),
        ("2d", 8, [-wide_gap, bit_fields.second_half_shift(bits) - wide_gap]),
    )
    for shape, size, shifts in steps:
        fields = code(neon.USHL[shape], fields, code.vector_constant(shifts, size))
    parts = [code(neon.TBL, fields, code.vector_constant(i, 1)) for i in bit_fields.scatters(bits)]
    group = parts[0] if len(parts) == 1 else code(neon.ORR, *parts)
    size = bit_fields.store_size(bits)
    code.put(STORES[size], group, out.at(at))
    if bits > size:
        code.put(STORES[size], code(neon.DUP_LANE["2d"], Lane(group, 1)), out.at(at + bits - size))


def pack(name: str, n: int, bits: int, dropped: int | None = None) -> Function:
    """With `dropped`, it takes an offset to add, and then drops that many low bits."""
    code = kernel(name, codec.packs(n, bits, dropped))
    out, values = code.pointer_argument("out"), code.pointer_argument("values")
    offset = None if dropped is None else code(neon.DUP["8h"], code.argument())
    groups, dropped = 4, dropped or 0
    with code.loop(f"{groups} groups", n // (GROUP * groups)):
        for group in range(groups):
            fields = code(neon.LDR, values.at(group * VECTOR_BYTES))
            fields = code(neon.ADD["8h"], fields, offset) if offset else fields
            fields = code(neon.AND, fields, code.vector_constant(((1 << bits) - 1) << dropped))
            store_group(code, out, group * bits, fields, bits, dropped)
        code.advance(values, groups * VECTOR_BYTES)
        code.advance(out, groups * bits)
    return code.finish()


def add_multiple(name: str, n: int, bits: int) -> Function:
    code = kernel(name, codec.adds_multiple(n, bits))
    total, a = code.pointer_argument("sum"), code.pointer_argument("a")
    factor = code(neon.DUP["8h"], code.argument())
    with code.loop("Two vectors", n // (2 * GROUP)):
        sums, terms = code.pair(neon.LDP, total.at()), code.pair(neon.LDP, a.at(step=32))
        mask = code.vector_constant((1 << bits) - 1)
        results = [
            code(neon.AND, code(neon.MLA["8h"], each, term, factor), mask)
            for each, term in zip(sums, terms, strict=True)
        ]
        code.put(neon.STP, *results, total.at(step=32))
    return code.finish()
