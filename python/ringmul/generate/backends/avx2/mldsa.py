"""ML-DSA's samplers of secrets and of the challenge, as kernels/mldsa_sampling.py describes."""

from __future__ import annotations

from ringmul.generate.backends.avx2 import intrinsics as x86
from ringmul.generate.ctext.source import Pointer, Source, Value
from ringmul.generate.kernels import compaction
from ringmul.generate.kernels import mldsa_sampling as sampling
from ringmul.generate.kernels.compaction import LANES
from ringmul.generate.kernels.mldsa import N

VECTOR_BYTES = 32


def judge_half_bytes(file: Source, name: str) -> None:
    with file.function(name, sampling.JUDGES) as (halves, kept, block, limit):
        limits = file(x86.BROADCAST[8], Value(f"(char){limit}"))
        for at in sampling.WINDOWS:
            both = file(x86.HALFWORDS_FROM_BYTES, file.load(block + at, 16))
            spread = file(x86.OR, both, file(x86.SHIFT_LEFT[16], both, 4))
            values = file(x86.AND, spread, file.constant(15, 8))
            file.store(halves + 2 * at, values)
            masks = file(x86.BYTE_SIGNS, file(x86.GREATER[8], limits, values))
            file.store_scalar(kept + 2 * at // LANES, masks, VECTOR_BYTES // LANES)


def close_gaps(file: Source, name: str) -> None:
    """A store reaches no further than the load that it follows."""
    indices = file.table(compaction.gathering(1), 8, "indices")
    counts = file.table(compaction.counts(), 8, "counts")
    with file.function(name, sampling.CLOSES_GAPS) as (halves, kept):
        file.line(f"uint8_t *end = {halves};")
        with file.loop(sampling.GROUPS // 2) as turn:
            for k in 2 * turn, 2 * turn + 1:
                mask = file.variable(Value(f"{kept}[{k}]", "size_t"), "mask")
                order = file.load(Pointer(f"{indices} + {LANES} * {mask}"), LANES)
                group = file(x86.SHUFFLE_HALF, file.load(halves + LANES * k, LANES), order)
                file.store(Pointer("end"), group, LANES)
                file.line(f"end += {counts}[{mask}];")
        file.line(f"return (size_t)(end - {halves});")


def _follow_places(file: Source, out: Pointer, places: Pointer, weight: Value) -> None:
    """Lane k takes its place in step k, and holds junk before. As j <= i, a maximum moves it."""
    starts = range(0, sampling.FOLLOWED, VECTOR_BYTES)
    first = file(x86.BROADCAST[8], Value(f"(char)({N} - {weight})"))
    numbers = [file.constant(range(start, start + VECTOR_BYTES), 8) for start in starts]
    own_steps = [file(x86.ADD[8], first, one) for one in numbers]
    followed, i = [file.variable(first, "followed") for _ in starts], file.variable(first, "i")
    with file.loop(weight) as step:
        j = file(x86.BROADCAST[8], Value(f"(char){places}[{step}]"))
        for vector, own in zip(followed, own_steps, strict=True):
            to_i = file(x86.AND, file(x86.EQUAL[8], vector, j), i)
            moved = file(x86.MAX_UNSIGNED[8], vector, to_i)
            file.assign(vector, file(x86.SELECT_BYTES, moved, j, file(x86.EQUAL[8], own, i)))
        file.assign(i, file(x86.ADD[8], i, file.constant(1, 8)))
    low_bits = file.constant(0xFF >> sampling.ROTATION, 8)
    for start, vector in zip(starts, followed, strict=True):
        low = file(x86.AND, file(x86.SHIFT_RIGHT[16], vector, sampling.ROTATION), low_bits)
        high = file(x86.AND_NOT, low_bits, file(x86.SHIFT_LEFT[16], vector, 8 - sampling.ROTATION))
        file.store(out + start, file(x86.OR, low, high))


def _bitmaps(file: Source, places: Pointer, signs: Pointer, weight: Value) -> list[Value]:
    sign_bits = file.variable(file(x86.QUARTER_IN_ALL, file.load(signs, sampling.SIGN_BYTES)))
    nonzero, negative = bitmaps = [file.variable(file(x86.ZERO), "bitmap") for _ in range(2)]
    with file.loop(weight) as step:
        place = file(x86.BROADCAST[8], Value(f"(char){places}[{step}]"))
        count = file(x86.SUB[8], place, file.constant(range(0, N, 32), 32))
        count = file(x86.AND, count, file.constant(0xFF, 32))
        bit = file(x86.SHIFT_RIGHT_EACH[32], file.constant(sampling.TOP_BIT, 32), count)
        one = file.constant(1, 64)
        is_negative = file(x86.EQUAL[64], file(x86.AND, sign_bits, one), one)
        file.assign(sign_bits, file(x86.SHIFT_RIGHT[64], sign_bits, 1))
        file.assign(nonzero, file(x86.OR, nonzero, bit))
        file.assign(negative, file(x86.OR, negative, file(x86.AND, bit, is_negative)))
    return bitmaps


def place_challenge(file: Source, name: str) -> None:
    with file.function(name, sampling.PLACES) as (c, places, signs, weight):
        final_places, steps = Pointer(f"((uint8_t *){c})"), Value(weight.name)
        _follow_places(file, final_places, places, steps)
        nonzero, negative = bitmaps = _bitmaps(file, final_places, signs, steps)
        with file.loop(N // sampling.BITMAP_WORDS) as row:
            magnitude = file(x86.SHIFT_RIGHT[32], nonzero, 31)
            sign = file(x86.SHIFT_RIGHT_SIGNED[32], negative, 31)
            file.store(c + sampling.BITMAP_WORDS * row, file(x86.OR, magnitude, sign))
            for bitmap in bitmaps:
                file.assign(bitmap, file(x86.ADD[32], bitmap, bitmap))
