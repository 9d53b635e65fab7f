"""What ML-KEM's NEON and AVX2 kernels share: Barrett arithmetic in 16-bit lanes with its bounds,
and NTT layers over vectors that remember which coefficient each lane holds.

A lowering only says how it loads, shuffles and stores. The twiddles follow from the places.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from ringmul.algebra.ntt import Ntt, centred, rounded_quotient
from ringmul.generate.kernels import ranged
from ringmul.generate.kernels.mlkem import HALFWORD_LIMIT, require
from ringmul.generate.kernels.ranged import Ranged

V = TypeVar("V")
Factors = tuple[tuple[int, ...], ...]  # by turn of the loop, then by lane
Places = tuple[int, ...]  # the coefficient in each lane, in the loop's first turn

LANE_BITS = 16
MONTGOMERY = 1 << LANE_BITS
RANKS = (2, 3, 4)
LARGEST_FIELD = 4095  # of an unpacked key


def product_bound(modulus: int, bound: int, factors: Sequence[int]) -> int:
    require("a factor's other operand", bound, HALFWORD_LIMIT + 1)
    return max(
        ranged.barrett_bound(bound, centred(factor, modulus), modulus, LANE_BITS)
        for factor in factors
    )


def require_short_reduction(modulus: int) -> None:
    """Multiplying any halfword by 1 must leave less than the modulus in magnitude."""
    require("a reduced value", product_bound(modulus, HALFWORD_LIMIT + 1, [1]), modulus - 1)


class Barrett(ABC, Generic[V]):
    """A `ranged.Field`. A product is a w - q round(a w' / 2^15), for w' near 2^15 w / q."""

    largest = HALFWORD_LIMIT

    def __init__(self, modulus: int) -> None:
        self.modulus = modulus

    @abstractmethod
    def add(self, a: V, b: V) -> V: ...

    @abstractmethod
    def subtract(self, a: V, b: V) -> V: ...

    @abstractmethod
    def fetch(self, factors: Factors) -> tuple[V, V]:
        """This turn's w and w'."""

    @abstractmethod
    def times(self, a: V, plain: V, quotient: V) -> V: ...

    @abstractmethod
    def reduced(self, a: V) -> V:
        """a times 1."""

    def quotient(self, factor: int) -> int:
        return ranged.barrett_quotient(factor, self.modulus, LANE_BITS)

    def words(self, factors: Sequence[int]) -> list[int]:
        """Each w, then each w'."""
        plain = [centred(factor, self.modulus) for factor in factors]
        return plain + [self.quotient(factor) for factor in plain]

    def multiply(self, a: Ranged[V], factor: Factors) -> Ranged[V]:
        bound = product_bound(self.modulus, a.bound, [one for turn in factor for one in turn])
        return Ranged(self.times(a.value, *self.fetch(factor)), bound)

    def reduce(self, a: Ranged[V]) -> Ranged[V]:
        return Ranged(self.reduced(a.value), product_bound(self.modulus, a.bound, [1]))


class TwiddleTables:
    """Those of one loop: `fixed` for every turn, and `moving`, read one pair further each turn."""

    def __init__(self, fixed: list[int], moving: list[int]) -> None:
        self.fixed, self.moving = fixed, moving

    def add(self, rows: Sequence[list[int]]) -> tuple[bool, int]:
        """Take each turn's words. Return whether they move, and the index of the first."""
        moves = any(row != rows[0] for row in rows)
        table = self.moving if moves else self.fixed
        start = len(table)
        table.extend(word for row in (rows if moves else rows[:1]) for word in row)
        return moves, start


@dataclass(frozen=True)
class Shuffle(Generic[V]):
    """Makes two vectors from two. `lanes` numbers, for both results, the lanes of both sources."""

    apply: Callable[[V, V], tuple[V, V]]
    lanes: Sequence[int]


def lanes_of(units: Sequence[int], width: int) -> list[int]:
    """A permutation of units of `width` lanes, as one of lanes."""
    return [unit * width + lane for unit in units for lane in range(width)]


class Pass(Generic[V]):
    """The vectors of one turn of a loop. Each turn works `stride` coefficients further on."""

    def __init__(self, ntt: Ntt, field: Barrett[V], turns: int, stride: int) -> None:
        self.ntt, self.field = ntt, field
        self.shifts = range(0, turns * stride, stride)
        self.vectors: dict[Places, Ranged[V]] = {}

    def take(self, places: Sequence[int], value: V, bound: int) -> None:
        self.vectors[tuple(places)] = Ranged(value, bound)

    def give(self, places: Sequence[int]) -> V:
        """The vector that holds exactly these coefficients."""
        return self.vectors[tuple(places)].value

    @property
    def bound(self) -> int:
        return max(vector.bound for vector in self.vectors.values())

    def _pairs(self, distance: int) -> list[tuple[Places, Places]]:
        lows = [places for places in sorted(self.vectors) if not places[0] & distance]
        return [(low, tuple(place + distance for place in low)) for low in lows]

    def _factors(self, places: Places, factor: Callable[[int], int]) -> Factors:
        return tuple(tuple(factor(place + shift) for place in places) for shift in self.shifts)

    def layer(self, distance: int, inverse: bool) -> None:
        twiddle = ranged.inverse_twiddle if inverse else ranged.forward_twiddle
        for low, high in self._pairs(distance):
            factors = self._factors(low, lambda place: twiddle(self.ntt, distance, place))
            trivial = {one for turn in factors for one in turn} == {1}
            self.vectors[low], self.vectors[high] = ranged.butterfly(
                self.field, self.vectors[low], self.vectors[high], None if trivial else factors
            )

    def exchange(self, distance: int, shuffle: Shuffle[V]) -> None:
        """Shuffle each two vectors whose coefficients are `distance` apart."""
        for low, high in self._pairs(distance):
            a, b = self.vectors.pop(low), self.vectors.pop(high)
            places = [(*low, *high)[lane] for lane in shuffle.lanes]
            halves = places[: len(low)], places[len(low) :]
            for half, value in zip(halves, shuffle.apply(a.value, b.value), strict=True):
                self.take(half, value, max(a.bound, b.bound))

    def twist(self) -> None:
        """End an inverse transform."""
        for places in sorted(self.vectors):
            factors = self._factors(places, lambda place: ranged.twist(self.ntt, place))
            self.vectors[places] = self.field.multiply(self.vectors[places], factors)


def twisted_factors(ntt: Ntt) -> list[int]:
    """2^16 z for each residue, which is taken modulo x^2 - z. The factor 2^16 is the one that the
    Montgomery reduction of a product takes away."""
    return [MONTGOMERY * ntt.residue_root(index) for index in range(ntt.residues)]


def dot_bound(ntt: Ntt, bound: int, terms: int) -> int:
    """Of a sum of products of unpacked fields with prepared transforms up to `bound`."""
    prepared = product_bound(ntt.modulus, bound, [MONTGOMERY, *twisted_factors(ntt)])
    total = 2 * terms * LARGEST_FIELD * prepared
    require("a sum of products", total + (ntt.modulus << LANE_BITS - 1), (1 << 31) - 1)
    return ranged.montgomery_bound(total, ntt.modulus, LANE_BITS)


def describe_multiply_add(ntt: Ntt, count: int, bound: int) -> str:
    """The old sum may be a transform. The new one is reduced, which spares the inverse that."""
    total = product_bound(ntt.modulus, bound + dot_bound(ntt, bound, 1), [1])
    require("a reduced sum", total, dot_bound(ntt, bound, max(RANKS)))
    return f"sum += a b, for {count} coefficients and |b| <= {bound}; |sum| <= {total} afterwards."


def compression_factor(modulus: int, bits: int, shift: int) -> int:
    """c such that t = floor(a c / 2^shift) is round(2^bits a / q) or one less, for any halfword a.
    The remainder 2^bits a - q t then tells which."""
    factor = rounded_quotient(1 << shift + bits, modulus)
    error = abs(factor * modulus - (1 << shift + bits)) << LANE_BITS - 1
    require("twice the error of a quotient", 2 * error, (modulus << shift) - 1)
    return factor


def compaction_table() -> list[int]:
    """For each mask of eight lanes, 16 byte indices that bring those lanes to the front."""
    kept = ([lane for lane in range(8) if mask >> lane & 1] for mask in range(256))
    return [byte for lanes in kept for byte in lanes_of([*lanes, *[0] * 8][:8], 2)]
