"""Ways to multiply by a constant modulo q: the words that each stores, and the bound it leaves."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from ringmul.algebra.ntt import centred, rounded_quotient
from ringmul.generate.kernels.bounds import require, signed_limit


class Factor(NamedTuple):
    """A constant of a loop. It has a row for each turn, or one for all; a row has a value for each
    lane, or one for all. `tight` asks for the smallest result."""

    values: tuple[int, ...]  # row after row, centred
    modulus: int
    tight: bool = False
    width: int = 1  # of a row

    @classmethod
    def of(cls, values: Iterable[int], modulus: int, tight: bool = False) -> Factor:
        """From a value for each turn."""
        listed = tuple(centred(value, modulus) for value in values)
        return cls(listed[:1] if len(set(listed)) == 1 else listed, modulus, tight)

    @classmethod
    def by_lane(cls, rows: Iterable[Iterable[int]], modulus: int) -> Factor:
        """From the values of all lanes in each turn."""
        listed = [tuple(centred(value, modulus) for value in row) for row in rows]
        if all(len(set(row)) == 1 for row in listed):
            return cls.of((row[0] for row in listed), modulus)
        kept = listed[:1] if len(set(listed)) == 1 else listed
        return cls(tuple(value for row in kept for value in row), modulus, width=len(kept[0]))

    @classmethod
    def reducing(cls, modulus: int) -> Factor:
        """A reduction is a tight product by 1."""
        return cls((1,), modulus, tight=True)

    @property
    def turns(self) -> int:
        return len(self.values) // self.width

    @property
    def varies(self) -> bool:
        """From turn to turn."""
        return len(self.values) > self.width

    @property
    def is_one(self) -> bool:
        return self.values == (1,)

    def modulo(self, divisor: int) -> Factor:
        values = tuple(centred(value, divisor) for value in self.values)
        return self._replace(values=values, modulus=divisor)

    def row(self, turn: int, lanes: int = 1) -> tuple[int, ...]:
        start = turn * self.width if self.varies else 0
        return self.values[start : start + self.width] * (lanes // self.width)


class Reducer(ABC):
    """Tight factors, and so reductions, go to the reducer `tight` if there is one."""

    def __init__(self, modulus: int, operand_limit: int, tight: Reducer | None = None) -> None:
        self.modulus, self.operand_limit, self.tight = modulus, operand_limit, tight or self

    @abstractmethod
    def constants(self, value: int) -> tuple[int, ...]:
        """The words that stand for a centred value."""

    @abstractmethod
    def bound(self, operand: int, values: Sequence[int]) -> int:
        """Of a product by one of these centred values, or by any if none is given."""

    def words(self, factor: Factor, turn: int = 0, lanes: int = 1) -> tuple[int, ...]:
        """The first word of each lane, then the second of each, and so on."""
        reducer = self.tight if factor.tight else self
        by_lane = map(reducer.constants, factor.row(turn, lanes))
        return tuple(word for vector in zip(*by_lane, strict=True) for word in vector)

    def product_bound(self, operand: int, factor: Factor | None = None) -> int:
        """With no factor, it holds for all that are not tight."""
        reducer = self.tight if factor and factor.tight else self
        require("a factor's other operand", operand, reducer.operand_limit)
        return reducer.bound(operand, factor.values if factor else ())

    def reduced_bound(self, operand: int) -> int:
        return self.product_bound(operand, Factor.reducing(self.modulus))


class Quotient(IntEnum):
    """How a Barrett quotient is found. The value counts the halves by which it may be off."""

    ROUNDED = 1
    TRUNCATED = 2
    FROM_HALVES = 5  # three of the four products of 16-bit halves, two of them truncated


class Barrett(Reducer):
    """a w - q t, where t is about a w' / 2^precision, and w' = round(w 2^precision / q).

    From Becker et al., Neon NTT. Lanes have `bits` bits. A doubling high multiply, which is the
    default, gives a precision of one bit less.
    """

    def __init__(
        self,
        modulus: int,
        bits: int,
        precision: int | None = None,
        quotient: Quotient = Quotient.ROUNDED,
        tight: Reducer | None = None,
    ) -> None:
        super().__init__(modulus, signed_limit(bits) + 1, tight)
        self.precision, self.quotient = precision or bits - 1, quotient

    def scaled(self, value: int) -> int:
        return rounded_quotient(value << self.precision, self.modulus)

    def constants(self, value: int) -> tuple[int, ...]:
        return value, self.scaled(value)

    def error(self, values: Sequence[int]) -> int:
        """q times the largest error of a w'."""
        errors = (abs(centred(value << self.precision, self.modulus)) for value in values)
        return max(errors, default=self.modulus // 2)

    def bound(self, operand: int, values: Sequence[int]) -> int:
        return self.bound_for_error(operand, self.error(values))

    def bound_for_error(self, operand: int, error: int) -> int:
        from_quotient = (self.quotient * self.modulus) << (self.precision - 1)
        return (from_quotient + operand * error) >> self.precision


class QuickBarrett(Barrett):
    """Several values count as the worst there is, which spares the planner a look at each."""

    def error(self, values: Sequence[int]) -> int:
        return super().error(values if len(values) == 1 else ())


def montgomery_bound(total: int, modulus: int, bits: int) -> int:
    """Of a / 2^bits by signed Montgomery reduction, for a of double width with |a| <= total."""
    largest_multiple = modulus << (bits - 1)
    return (total + largest_multiple) >> bits


class Montgomery(Reducer):
    """The high halves of a w and of q (a w / q modulo 2^bits), with w scaled by 2^bits."""

    def __init__(self, modulus: int, bits: int, tight: Reducer | None = None) -> None:
        super().__init__(modulus, signed_limit(bits) + 1, tight)
        self.bits = bits

    def _scaled(self, value: int) -> int:
        return centred(value << self.bits, self.modulus)

    def constants(self, value: int) -> tuple[int, ...]:
        scaled = self._scaled(value)
        return scaled, scaled * pow(self.modulus, -1, 1 << self.bits)

    def bound(self, operand: int, values: Sequence[int]) -> int:
        largest = max((abs(self._scaled(value)) for value in values), default=self.modulus // 2)
        return montgomery_bound(operand * largest, self.modulus, self.bits)


class RoundingMontgomery(Reducer):
    """Algorithm 6 of Becker et al.: two rounded, doubled high products whose low halves cancel.

    They cancel unless both are ties, so the scaled factor is odd and an operand has a bit to spare.
    The bound is twice Barrett's, which costs extra reductions.
    """

    def __init__(self, modulus: int, bits: int) -> None:
        super().__init__(modulus, signed_limit(bits - 1), Barrett(modulus, bits))
        self.bits = bits

    def constants(self, value: int) -> tuple[int, ...]:
        q, radix = self.modulus, 1 << self.bits
        scaled = centred(value * radix // 2, q)
        if scaled % 2 == 0:
            scaled -= q if scaled > 0 else -q
        return centred(-scaled * pow(q, -1, radix), radix), scaled

    def bound(self, operand: int, values: Sequence[int]) -> int:
        return self.modulus + ((self.modulus * operand) >> (self.bits - 1)) + 1


class Plantard(Reducer):
    """With w' = round(w 2^bits / q), the low bits of a w' are the fractional part of a w / q. That
    times q, rounded, is the centred product itself (Huang et al., TCHES 2022)."""

    def __init__(self, modulus: int, bits: int, operand_limit: int) -> None:
        """`bits` is 32 or 64."""
        super().__init__(modulus, operand_limit)
        self.bits = bits

    def constants(self, value: int) -> tuple[int, ...]:
        """One word; or a signed low word, and the high word."""
        fraction = rounded_quotient(value << self.bits, self.modulus)
        if self.bits == 32:
            return (fraction,)
        low = centred(fraction, 1 << 32)
        return low, (fraction - low) >> 32

    def bound(self, operand: int, values: Sequence[int]) -> int:
        return self.modulus // 2


class EachPrime(Reducer):
    """For code that serves several primes in turn. Factors are taken modulo their product, and a
    bound is the worst among them."""

    def __init__(self, parts: Sequence[Reducer]) -> None:
        tight = [part.tight for part in parts]
        super().__init__(
            math.prod(part.modulus for part in parts),
            min(part.operand_limit for part in parts),
            None if tight == list(parts) else EachPrime(tight),
        )
        self.parts = parts

    def constants(self, value: int) -> tuple[int, ...]:
        """Those of each prime in turn."""
        return tuple(w for part in self.parts for w in part.constants(centred(value, part.modulus)))

    def bound(self, operand: int, values: Sequence[int]) -> int:
        return max(
            part.bound(operand, [centred(value, part.modulus) for value in values])
            for part in self.parts
        )
