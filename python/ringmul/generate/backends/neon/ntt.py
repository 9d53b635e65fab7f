"""A transform in place and in the standard's order, down to residues of 32 bits. It takes two
passes over eight vectors: three layers, and the rest.

The last two layers work within a vector. So each four vectors are transposed as 4 x 4 residues, and
an interleaving store or load undoes that.
"""

from __future__ import annotations

from collections.abc import Sequence

from ringmul.algebra.ntt import Ntt
from ringmul.generate.backends.neon.codec import kernel
from ringmul.generate.backends.neon.modular import NeonLanes
from ringmul.generate.kernels.bounds import Lowered
from ringmul.generate.kernels.field import WHEN_NEEDED, Field
from ringmul.generate.kernels.networks import Network, layers_title
from ringmul.generate.kernels.reducers import Barrett, Factor
from ringmul.generate.kernels.transform import in_place
from ringmul.generate.kernels.vector_ntt import (
    Pass,
    Places,
    Shuffle,
    in_order,
    interleaved,
    lane_bits,
)
from ringmul.generate.machine.aarch64_builder import AArch64Code
from ringmul.generate.machine.code import Pointer, Register
from ringmul.isa import neon
from ringmul.isa.neon import VECTOR_BYTES

HELD, OUTER_LAYERS = 8, 3  # vectors of a pass, and the layers that so many allow
QUAD_BYTES = 4 * VECTOR_BYTES


def load(
    vectors: Pass[Register], lanes: NeonLanes, source: Pointer, layout: Sequence[Places], bound: int
) -> None:
    for places in layout:
        vectors.take(places, lanes.code(neon.LDR, source.at(places[0] * lanes.size)), bound)


def store(
    vectors: Pass[Register],
    lanes: NeonLanes,
    target: Pointer,
    layout: Sequence[Places],
    offset: int = 0,
) -> None:
    for places in layout:
        lanes.code.put(neon.STR, vectors.give(places), target.at(offset + places[0] * lanes.size))


def _transposition(code: AArch64Code) -> list[Shuffle[Register]]:
    def step(shape: str, units: list[int]) -> Shuffle[Register]:
        def apply(a: Register, b: Register) -> tuple[Register, Register]:
            return code(neon.TRN1[shape], a, b), code(neon.TRN2[shape], a, b)

        return Shuffle(apply, units)

    return [step("4s", [0, 4, 2, 6, 1, 5, 3, 7]), step("2d", [0, 2, 1, 3])]


class _Transform:
    """Each pass takes the bound of the last."""

    def __init__(self, name: str, ntt: Ntt, bound: int, network: Network, scale: int) -> None:
        bits = lane_bits(ntt)
        self.code = kernel(name, in_place(ntt, bits, network is not Network.FORWARD, bound, None))
        self.ntt, self.bound, self.network = ntt, bound, network
        self.data = self.code.pointer_argument("a")
        self.lanes = NeonLanes(self.code, bits, Barrett(ntt.modulus, bits))
        self.field = Field(self.lanes, self.lanes.reducer, WHEN_NEEDED)
        self.scale = scale
        self.spacing = ntt.n // HELD  # of the vectors of the outer pass

    def _packed(self, factors: Sequence[Factor]) -> list[Factor]:
        """A factor of words can be any element. One of halfwords would need a low register."""
        return [one for one in factors if one.width == 1 and self.lanes.bits == 32]

    def outer(self) -> None:
        lanes, data = self.lanes, self.code.offset_copy(self.data, 0)
        vectors = Pass(self.field, self.ntt, self.network, range(0, self.spacing, lanes.width))
        layout = in_order(range(0, self.ntt.n, self.spacing), lanes.width)
        distances = [one for one in self.network.distances(self.ntt) if one >= self.spacing]
        packed = self._packed(vectors.twiddles(layout, distances))
        with lanes.loop(layers_title(0, OUTER_LAYERS), len(vectors.shifts), packed):
            load(vectors, lanes, data, layout, self.bound)
            vectors.layers(distances)
            if self.network is not Network.FORWARD:
                vectors.twist(self.scale)
            store(vectors, lanes, data, layout)
            self.code.advance(data, VECTOR_BYTES)
        self.bound = vectors.bound

    def inner(self) -> None:
        code, lanes, width = self.code, self.lanes, self.lanes.width
        plain, woven = (code.offset_copy(self.data, 0) for _ in range(2))
        vectors = Pass(self.field, self.ntt, self.network, range(0, self.ntt.n, HELD * width))
        layout = in_order(range(0, HELD * width, width), width)
        quads = [interleaved(start, width) for start in range(0, HELD * width, 4 * width)]
        distances = [one for one in self.network.distances(self.ntt) if one < self.spacing]
        between = [distance for distance in distances if distance >= width]
        within = [distance for distance in distances if distance < width]
        packed = self._packed(vectors.twiddles(layout, between))

        def transpose(*pairings: int) -> None:
            for distance, shuffle in zip(pairings, _transposition(code), strict=True):
                vectors.exchange(distance, shuffle)

        with lanes.loop(layers_title(OUTER_LAYERS, len(distances)), len(vectors.shifts), packed):
            if self.network is Network.FORWARD:
                load(vectors, lanes, plain, layout, self.bound)
                vectors.layers(between)
                transpose(width, 2 * width)
                vectors.layers(within)
                for quad in quads:
                    code.put(neon.ST4["4s"], *map(vectors.give, quad), woven.at(step=QUAD_BYTES))
            else:
                for quad in quads:
                    loaded = code.many(neon.LD4["4s"], woven.at(step=QUAD_BYTES))
                    for places, vector in zip(quad, loaded, strict=True):
                        vectors.take(places, vector, self.bound)
                vectors.layers(within)
                transpose(*within)
                vectors.layers(between)
                store(vectors, lanes, plain, layout)
            code.advance(plain, HELD * VECTOR_BYTES)
        self.bound = vectors.bound


def transform(name: str, ntt: Ntt, bound: int, inverse: bool, scale: int = 1) -> Lowered:
    """An inverse also multiplies by `scale`."""
    passes = _Transform(name, ntt, bound, Network.CYCLIC if inverse else Network.FORWARD, scale)
    for one in (passes.inner, passes.outer) if inverse else (passes.outer, passes.inner):
        one()
    function = passes.code.finish()
    function.signature = in_place(ntt, lane_bits(ntt), inverse, bound, passes.bound, scale)
    return Lowered(function, passes.bound)
