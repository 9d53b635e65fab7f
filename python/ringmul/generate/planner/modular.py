"""Modular arithmetic on any lanes, with a bound beside each value.

An operand is reduced exactly where an operation would overflow without it, and a program that
still does not fit is refused. So a sweep that can be built has no overflow, whatever its inputs.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ringmul.generate.kernels.butterflies import RangeError
from ringmul.generate.planner.lanes import Factor, Lanes, Row
from ringmul.generate.planner.machine import Machine

PLAIN_PRODUCT = 3  # a product of up to this many moduli is not worth reducing


@dataclass(eq=False)
class Value:
    lanes: Any
    bound: int  # of the magnitude; 0 is a known zero, which has no lanes


ZERO = Value(None, 0)


class Modular:
    def __init__(self, machine: Machine, lanes: Lanes[Any], modulus: int) -> None:
        if modulus > machine.largest_modulus:
            raise RangeError(f"{machine.bits}-bit lanes cannot reduce modulo {modulus}")
        self.machine, self.lanes, self.modulus = machine, lanes, modulus

    def load(self, row: Row, bound: int) -> Value:
        return Value(self.lanes.load(row), bound)

    def store(self, row: Row, value: Value) -> int:
        self.lanes.store(row, value.lanes if value.bound else self.lanes.zero())
        return value.bound

    def reduced_bound(self, bound: int) -> int:
        return self.machine.reduced_bound(bound, self.modulus)

    def cap(self, value: Value, ceiling: int) -> Value:
        """Reduce in place if it is above the ceiling, and that helps."""
        if value.bound > ceiling and (bound := self.reduced_bound(value.bound)) < value.bound:
            value.lanes, value.bound = self.lanes.reduce(value.lanes, self.modulus), bound
        return value

    def _fit(self, *values: Value, more: int = 0) -> int:
        """Make room for a sum, and return its bound."""
        while (total := more + sum(value.bound for value in values)) > self.machine.limit:
            largest = max(values, key=lambda value: value.bound - self.reduced_bound(value.bound))
            if 16 * self.reduced_bound(largest.bound) > 15 * largest.bound:
                raise RangeError(f"a sum modulo {self.modulus} may overflow its lane")
            self.cap(largest, 0)
        return total

    def add(self, a: Value, b: Value) -> Value:
        if not a.bound or not b.bound:
            return a if a.bound else b
        bound = self._fit(a, b)
        return Value(self.lanes.add(a.lanes, b.lanes), bound)

    def subtract(self, a: Value, b: Value) -> Value:
        if not b.bound:
            return a
        bound = self._fit(a, b)
        return Value(self.lanes.subtract(a.lanes if a.bound else self.lanes.zero(), b.lanes), bound)

    def _is_plain(self, value: Value, factor: Factor) -> bool:
        if factor.varies or factor.tight:
            return not value.bound
        room = min(PLAIN_PRODUCT * self.modulus, self.machine.limit // 4)
        return factor.values == (1,) or abs(factor.values[0]) * value.bound <= room

    def multiply(self, value: Value, factors: Iterable[int], tight: bool = False) -> Value:
        factor = Factor.of(factors, self.modulus, tight)
        if not self._is_plain(value, factor):
            bound = self._product_bound(value, factor)
            return Value(self.lanes.multiply(value.lanes, factor), bound)
        plain = factor.values[0]
        if plain == 1 or not value.bound:
            return value
        return Value(self.lanes.scale(value.lanes, plain), abs(plain) * value.bound)

    def _product_bound(self, value: Value, factor: Factor) -> int:
        bound = self.machine.product_bound(value.bound, factor)
        if bound > self.machine.limit:
            raise RangeError(f"a product modulo {self.modulus} may overflow its lane")
        return bound

    def butterfly(self, a: Value, b: Value, factors: Sequence[int]) -> list[Value]:
        """a + w b, and a - w b."""
        factor = Factor.of(factors, self.modulus)
        if not a.bound or self._is_plain(b, factor):
            product = self.multiply(b, factors)
            difference = self.subtract(a, product)
            return [self.add(a, product), difference]
        bound = self._fit(a, more=self._product_bound(b, factor))
        return [Value(lanes, bound) for lanes in self.lanes.butterfly(a.lanes, b.lanes, factor)]

    def canonical(self, value: Value) -> Any:
        """Return lanes in [0, modulus)."""
        if self.cap(value, self.modulus - 1).bound >= self.modulus:
            raise RangeError(f"a reduction modulo {self.modulus} leaves {value.bound}")
        return self.lanes.lift(value.lanes, self.modulus)

    def canonical_sum(self, a: Any, b: Any, sign: int = 1) -> Any:
        """a + b or a - b, all in [0, modulus). It needs no room above the modulus."""
        lanes, q = self.lanes, self.modulus
        total = lanes.add(lanes.offset(a, -q), b) if sign > 0 else lanes.subtract(a, b)
        return lanes.lift(total, q)
