"""The field of a sweep: it also loads and stores rows, and gives results in [0, modulus)."""

from __future__ import annotations

from typing import Any

from ringmul.generate.kernels.bounds import Bounded, require
from ringmul.generate.kernels.field import Field, Policy
from ringmul.generate.planner.lanes import Lanes, Row
from ringmul.generate.planner.machine import Machine

Value = Bounded[Any]
ZERO: Value = Bounded(None, 0)
POLICY = Policy(makes_room=True, plain_moduli=3)


class SweepField(Field[Any]):
    lanes: Lanes[Any]

    def __init__(self, machine: Machine, lanes: Lanes[Any], modulus: int) -> None:
        require(f"a modulus in {machine.bits}-bit lanes", modulus, machine.largest_modulus)
        super().__init__(lanes, machine.reducer(modulus), POLICY)

    def load(self, row: Row, bound: int) -> Value:
        return Bounded(self.lanes.load(row), bound)

    def store(self, row: Row, value: Value) -> int:
        self.lanes.store(row, value.lanes if value.bound else self.lanes.zero())
        return value.bound

    def canonical(self, value: Value) -> Any:
        """Return lanes in [0, modulus)."""
        return self.lanes.lift(self.within(value, self.modulus - 1).lanes, self.modulus)

    def canonical_sum(self, a: Any, b: Any, sign: int = 1) -> Any:
        """a + b or a - b, all in [0, modulus). It needs no room above the modulus."""
        lanes, q = self.lanes, self.modulus
        total = lanes.add(lanes.offset(a, -q), b) if sign > 0 else lanes.subtract(a, b)
        return lanes.lift(total, q)
