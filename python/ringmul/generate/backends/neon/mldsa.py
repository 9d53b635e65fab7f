"""ML-DSA's samplers of secrets and of the challenge, as kernels/mldsa_sampling.py describes."""

from __future__ import annotations

from collections.abc import Sequence

from ringmul.generate.backends.neon.codec import kernel
from ringmul.generate.kernels import compaction
from ringmul.generate.kernels import mldsa_sampling as sampling
from ringmul.generate.kernels.compaction import LANES
from ringmul.generate.kernels.mldsa import N
from ringmul.generate.machine.aarch64_builder import AArch64Code
from ringmul.generate.machine.builder import chunks
from ringmul.generate.machine.code import Function, Iterations, Pointer, Register
from ringmul.isa import aarch64, neon
from ringmul.isa.neon import VECTOR_BYTES


def judge_half_bytes(name: str) -> Function:
    code = kernel(name, sampling.JUDGES)
    halves, kept, block = map(code.pointer_argument, ("halves", "kept", "block"))
    limit = code(neon.DUP["16b"], code.argument())
    weights = [code.vector_constant([1 << 2 * k + odd for k in range(4)] * 4, 1) for odd in (0, 1)]
    for at in sampling.WINDOWS:
        both = code(neon.LDR, block.at(at))
        parts = code(neon.AND, both, code.vector_constant(15, 1)), code(neon.USHR["16b"], both, 4)
        in_order = (code(form["16b"], *parts) for form in (neon.ZIP1, neon.ZIP2))
        code.put(neon.STP, *in_order, halves.at(2 * at))
        verdicts = (code(neon.CMHI["16b"], limit, part) for part in parts)
        masks = code(
            neon.ORR, *(code(neon.AND, *two) for two in zip(verdicts, weights, strict=True))
        )
        for _ in range(2):
            masks = code(neon.ADDP["16b"], masks, masks)
        code.put(neon.STR_S, masks, kept.at(2 * at // LANES))
    return code.finish()


def close_gaps(name: str) -> Function:
    """A store reaches no further than the load that it follows."""
    code = kernel(name, sampling.CLOSES_GAPS)
    start, kept = code.pointer_argument("halves"), code.pointer_argument("kept")
    unread, end = (Pointer(code(aarch64.MOV, start.register), part) for part in ("unread", "end"))
    indices = code.table("indices", compaction.gathering(1), 1)
    counts = code.table("counts", compaction.counts(), 1)
    rows = tuple(LANES * mask for mask in compaction.MASKS)
    with code.loop("sixteen half bytes", sampling.GROUPS // 2):
        for k, group in enumerate(code.pair(neon.LDP_D, unread.at(step=2 * LANES))):
            mask = code(aarch64.LDRB, kept.at(k))
            order = code(neon.LDR_D, indices.indexed(mask, rows, 3))
            code.put(neon.STR_D, code(neon.TBL, group, order), end.at())
            count = code(aarch64.LDRB, counts.indexed(mask, tuple(compaction.MASKS)))
            code.put(aarch64.ADD, end.register, end.register, count)
        code.advance(kept, 2)
    code.returns(code(aarch64.SUB, end.register, start.register))
    return code.finish()


def _follow_places(code: AArch64Code, out: Pointer, places: Pointer, weight: Register) -> None:
    """Each new place enters at the first lane, so the last step's is stored first."""
    followed = [code.vector_literal(0) for _ in range(sampling.FOLLOWED // VECTOR_BYTES)]
    i = code(neon.DUP["16b"], code(aarch64.NEG, weight))
    with code.loop("a step", Iterations(code(aarch64.MOV, weight))):
        j = code(neon.LD1R["16b"], places.at(step=1))
        for vector in followed:
            code(neon.BIT, vector, i, code(neon.CMEQ["16b"], vector, j))
        for below, vector in reversed(list(zip([j, *followed], followed, strict=False))):
            code.put(neon.EXT, vector, below, vector, VECTOR_BYTES - 1)
        code.put(neon.ADD["16b"], i, i, code.vector_constant(1, 1))
    for k, vector in enumerate(followed):
        lowered = code(neon.USHR["16b"], vector, sampling.ROTATION)
        rotated = code(neon.SLI["16b"], lowered, vector, 8 - sampling.ROTATION)
        code.put(neon.STR, rotated, out.at(k * VECTOR_BYTES))


def _bitmaps(
    code: AArch64Code, places: Pointer, signs: Pointer, weight: Register
) -> list[Sequence[Register]]:
    """For each four words, their nonzero and their negative bits. A shift reads only one byte."""
    last = Pointer(code(aarch64.ADD, places.register, weight), places.buffer)
    sign_bits = code(neon.LD1R["2d"], signs.at())
    starts = chunks(range(0, N, 32), 4)
    bitmaps: list[Sequence[Register]] = [[code.vector_literal(0) for _ in range(2)] for _ in starts]
    with code.loop("a place", Iterations(weight)):
        code.advance(last, -1)
        place = code(neon.LD1R["16b"], last.at())
        is_negative = code(neon.CMTST["2d"], sign_bits, code.vector_constant(1, 8))
        code.put(neon.USHR["2d"], sign_bits, sign_bits, 1)
        for start, (nonzero, negative) in zip(starts, bitmaps, strict=True):
            count = code(neon.SUB["16b"], code.vector_constant(start, 4), place)
            bit = code(neon.USHL["4s"], code.vector_constant(sampling.TOP_BIT, 4), count)
            code.put(neon.ORR, nonzero, nonzero, bit)
            code.put(neon.ORR, negative, negative, code(neon.AND, bit, is_negative))
    return bitmaps


def place_challenge(name: str) -> Function:
    code = kernel(name, sampling.PLACES)
    c, places, signs = map(code.pointer_argument, ("c", "places", "signs"))
    weight = code.argument()
    _follow_places(code, c, places, weight)
    bitmaps = _bitmaps(code, c, signs, weight)
    with code.loop("eight coefficients", N // sampling.BITMAP_WORDS, pipelined=False):
        values = [
            code(neon.ORR, code(neon.USHR["4s"], nonzero, 31), code(neon.CMLT["4s"], negative, 0))
            for nonzero, negative in bitmaps
        ]
        code.put(neon.STP, *values, c.at(step=2 * VECTOR_BYTES))
        for bitmap in (one for both in bitmaps for one in both):
            code.put(neon.ADD["4s"], bitmap, bitmap, bitmap)
    return code.finish()
