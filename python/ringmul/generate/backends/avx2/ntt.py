"""A transform in place and in the standard's order, down to residues of 32 bits. It takes two
passes over eight vectors: three layers, and the rest.

The last three layers work within a vector. Five shuffles of two vectors bring each layer's pairs
into different vectors in turn, and then restore the order.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from ringmul.algebra.ntt import Ntt
from ringmul.generate.backends.avx2.modular import OnePrime
from ringmul.generate.backends.avx2.shuffles import Shuffles
from ringmul.generate.ctext.source import Pointer, Source, Value
from ringmul.generate.kernels.field import WHEN_NEEDED, Field
from ringmul.generate.kernels.networks import Network
from ringmul.generate.kernels.transform import in_place
from ringmul.generate.kernels.vector_ntt import Pass, in_order, lane_bits

HELD = 8  # vectors of a pass; the other eight registers hold twiddles and products


class _Transform:
    """Each pass takes the bound of the last."""

    def __init__(
        self, file: Source, ntt: Ntt, data: Pointer, bound: int, network: Network, scale: int
    ) -> None:
        self.file, self.ntt, self.data, self.bound, self.network = file, ntt, data, bound, network
        self.lanes = OnePrime(file, lane_bits(ntt), ntt.modulus)
        self.field = Field(self.lanes, self.lanes.reducer, WHEN_NEEDED)
        self.scale = scale
        self.spacing = ntt.n // HELD  # of the vectors of the outer pass

    @contextmanager
    def _pass(self, spacing: int, shifts: range) -> Iterator[Pass[Value]]:
        file, layout = self.file, in_order(range(0, HELD * spacing, spacing), self.lanes.width)
        vectors = Pass(self.field, self.ntt, self.network, shifts)
        with file.short_loop(len(shifts)) as turn:
            self.lanes.start_turn(turn)
            data = file.cursor(self.data + shifts.step * turn, f"int{self.lanes.bits}_t")
            for places in layout:
                vectors.take(places, file.load(data + places[0]), self.bound)
            yield vectors
            for places in layout:
                file.store(data + places[0], vectors.give(places))
            self.lanes.end_turn()
        self.bound = vectors.bound

    def outer(self) -> None:
        with self._pass(self.spacing, range(0, self.spacing, self.lanes.width)) as vectors:
            vectors.layers([one for one in self.network.distances(self.ntt) if one >= self.spacing])
            if self.network is not Network.FORWARD:
                vectors.twist(self.scale, tight=True)

    def inner(self) -> None:
        width, shuffles = self.lanes.width, Shuffles(self.file)
        half, quarter, eighth = width // 2, width // 4, width // 8
        between = [one for one in self.network.distances(self.ntt) if width <= one < self.spacing]
        with self._pass(width, range(0, self.ntt.n, HELD * width)) as vectors:
            if self.network is Network.FORWARD:
                vectors.layers(between)
                vectors.exchange(width, shuffles.halves)
                for distance in half, quarter, eighth:
                    vectors.layer(distance)
                    vectors.exchange(distance, shuffles.zip)
                vectors.exchange(half, shuffles.halves)
            else:
                vectors.exchange(width, shuffles.halves)
                for apart, distance in (half, eighth), (eighth, quarter), (quarter, half):
                    vectors.exchange(apart, shuffles.unzip)
                    vectors.layer(distance)
                vectors.exchange(half, shuffles.halves)
                vectors.layers(between)


def transform(file: Source, name: str, ntt: Ntt, bound: int, inverse: bool, scale: int = 1) -> int:
    """Return the bound of its output. An inverse also multiplies by `scale`."""
    network = Network.CYCLIC if inverse else Network.FORWARD
    signature = partial(in_place, ntt, lane_bits(ntt), inverse, bound, scale=scale)
    with file.function(name, signature(None)) as (data,):
        passes = _Transform(file, ntt, data, bound, network, scale)
        for one in (passes.inner, passes.outer) if inverse else (passes.outer, passes.inner):
            one()
    file.restate(name, signature(passes.bound))
    return passes.bound
