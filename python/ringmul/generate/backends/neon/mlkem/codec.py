"""Sampling, compression and the range check, over the bit fields of ../codec.py."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from ringmul.generate.backends.neon.codec import gather, kernel, store_group
from ringmul.generate.kernels import compaction, mlkem
from ringmul.generate.kernels.bit_fields import GROUP
from ringmul.generate.kernels.mlkem import FIELD_BITS, Update
from ringmul.generate.kernels.mlkem_lanes import LANE_BITS, compression_factor
from ringmul.generate.machine.aarch64_builder import AArch64Code
from ringmul.generate.machine.builder import chunks
from ringmul.generate.machine.code import Condition, Function, Pointer, Register
from ringmul.isa import aarch64, neon
from ringmul.isa.neon import VECTOR_BYTES

UPDATES = {Update.ADD: neon.ADD["8h"], Update.SUBTRACT: neon.SUB["8h"]}


def _top_fields(code: AArch64Code, packed: Pointer, groups: int, bits: int) -> Iterator[Register]:
    """Each group's fields at the top of their lanes, through loads that stay inside the groups."""
    load, size = (neon.LDR, VECTOR_BYTES) if bits > 8 else (neon.LDR_D, 8)
    windows: dict[int, Register] = {}
    for start in range(0, groups * bits, bits):
        at = min(start, groups * bits - size)
        if at not in windows:
            windows[at] = code(load, packed.at(at))
        yield gather(code, windows[at], start - at, bits)


