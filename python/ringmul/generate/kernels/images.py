"""The signatures of a multiplier that evaluates and interpolates modulo a power of two."""

from __future__ import annotations

from dataclasses import dataclass

from ringmul.algebra.striding import WAYS
from ringmul.generate.plan import Problem, StridingPlan
from ringmul.generate.signature import UINT16, Element, Signature, reads, updates, writes


@dataclass(frozen=True)
class Images:
    """Its values wrap around, so no buffer but the result has a bound."""

    problem: Problem
    element: Element
    length: int  # of an evaluated operand
    growth: int = 1  # a product is this many times as long
    coefficient: Element = UINT16

    @classmethod
    def of_striding(cls, plan: StridingPlan) -> Images:
        """The leaves follow a gap of one part, which lets both levels work in place."""
        return cls(plan.problem, UINT16, plan.problem.n // WAYS + plan.leaves * plan.leaf_length)

    def contract(self, prefix: str) -> dict[str, Signature]:
        return {
            f"{prefix}_evaluate": self.evaluate,
            f"{prefix}_multiply": self.leaves(accumulates=False),
            f"{prefix}_accumulate": self.leaves(accumulates=True),
            f"{prefix}_interpolate": self.interpolate,
        }

    @property
    def evaluate(self) -> Signature:
        image = writes("image", self.element, self.length)
        a = reads("a", self.coefficient, self.problem.n)
        return Signature("Splits a into leaves.", image, a)

    def leaves(self, accumulates: bool) -> Signature:
        a, b = (reads(name, self.element, self.length) for name in "ab")
        result = updates("sum" if accumulates else "a", self.element, self.growth * self.length)
        if accumulates:
            return Signature("Leaf by leaf, sum += a b.", result, a, b)
        return Signature("Leaf by leaf, a = a b.", result, b)

    @property
    def interpolate(self) -> Signature:
        return Signature(
            f"r = sum modulo 2^{self.problem.bits}. It overwrites sum.",
            writes("r", UINT16, self.problem.n, range(1 << self.problem.bits)),
            updates("sum", self.element, self.growth * self.length),
        )
