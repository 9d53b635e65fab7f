"""Operations on the lanes of a vector, which Helium and NEON share.

Each takes the arithmetic, the bits of a lane, and its sources. An accumulator comes first.
"""

from collections.abc import Callable, Iterable

from ringmul.check.arithmetic import Arithmetic
from ringmul.check.words import HALF_BITS, Half, Halves, Word

Operation = Callable[..., Word]


def elements(halves: Halves, bits: int) -> list[Halves]:
    step = bits // HALF_BITS
    return [halves[start : start + step] for start in range(0, len(halves), step)]


def lanes(arithmetic: Arithmetic, halves: Halves, bits: int) -> list[Word]:
    return [arithmetic.join(element) for element in elements(halves, bits)]


def vector(words: Iterable[Word], bits: int) -> list[Half]:
    places = range(bits // HALF_BITS)
    return [(word, place) for word in words for place in places]


def add(arithmetic: Arithmetic, bits: int, a: Word, b: Word) -> Word:
    return arithmetic.add(a, b)


def subtract(arithmetic: Arithmetic, bits: int, a: Word, b: Word) -> Word:
    return arithmetic.subtract(a, b)


def negate(arithmetic: Arithmetic, bits: int, a: Word) -> Word:
    return arithmetic.subtract(0, a)


def multiply(arithmetic: Arithmetic, bits: int, a: Word, b: Word) -> Word:
    return arithmetic.multiply(a, b, bits)


def multiply_add(arithmetic: Arithmetic, bits: int, total: Word, a: Word, b: Word) -> Word:
    return arithmetic.add(total, arithmetic.multiply(a, b, bits))


def multiply_high(arithmetic: Arithmetic, bits: int, a: Word, b: Word) -> Word:
    return arithmetic.divide(arithmetic.multiply(a, b, bits), bits)


def doubling(arithmetic: Arithmetic, bits: int, a: Word, b: Word) -> Word:
    return arithmetic.multiply_doubling(a, b, bits, rounds=False)


def rounding(arithmetic: Arithmetic, bits: int, a: Word, b: Word) -> Word:
    return arithmetic.multiply_doubling(a, b, bits, rounds=True)


def rounding_add(arithmetic: Arithmetic, bits: int, total: Word, a: Word, b: Word) -> Word:
    return arithmetic.multiply_doubling(a, b, bits, rounds=True, addend=total)


def unsigned_minimum(arithmetic: Arithmetic, bits: int, a: Word, b: Word) -> Word:
    return arithmetic.unsigned_minimum(a, b, bits)


def shift_left(arithmetic: Arithmetic, bits: int, a: Word, count: int) -> Word:
    return arithmetic.shift_left(a, count)


def shift_signed(arithmetic: Arithmetic, bits: int, a: Word, count: int) -> Word:
    return arithmetic.shift_right(a, count, bits, signed=True)


def shift_rounding(arithmetic: Arithmetic, bits: int, a: Word, count: int) -> Word:
    return arithmetic.shift_right(a, count, bits, signed=True, rounds=True)


def shift_unsigned(arithmetic: Arithmetic, bits: int, a: Word, count: int) -> Word:
    return arithmetic.shift_right(a, count, bits, signed=False)