def _read(
    code: AArch64Code, n: int, bits: int, update: Update, meaning: Callable[[Register], Register]
) -> Function:
    a, packed = code.pointer_argument("a"), code.pointer_argument("packed")
    groups = max(4, 8 // bits)
    with code.loop(f"{groups} groups", n // (GROUP * groups)):
        for group, fields in enumerate(_top_fields(code, packed, groups, bits)):
            value, at = meaning(fields), a.at(group * VECTOR_BYTES)
            if update in UPDATES:
                value = code(UPDATES[update], code(neon.LDR, at), value)
            code.put(neon.STR, value, at)
        code.advance(packed, groups * bits)
        code.advance(a, groups * VECTOR_BYTES)
    return code.finish()


def decompress(name: str, n: int, modulus: int, bits: int, update: Update) -> Function:
    code = kernel(name, mlkem.decompresses(bits, update))

    def scaled(fields: Register) -> Register:
        mask = code.vector_constant(((1 << bits) - 1) << (LANE_BITS - 1 - bits))
        fraction = code(neon.AND, code(neon.USHR["8h"], fields, 1), mask)
        return code(neon.SQRDMULH["8h"], fraction, code.vector_constant(modulus))

    return _read(code, n, bits, update, scaled)


def noise2(name: str, n: int, update: Update) -> Function:
    """A table turns sixteen nibbles at a time into signed bytes."""
    code = kernel(name, mlkem.samples_noise(2, update))
    a, packed = code.pointer_argument("a"), code.pointer_argument("packed")
    values = [(nibble & 3).bit_count() - (nibble >> 2).bit_count() for nibble in range(16)]
    with code.loop("four vectors", n // (4 * GROUP)):
        both = code(neon.LDR, packed.at(step=VECTOR_BYTES))
        nibbles = code(neon.AND, both, code.vector_constant(15, 1)), code(neon.USHR["16b"], both, 4)
        halves = [code(neon.TBL, code.vector_constant(values, 1), each) for each in nibbles]
        for form in neon.ZIP1["16b"], neon.ZIP2["16b"]:
            noise = code(form, *halves)
            if update is Update.ADD:
                low, high = code.pair(neon.LDP, a.at())
                wide = code(neon.SADDW["8b"], low, noise), code(neon.SADDW2["16b"], high, noise)
            else:
                wide = code(neon.SSHLL["8b"], noise, 0), code(neon.SSHLL2["16b"], noise, 0)
            code.put(neon.STP, *wide, a.at(step=2 * VECTOR_BYTES))
    return code.finish()


def pack(name: str, n: int) -> Function:
    """Each two fields make three bytes, which ST3 interleaves."""
    code = kernel(name, mlkem.PACKS)
    out, a = code.pointer_argument("out"), code.pointer_argument("a")
    with code.loop("four groups", n // (4 * GROUP)):
        pairs = [code.many(neon.LD2["8h"], a.at(step=2 * VECTOR_BYTES)) for _ in range(2)]
        starts = [code(neon.SLI["8h"], even, odd, FIELD_BITS) for even, odd in pairs]
        first, second = (code(form["16b"], *starts) for form in (neon.UZP1, neon.UZP2))
        third = code(neon.SHRN["8b"], pairs[0][1], LANE_BITS - FIELD_BITS)
        code(neon.SHRN2["16b"], third, pairs[1][1], LANE_BITS - FIELD_BITS)
        code.put(neon.ST3["16b"], first, second, third, out.at(step=3 * VECTOR_BYTES))
    return code.finish()


def compress(name: str, n: int, modulus: int, bits: int) -> Function:
    code = kernel(name, mlkem.compresses(bits))
    out, a = code.pointer_argument("out"), code.pointer_argument("a")
    factor, constant, groups = (
        compression_factor(modulus, bits, LANE_BITS - 1),
        code.vector_constant,
        4,
    )
    with code.loop(f"{groups} groups", n // (GROUP * groups)):
        for group in range(groups):
            value = code(neon.LDR, a.at(group * VECTOR_BYTES))
            quotient = code(neon.SQDMULH["8h"], value, constant(factor))
            remainder = code(neon.SHL["8h"], value, bits)
            code(neon.MLS["8h"], remainder, quotient, constant(modulus))
            short = code(neon.CMGT["8h"], remainder, constant(modulus // 2))
            rounded = code(neon.SUB["8h"], quotient, short)
            store_group(
                code, out, group * bits, code(neon.AND, rounded, constant((1 << bits) - 1)), bits
            )
        code.advance(a, groups * VECTOR_BYTES)
        code.advance(out, groups * bits)
    return code.finish()


def _verdicts(code: AArch64Code, modulus: int, vectors: Sequence[Register]) -> Register:
    """For up to four vectors, 16 bits each: a mask of the good fields, then their size in bytes."""
    weights = code.vector_constant([1 << lane | 2 << 8 for lane in range(GROUP)])
    limit = code.vector_constant(modulus)
    sums = [code(neon.AND, code(neon.CMHI["8h"], limit, each), weights) for each in vectors]
    for _ in range(3):
        sums = [code(neon.ADDP["8h"], two[0], two[-1]) for two in chunks(sums, 2)]
    return code(neon.FMOV_TO_CORE, *sums)


def accept(name: str, modulus: int, length: int) -> Function:
    code = kernel(name, mlkem.accepts(length))
    end, packed = code.pointer_argument("end"), code.pointer_argument("packed")
    table = code.table("compaction", compaction.gathering(2), 1)
    rows = tuple(range(0, 256 * VECTOR_BYTES, VECTOR_BYTES))
    tops = _top_fields(code, packed, length // FIELD_BITS, FIELD_BITS)
    fields = [code(neon.USHR["8h"], top, LANE_BITS - FIELD_BITS) for top in tops]
    fours = chunks(fields, 4)
    for four, verdicts in zip(fours, [_verdicts(code, modulus, one) for one in fours], strict=True):
        for k, vector in enumerate(four):
            mask, size = (code(aarch64.UBFX, verdicts, 16 * k + at, 8) for at in (0, 8))
            indices = code(neon.LDR, table.indexed(mask, rows, 4))
            code.put(neon.STR, code(neon.TBL, vector, indices), end.at())
            code.put(aarch64.ADD, end.register, end.register, size)
    return code.finish()


def out_of_range(name: str, n: int, modulus: int) -> Function:
    """The junk below a field cannot lift it past the next value."""
    code = kernel(name, mlkem.CHECKS_RANGE)
    packed, length, groups = code.pointer_argument("packed"), code.argument(), 8
    maxima = [code.vector_literal(0) for _ in range(2)]
    with code.repeat_while(f"{n} fields", Condition.HI):
        with code.loop(f"{groups} groups", n // (GROUP * groups), pipelined=False):
            for group, fields in enumerate(_top_fields(code, packed, groups, FIELD_BITS)):
                code.put(neon.UMAX["8h"], maxima[group % 2], maxima[group % 2], fields)
            code.advance(packed, groups * FIELD_BITS)
        code.put(aarch64.SUBS, length, length, n * FIELD_BITS // 8)
    limit = code.vector_literal(modulus << LANE_BITS - FIELD_BITS)
    wrong = code(neon.CMHS["8h"], code(neon.UMAX["8h"], *maxima), limit)
    code.returns(code(neon.FMOV_TO_CORE, code(neon.UMAXV["8h"], wrong)))
    return code.finish()
