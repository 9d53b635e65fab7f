"""ML-DSA's samplers of secrets and of the challenge, as kernels/mldsa_sampling.py describes."""

from __future__ import annotations

from collections.abc import Sequence

from ringmul.generate.backends.helium.vectors import broadcast, constant_vectors
from ringmul.generate.kernels import compaction
from ringmul.generate.kernels import mldsa_sampling as sampling
from ringmul.generate.kernels.compaction import LANES
from ringmul.generate.kernels.mldsa import N
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import ByteCount, Function, Pointer, Register, Shifted
from ringmul.isa import helium, thumb
from ringmul.isa.helium import VECTOR_BYTES, VMUL, VSHR, VSTRW, VSUB, scatter, vldr, vstr


def judge_half_bytes(name: str) -> Function:
    """A multiplication moves a byte's halves to those of its word."""
    code = Code(name, sampling.JUDGES)
    halves, kept, block = map(code.pointer_argument, ("halves", "kept", "block"))
    limit = code.argument()
    mask, weights = constant_vectors(code, 16, [15] * LANES, [1 << k for k in range(LANES)])
    with code.loop("sixteen half bytes", sampling.GROUPS // 2):
        for _ in range(2):
            pairs = code(vldr(8, 32), block.at(step=LANES // 2))
            group = code(helium.VAND, code(VMUL["i32"], pairs, code.constant(1 + (1 << 12))), mask)
            code(vstr(8, 16), group, halves.at(step=LANES))
            verdicts = code(VSHR["u16"], code(VSUB["i16"], group, limit), 15)
            code(thumb.STRB, code(helium.VMLAV["u16"], verdicts, weights), kept.at(step=1))
    return code.finish()


def close_gaps(name: str) -> Function:
    """A store reaches no further than the load that it follows."""
    code = Code(name, sampling.CLOSES_GAPS)
    start, kept = code.pointer_argument("halves"), code.pointer_argument("kept")
    unread, end = (Pointer(code(thumb.MOV, start.register), part) for part in ("unread", "end"))
    table = code.table("offsets", compaction.scattering(1), 1)
    counts = code.table("counts", compaction.counts(), 1)
    with code.loop("eight half bytes", sampling.GROUPS):
        mask = code(thumb.LDRB, kept.at(step=1))
        row = Pointer(code(thumb.ADD, table.register, Shifted(mask, "lsl", 3)), table.buffer)
        offsets, group = code(vldr(8, 16), row.at()), code(vldr(8, 16), unread.at(step=LANES))
        code(scatter(8, 16), group, end.indexed(offsets, tuple(range(LANES))))
        count = code(thumb.LDRB, counts.indexed(mask, tuple(compaction.MASKS)))
        code.put(thumb.ADD, end.register, end.register, count)
    code.put(thumb.SUB, start.register, end.register, start.register)
    return code.finish()


def _turns(code: Code, count: Register) -> ByteCount:
    return ByteCount(code(thumb.LSL, count, VECTOR_BYTES.bit_length() - 1))


def _zero(code: Code) -> Register:
    return code(helium.VMOV_IMMEDIATE["i32"], 0)


def _follow_places(code: Code, out: Pointer, places: Pointer, weight: Register) -> None:
    """Each new place enters at the first lane, so the last step's is stored first."""
    followed = [_zero(code) for _ in range(sampling.FOLLOWED // VECTOR_BYTES)]
    i, ones = code(thumb.RSB, weight, N), code(helium.VMOV_IMMEDIATE["i8"], 1)
    with code.loop("a step", _turns(code, weight)):
        j = code(thumb.LDRB, places.at(step=1))
        distance, carry = code(thumb.SUB, i, j), code(thumb.MOV, j)
        for vector in followed:
            is_at_j = code(helium.VQSUB["u8"], ones, code(VSUB["i8"], vector, j))
            code(helium.VMLA["s8"], vector, is_at_j, distance)
            code(helium.VSHLC, vector, carry, 8)
        code.put(thumb.ADD, i, i, 1)
    for k, vector in enumerate(followed):
        lowered = code(VSHR["u8"], vector, sampling.ROTATION)
        rotated = code(helium.VSLI["8"], lowered, vector, 8 - sampling.ROTATION)
        code(VSTRW, rotated, out.at(k * VECTOR_BYTES))


def _word(code: Code, source: Pointer, at: int) -> Register:
    """Byte by byte, as it may have any alignment."""
    word = code(thumb.LDRB, source.at(at))
    for k in 1, 2, 3:
        word = code(thumb.ORR, word, Shifted(code(thumb.LDRB, source.at(at + k)), "lsl", 8 * k))
    return word


def _bitmaps(
    code: Code, places: Pointer, signs: Pointer, weight: Register
) -> list[Sequence[Register]]:
    """For each four words, their nonzero and their negative bits."""
    code.section()
    last = Pointer(code(thumb.ADD, places.register, weight), places.buffer)
    low_signs, high_signs = (_word(code, signs, at) for at in (0, 4))
    (starts,) = constant_vectors(code, 32, range(0, N // 2, 32))
    top = broadcast(code, 32, sampling.TOP_BIT)
    bitmaps: list[Sequence[Register]] = [(_zero(code), _zero(code)) for _ in range(2)]
    with code.loop("a place", _turns(code, weight)):
        place, sign = code(thumb.LDRB, last.at(-1)), code(thumb.AND, low_signs, 1)
        code.advance(last, -1)
        places_in_halves = place, code(thumb.SUB, place, N // 2)
        for own, (nonzero, negative) in zip(places_in_halves, bitmaps, strict=True):
            bit = code(helium.VSHL["u32"], top, code(VSUB["i32"], starts, own))
            code.put(helium.VORR, nonzero, nonzero, bit)
            code(helium.VMLA["s32"], negative, bit, sign)
        code.put(thumb.LSR, low_signs, low_signs, 1)
        code.put(thumb.ORR, low_signs, low_signs, Shifted(high_signs, "lsl", 31))
        code.put(thumb.LSR, high_signs, high_signs, 1)
    return bitmaps


def place_challenge(name: str) -> Function:
    code = Code(name, sampling.PLACES)
    c, places, signs = map(code.pointer_argument, ("c", "places", "signs"))
    weight = code.argument()
    _follow_places(code, c, places, weight)
    bitmaps = _bitmaps(code, c, signs, weight)
    with code.loop("eight coefficients", N // sampling.BITMAP_WORDS, pipelined=False):
        for nonzero, negative in bitmaps:
            magnitude, sign = code(VSHR["u32"], nonzero, 31), code(VSHR["s32"], negative, 31)
            code(VSTRW, code(helium.VORR, magnitude, sign), c.at(step=VECTOR_BYTES))
            for bitmap in nonzero, negative:
                code.put(VMUL["i32"], bitmap, bitmap, code.constant(2))
    return code.finish()
