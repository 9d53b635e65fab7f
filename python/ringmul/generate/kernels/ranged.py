"""NTT layers over vectors of any kind, which reduce a value only when it could overflow.

Both directions use Cooley-Tukey butterflies, whose values grow by addition and not by doubling. The
inverse is thus a cyclic transform, whose first twiddles are 1, followed by a twist.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from ringmul.algebra.ntt import Ntt, centred, rounded_quotient
from ringmul.generate.kernels.butterflies import RangeError

V = TypeVar("V")
F = TypeVar("F")
Factor = TypeVar("Factor", contravariant=True)


@dataclass(frozen=True)
class Ranged(Generic[V]):
    value: V
    bound: int  # of the magnitude in every lane


class Field(Protocol[V, Factor]):
    """Signed lanes modulo a prime."""

    largest: int  # the magnitude that a lane holds

    def add(self, a: V, b: V) -> V: ...

    def subtract(self, a: V, b: V) -> V: ...

    def multiply(self, a: Ranged[V], factor: Factor) -> Ranged[V]: ...

    def reduce(self, a: Ranged[V]) -> Ranged[V]: ...


def within(field: Field[V, F], a: Ranged[V], limit: int) -> Ranged[V]:
    """Reduce a value if it may pass `limit`."""
    if a.bound > limit:
        a = field.reduce(a)
    if a.bound > limit:
        raise RangeError(f"a reduced value reaches {a.bound}, and {limit} is allowed")
    return a


def butterfly(
    field: Field[V, F], low: Ranged[V], high: Ranged[V], factor: F | None, limit: int | None = None
) -> tuple[Ranged[V], Ranged[V]]:
    """Return low + factor high and low - factor high, both within `limit`. None stands for 1."""
    limit = limit or field.largest
    if factor is not None:
        high = field.multiply(high, factor)
    elif low.bound + high.bound > limit and 2 * high.bound > limit:
        high = field.reduce(high)
    low = within(field, low, limit - high.bound)
    bound = low.bound + high.bound
    return (
        Ranged(field.add(low.value, high.value), bound),
        Ranged(field.subtract(low.value, high.value), bound),
    )


def layer(
    field: Field[V, F],
    values: list[Ranged[V]],
    gap: int,
    factor: Callable[[int], F | None],
    limit: int | None = None,
) -> None:
    """Apply butterflies to values `gap` apart, in place. `factor` takes the index of the lower."""
    for low in range(len(values)):
        if not low & gap:
            pair = butterfly(field, values[low], values[low + gap], factor(low), limit)
            values[low], values[low + gap] = pair


# Below, `position` counts coefficients in an array that is transformed in place, and `distance` is
# that between the two inputs of a butterfly.


def forward_twiddle(ntt: Ntt, distance: int, position: int) -> int:
    return ntt.root((ntt.n + position) // (2 * distance))


def inverse_twiddle(ntt: Ntt, distance: int, position: int) -> int:
    exponent = position % distance // ntt.residue_length * (ntt.n // distance)
    return centred(pow(ntt.psi, -exponent, ntt.modulus), ntt.modulus)


def twist(ntt: Ntt, position: int) -> int:
    """The factor that turns the output of the inverse layers into a coefficient."""
    power = pow(ntt.psi, -(position // ntt.residue_length), ntt.modulus)
    return centred(power * pow(ntt.residues, -1, ntt.modulus), ntt.modulus)


def barrett_quotient(factor: int, modulus: int, bits: int) -> int:
    """The constant whose rounded, doubled high product with a is near a factor / modulus."""
    return rounded_quotient(factor << bits - 1, modulus)


def barrett_bound(bound: int, factor: int, modulus: int, bits: int) -> int:
    """Of a factor - modulus round(a quotient / 2^(bits - 1)), for |a| <= bound."""
    error = abs((factor << bits - 1) - barrett_quotient(factor, modulus, bits) * modulus)
    return (bound * error + (modulus << bits - 2)) >> bits - 1


def montgomery_bound(bound: int, modulus: int, bits: int) -> int:
    """Of a / 2^bits by signed Montgomery reduction, for |a| <= bound."""
    return (bound + (modulus << bits - 1)) >> bits


def require_exact(bound: int, true_bound: int, modulus: int) -> None:
    """A residue within `bound` equals the integer within `true_bound` if no other is so near."""
    if bound + true_bound >= modulus:
        raise RangeError(f"a residue up to {bound} modulo {modulus} does not fix the result")
