"""The one type that carries a bound, and the one check against overflow."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from ringmul.generate.machine.code import Function
from ringmul.generate.plan import PlanError

V = TypeVar("V")


class RangeError(PlanError):
    """A value may leave the range that its lane or its next operation allows."""


@dataclass(eq=False)
class Bounded(Generic[V]):
    """A register or a C variable. A reduction changes it in place, for all who hold it."""

    lanes: V
    bound: int  # of the magnitude in every lane; 0 is a known zero, which needs no lanes


class Lowered(NamedTuple):
    """A kernel, with what the next one must be built for."""

    function: Function
    output_bound: int


def signed_limit(bits: int) -> int:
    """The largest magnitude that so many bits hold with either sign."""
    return (1 << (bits - 1)) - 1


HALFWORD_LIMIT, WORD_LIMIT = signed_limit(16), signed_limit(32)


def require(what: str, bound: int, limit: int) -> int:
    """Return the bound, if it is within the limit."""
    if bound > limit:
        raise RangeError(f"{what} may reach {bound}, and the limit is {limit}")
    return bound


def require_exact(bound: int, true_bound: int, modulus: int) -> None:
    """A residue within `bound` equals the integer within `true_bound` if no other is so near."""
    require(f"a residue modulo {modulus} that must fix the result", bound, modulus - 1 - true_bound)
