"""Modular arithmetic on any lanes, with a bound beside each value.

A program that could overflow is refused. So a kernel that can be built has no overflow, whatever
its inputs within their bounds.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from ringmul.generate.kernels.bounds import Bounded, require, signed_limit
from ringmul.generate.kernels.lanes import ModularLanes
from ringmul.generate.kernels.reducers import Factor, Reducer

V = TypeVar("V")
Pair = tuple[Bounded[V], Bounded[V]]


class Policy(NamedTuple):
    """Where a field reduces."""

    makes_room: bool  # it reduces an operand of a sum that could overflow; else it refuses the sum
    plain_moduli: int = 0  # a product of up to so many moduli is left unreduced


WHEN_NEEDED = Policy(makes_room=True)
WHEN_ASKED = Policy(makes_room=False)  # for loops with no register to spare for a surprise


class Field(Generic[V]):
    def __init__(self, lanes: ModularLanes[V], reducer: Reducer, policy: Policy) -> None:
        self.lanes, self.reducer, self.policy = lanes, reducer, policy
        self.modulus, self.limit = reducer.modulus, signed_limit(lanes.bits)

    def factor(self, values: int | Iterable[int], tight: bool = False) -> Factor:
        """From one value, or one for each turn of the loop."""
        return Factor.of([values] if isinstance(values, int) else values, self.modulus, tight)

    def checked(self, what: str, lanes: V, bound: int) -> Bounded[V]:
        """Adopt the result of instructions that a lowering wrote itself."""
        return Bounded(lanes, require(what, bound, self.limit))

    def reduce(self, value: Bounded[V]) -> Bounded[V]:
        """In place."""
        value.bound = self.reducer.reduced_bound(value.bound)
        value.lanes = self.lanes.reduce(value.lanes, self.modulus)
        return value

    def cap(self, value: Bounded[V], ceiling: int) -> Bounded[V]:
        """Reduce a value if it is above the ceiling, and that helps."""
        return self.reduce(value) if value.bound > ceiling and self._gain(value) > 0 else value

    def within(self, value: Bounded[V], limit: int) -> Bounded[V]:
        """The same, but the limit must be met."""
        require("a reduced value", self.cap(value, limit).bound, limit)
        return value

    def _gain(self, value: Bounded[V]) -> int:
        return value.bound - self.reducer.reduced_bound(value.bound)

    def _fit(self, *terms: Bounded[V], more: int = 0, limit: int | None = None) -> int:
        """Make room for the sum of the terms and of `more`, and return its bound."""
        limit = min(limit or self.limit, self.limit)
        while (total := more + sum(term.bound for term in terms)) > limit:
            largest = max(terms, key=self._gain)
            if not self.policy.makes_room or 16 * self._gain(largest) < largest.bound:
                break
            self.reduce(largest)
        return require(f"a sum modulo {self.modulus}", total, limit)

    def add(self, a: Bounded[V], b: Bounded[V]) -> Bounded[V]:
        if not a.bound or not b.bound:
            return a if a.bound else b
        bound = self._fit(a, b)
        return Bounded(self.lanes.add(a.lanes, b.lanes), bound)

    def subtract(self, a: Bounded[V], b: Bounded[V]) -> Bounded[V]:
        if not b.bound:
            return a
        bound = self._fit(a, b)
        minuend = a.lanes if a.bound else self.lanes.zero()
        return Bounded(self.lanes.subtract(minuend, b.lanes), bound)

    def _is_plain(self, value: Bounded[V], factor: Factor) -> bool:
        if len(factor.values) > 1 or factor.tight:
            return not value.bound
        room = min(self.policy.plain_moduli * self.modulus, self.limit // 4)
        return factor.is_one or abs(factor.values[0]) * value.bound <= room

    def _product_bound(self, value: Bounded[V], factor: Factor) -> int:
        bound = self.reducer.product_bound(value.bound, factor)
        return require(f"a product modulo {self.modulus}", bound, self.limit)

    def multiply(self, value: Bounded[V], factor: Factor) -> Bounded[V]:
        if not self._is_plain(value, factor):
            bound = self._product_bound(value, factor)
            return Bounded(self.lanes.multiply(value.lanes, factor), bound)
        if factor.is_one or not value.bound:
            return value
        (plain,) = factor.values
        return Bounded(self.lanes.scale(value.lanes, plain), abs(plain) * value.bound)

    def butterfly(
        self, a: Bounded[V], b: Bounded[V], factor: Factor, limit: int | None = None
    ) -> Pair[V]:
        """Cooley and Tukey's: a + factor b and a - factor b, both within `limit`."""
        is_plain = self._is_plain(b, factor)
        if self.lanes.fuses_butterflies and a.bound and not is_plain:
            bound = self._fit(a, more=self._product_bound(b, factor), limit=limit)
            total, difference = self.lanes.butterfly(a.lanes, b.lanes, factor)
            return Bounded(total, bound), Bounded(difference, bound)
        product = self.multiply(b, factor)
        if not a.bound or not product.bound:
            return self.add(a, product), self.subtract(a, product)
        if is_plain:
            bound = self._fit(product, a, limit=limit)
        else:
            bound = self._fit(a, more=product.bound, limit=limit)
        total, difference = self.lanes.sum_and_difference(a.lanes, product.lanes)
        return Bounded(total, bound), Bounded(difference, bound)

    def mirrored_butterfly(self, a: Bounded[V], b: Bounded[V], factor: Factor) -> Pair[V]:
        """Gentleman and Sande's: a + b, and factor (a - b)."""
        total, difference = self.butterfly(a, b, self.factor(1))
        return total, self.multiply(difference, factor)
