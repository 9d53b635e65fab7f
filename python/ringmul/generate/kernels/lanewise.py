"""Kernels that treat every 32-bit coefficient alike, written once for all back ends.

    def double(lanes: Lanewise[V]) -> None:
        for at in lanes.sweep(256):
            lanes.store("a", at, lanes.shift_left(lanes.load("a", at), 1))

    LanewiseKernel(Signature("a = 2 a.", updates("a", INT32, 256)), double)

A back end's `Lanewise` writes one such kernel. Buffers and scalars go by their names in the
signature. Nothing here branches on a value or makes an address of one.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from ringmul.generate.kernels.lanes import ModularLanes
from ringmul.generate.plan import PlanError
from ringmul.generate.signature import Buffer, Signature

V = TypeVar("V")

WORD_BITS, WORD_BYTES = 32, 4
SIGN_BIT = WORD_BITS - 1
COUNTED_GROUP = 8  # a count that is an argument is a multiple of it


def require_quotients(estimate: Callable[[int], int], divisor: int, limit: int) -> None:
    """A rising `estimate` rounds ties down from 0 to `limit` if it does so around each of them."""
    ties = range(divisor // 2, limit, divisor)
    for a in 0, limit, *ties, *(tie + 1 for tie in ties):
        if estimate(a) != (a + divisor // 2 - 1) // divisor:
            raise PlanError(f"the quotient of {a} by {divisor} would be wrong")


def doubling_reciprocal(divisor: int, limit: int) -> tuple[int, int]:
    """The factor of a doubling high multiply, and the rounding shift that then gives a quotient."""
    shift = divisor.bit_length() - 8
    factor = ((1 << SIGN_BIT + shift) - 1) // divisor
    require_quotients(
        lambda a: (a * factor >> SIGN_BIT) + (1 << shift - 1) >> shift, divisor, limit
    )
    return factor, shift


class Lanewise(ModularLanes[V]):
    signature: Signature

    def buffer(self, name: str) -> Buffer:
        return next(one for one in self.signature.buffers if one.name == name)

    @abstractmethod
    def sweep(self, count: int) -> Iterator[int]:
        """A loop over so many elements. It yields where each vector of a turn starts."""

    @abstractmethod
    def load(self, buffer: str, at: int) -> V:
        """Words, or bytes that are widened. `at` may be any multiple of the sweep's count on."""

    @abstractmethod
    def store(self, buffer: str, at: int, value: V) -> None:
        """Words, or values from 0 to 127 as bytes."""

    @abstractmethod
    def unpack(self, bits: int, convert: Callable[[V], V]) -> None:
        """Fill the first buffer with what `convert` makes of the second's fields. If its count is
        text, the argument of that name has it."""

    @abstractmethod
    def pack(self, bits: int, convert: Callable[[V], V]) -> None:
        """Fill the first buffer with fields, which `convert` makes of the second's words."""

    @abstractmethod
    def constant(self, value: int) -> V: ...

    @abstractmethod
    def argument(self, name: str) -> V: ...

    @abstractmethod
    def shift_left(self, a: V, count: int) -> V: ...

    @abstractmethod
    def shift_right(self, a: V, count: int, signed: bool = True) -> V: ...

    @abstractmethod
    def masked(self, a: V, mask: V) -> V: ...

    @abstractmethod
    def cleared(self, a: V, mask: V) -> V: ...

    @abstractmethod
    def magnitude(self, a: V) -> V: ...

    @abstractmethod
    def raised(self, a: V, modulus: int) -> V:
        """From (-modulus, modulus) to [0, modulus)."""

    @abstractmethod
    def montgomery(self, terms: Sequence[Callable[[], tuple[V, V]]], modulus: int) -> V:
        """The sum of the products a b, divided by 2^32, within `montgomery_bound` plus 1. Each
        term loads its a, which is below the modulus in magnitude, and its b."""

    @abstractmethod
    def note_magnitude(self, a: V) -> None: ...

    @abstractmethod
    def return_whether_reached(self, bound: str | int) -> None:
        """Return 1 if a noted magnitude was at least this argument or number, and else 0."""

    @abstractmethod
    def count(self, a: V) -> None: ...

    @abstractmethod
    def return_count(self) -> None:
        """Return the sum of all that was counted."""

    def multiply_add(self, total: V, a: V, factor: int) -> V:
        """It may overwrite `total`."""
        combine = self.add if factor > 0 else self.subtract
        return combine(total, self.scale(a, abs(factor)))

    def shift_rounding(self, a: V, count: int) -> V:
        """To the nearest integer, and ties upward."""
        return self.shift_right(self.add(a, self.constant(1 << count - 1)), count)

    def above(self, a: V, limit: V) -> V:
        """-1 where a > limit, and else 0. Their difference fits a word."""
        return self.shift_right(self.subtract(limit, a), SIGN_BIT)

    def reduce(self, a: V, modulus: int) -> V:
        """For a modulus just below a power of two, by which it divides instead."""
        return self.multiply_add(a, self.shift_rounding(a, modulus.bit_length()), -modulus)

    def nearest_quotient(self, a: V, divisor: int, limit: int) -> V:
        """Of a from 0 to `limit` by an even divisor, with ties downward. The divisor's twos go
        first, which leaves room in a word for a product with the reciprocal of the rest."""
        twos, bias = (divisor & -divisor).bit_length() - 1, divisor // 2 - 1
        shift = (((1 << SIGN_BIT) - 1) // (limit // divisor + 1)).bit_length() - 1
        factor = -(-(1 << shift + twos) // divisor)
        require_quotients(lambda x: (x + bias >> twos) * factor >> shift, divisor, limit)
        shortened = self.shift_right(self.add(a, self.constant(bias)), twos)
        return self.shift_right(self.scale(shortened, factor), shift)


class LanewiseKernel(NamedTuple):
    signature: Signature
    write: Callable[[Lanewise[Any]], None]
