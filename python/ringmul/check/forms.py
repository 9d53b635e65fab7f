"""Exact integers: polynomials over numbered atoms, divided by a power of two."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

Monomial = tuple[int, ...]  # numbers of atoms, in order
Terms = dict[Monomial, int]


class Interval(NamedTuple):
    low: int
    high: int

    @staticmethod
    @cache
    def of_bits(bits: int, signed: bool) -> Interval:
        low = -(1 << bits - 1) if signed else 0
        return Interval(low, low + (1 << bits) - 1)

    @staticmethod
    def up_to(magnitude: int) -> Interval:
        return Interval(-magnitude, magnitude)

    @property
    def magnitude(self) -> int:
        return max(-self.low, self.high)

    def hull(self, other: Interval) -> Interval:
        return Interval(min(self.low, other.low), max(self.high, other.high))

    def within(self, other: Interval) -> bool:
        return other.low <= self.low and self.high <= other.high


class Form:
    """The sum of its terms, over 2^shift. Its value is an integer for every input."""

    __slots__ = ("shift", "terms")

    def __init__(self, terms: Terms, shift: int = 0) -> None:
        if 0 in terms.values():
            terms = {monomial: factor for monomial, factor in terms.items() if factor}
        if shift:
            used = 1 << shift
            for factor in terms.values():
                used |= factor
            if common := (used & -used).bit_length() - 1:
                terms = {monomial: factor >> common for monomial, factor in terms.items()}
                shift -= common
        self.terms, self.shift = terms, shift

    @staticmethod
    def of(constant: int) -> Form:
        return Form({(): constant})

    @property
    def constant(self) -> int | None:
        return self.terms.get((), 0) if len(self.terms) == (() in self.terms) else None

    @property
    def atom(self) -> int | None:
        """The number of the atom that this form is, if it is nothing more."""
        if len(self.terms) != 1 or self.shift:
            return None
        ((monomial, factor),) = self.terms.items()
        return monomial[0] if len(monomial) == factor == 1 else None

    def plus(self, other: Form, times: int = 1) -> Form:
        shift = max(self.shift, other.shift)
        lift = shift - self.shift
        terms = {m: f << lift for m, f in self.terms.items()} if lift else self.terms.copy()
        times <<= shift - other.shift
        for monomial, factor in other.terms.items():
            terms[monomial] = terms.get(monomial, 0) + factor * times
        return Form(terms, shift)

    def scaled(self, times: int) -> Form:
        return Form({m: factor * times for m, factor in self.terms.items()}, self.shift)

    def times(self, other: Form) -> Form:
        terms: Terms = {}
        for first, factor in self.terms.items():
            for second, by in other.terms.items():
                monomial = tuple(sorted(first + second)) if first and second else first + second
                terms[monomial] = terms.get(monomial, 0) + factor * by
        return Form(terms, self.shift + other.shift)
