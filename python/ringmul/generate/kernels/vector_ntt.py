"""NTT layers over vectors that remember which coefficient each lane holds.

A back end only says how it loads, shuffles and stores. The twiddles follow from the places.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from ringmul.algebra.ntt import Ntt
from ringmul.generate.kernels.bounds import Bounded
from ringmul.generate.kernels.field import Field
from ringmul.generate.kernels.networks import Network
from ringmul.generate.kernels.reducers import Factor
from ringmul.generate.plan import PlanError

V = TypeVar("V")
Places = tuple[int, ...]  # the coefficient in each lane, in the loop's first turn


def lane_bits(ntt: Ntt) -> int:
    """For a transform in the standard's order, whose shuffles move residues as words."""
    if ntt.n != 256 or ntt.residue_length > 2:
        raise PlanError("this transform splits 256 coefficients down to one word, or two halfwords")
    return 32 // ntt.residue_length


def lanes_of(units: Iterable[int], width: int) -> Places:
    """From the numbers of units of `width` lanes to those of their lanes."""
    return tuple(unit * width + lane for unit in units for lane in range(width))


def in_order(starts: Iterable[int], width: int) -> list[Places]:
    """The places of vectors of neighbouring coefficients."""
    return [tuple(range(start, start + width)) for start in starts]


def interleaved(start: int, width: int) -> list[Places]:
    """The places of four vectors of four words, after a load that deals the words out in turn."""
    unit = width // 4
    first = start // unit
    return [lanes_of(range(first + k, first + 16, 4), unit) for k in range(4)]


@dataclass(frozen=True)
class Shuffle(Generic[V]):
    """Makes two vectors from two. `units` lists, for both results, equal parts of the sources."""

    apply: Callable[[V, V], tuple[V, V]]
    units: Sequence[int]

    def places(self, a: Places, b: Places) -> tuple[Places, Places]:
        lanes = lanes_of(self.units, 2 * len(a) // len(self.units))
        moved = tuple((a + b)[lane] for lane in lanes)
        return moved[: len(a)], moved[len(a) :]


class Pass(Generic[V]):
    """The vectors of one turn of a loop. `shifts` says how much further on each turn works."""

    def __init__(self, field: Field[V], ntt: Ntt, network: Network, shifts: range) -> None:
        self.field, self.ntt, self.network, self.shifts = field, ntt, network, shifts
        self.held: dict[Places, Bounded[V]] = {}
        self.bound = 0  # of all that it has given

    def take(self, places: Places, lanes: V, bound: int) -> None:
        self.held[places] = Bounded(lanes, bound)

    def give(self, places: Places) -> V:
        """Part with the vector that holds exactly these coefficients."""
        vector = self.held.pop(places)
        self.bound = max(self.bound, vector.bound)
        return vector.lanes

    def factor(self, places: Places, of_position: Callable[[int], int]) -> Factor:
        rows = ([of_position(place + shift) for place in places] for shift in self.shifts)
        return Factor.by_lane(rows, self.field.modulus)

    def twiddle(self, distance: int, low: Places, scale: int = 1) -> Factor:
        return self.factor(low, lambda at: scale * self.network.twiddle(self.ntt, distance, at))

    def twiddles(self, layout: Sequence[Places], distances: Iterable[int]) -> list[Factor]:
        """What these layers will ask for, each once, for a back end that lays out a table."""
        wanted = (self.twiddle(d, low) for d in distances for low in layout if not low[0] & d)
        return [factor for factor in dict.fromkeys(wanted) if not factor.is_one]

    def twist_of(self, places: Places, scale: int = 1) -> Factor:
        return self.factor(places, lambda at: scale * self.network.twist(self.ntt, at))

    def _pairs(self, distance: int) -> list[tuple[Places, Places]]:
        lows = [places for places in sorted(self.held) if not places[0] & distance]
        return [(low, tuple(place + distance for place in low)) for low in lows]

    def layer(self, distance: int, limit: int | None = None) -> None:
        """The butterflies of all vectors that it holds. `limit` is for a Cooley-Tukey network."""
        for low, high in self._pairs(distance):
            operands = self.held[low], self.held[high], self.twiddle(distance, low)
            if self.network is Network.MIRRORED:
                self.held[low], self.held[high] = self.field.mirrored_butterfly(*operands)
            else:
                self.held[low], self.held[high] = self.field.butterfly(*operands, limit)

    def layers(self, distances: Sequence[int], limit: int | None = None) -> None:
        """`limit` holds for the results of the last."""
        for distance in distances:
            self.layer(distance, limit if distance == distances[-1] else None)

    def exchange(self, distance: int, shuffle: Shuffle[V]) -> None:
        """Shuffle each two vectors whose coefficients are `distance` apart."""
        for low, high in self._pairs(distance):
            a, b = self.held.pop(low), self.held.pop(high)
            results = shuffle.apply(a.lanes, b.lanes)
            for places, lanes in zip(shuffle.places(low, high), results, strict=True):
                self.take(places, lanes, max(a.bound, b.bound))

    def twist(
        self, scale: int = 1, among: Iterable[Places] | None = None, tight: bool = False
    ) -> None:
        """End an inverse, and multiply it by `scale` too. A mirrored one may start with this."""
        for places in sorted(self.held if among is None else among):
            factor = self.twist_of(places, scale)._replace(tight=tight)
            self.held[places] = self.field.multiply(self.held[places], factor)

    def twisting_layer(self, scale: int = 1) -> None:
        """The last layer of a mirrored inverse and its twist, half of which joins the twiddle."""
        distance, twist = self.ntt.n // 2, scale * self.network.twist(self.ntt, 0)
        pairs = self._pairs(distance)
        for low, high in pairs:
            operands = self.held[low], self.held[high], self.twiddle(distance, low, twist)
            self.held[low], self.held[high] = self.field.mirrored_butterfly(*operands)
        self.twist(scale, [low for low, _ in pairs])

    def reduce(self, layout: Iterable[Places]) -> None:
        for places in layout:
            self.field.reduce(self.held[places])

    def cap(self, ceiling: int) -> None:
        """Reduce the vectors that may exceed the ceiling."""
        for places in sorted(self.held):
            self.field.cap(self.held[places], ceiling)


class TwiddleTables:
    """Those of one loop: `fixed` for every turn, and `moving`, read one row further each turn."""

    def __init__(self, fixed: list[int], moving: list[int]) -> None:
        self.fixed, self.moving = fixed, moving

    def add(self, factor: Factor, rows: Iterable[Sequence[int]]) -> int:
        """Store the words of a factor, and return the index of the first."""
        table = self.moving if factor.varies else self.fixed
        start = len(table)
        table.extend(word for row in rows for word in row)
        return start
