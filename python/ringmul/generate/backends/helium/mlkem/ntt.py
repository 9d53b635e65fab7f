"""The transform in passes of three, two and two layers.

Layers 6 and 7 work within a vector. Between the last two passes, an interleaving store or load
transposes each four vectors as 4 x 4 pairs of coefficients, and another one undoes that.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from ringmul.generate.backends.helium.mlkem.barrett import Barrett16, words
from ringmul.generate.backends.helium.modular import Twiddle
from ringmul.generate.backends.helium.vectors import load_four_way, store_four_way
from ringmul.generate.kernels.bounds import HALFWORD_LIMIT, Lowered, require
from ringmul.generate.kernels.butterflies import Bounded, cooley_tukey, gentleman_sande, subtree
from ringmul.generate.kernels.mlkem import FORWARD_GROWTH, INVERSE_LIMIT, NTT, N, Q
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import Address, Function, Pointer, Register
from ringmul.isa.helium import VECTOR_BYTES, VLDRW, VSTRW
from ringmul.isa.thumb import LDRD

BYTES, LANES = 2 * N, 8
QUAD = 4 * VECTOR_BYTES
QUADS = BYTES // QUAD
PAIR_BITS = 32
ROOT_BYTES = 8  # its two words
WAITING = 2  # values of the three-layer pass that go through memory

Roots = Callable[[int], Twiddle | int]  # by node, counted from 1 at the top of a merge


def _in_quad(pointer: Pointer, k: int) -> Address:
    """Vector k of four, taken in order. The first advances the pointer past them all."""
    return pointer.at(k * VECTOR_BYTES - QUAD) if k else pointer.at(step=QUAD)


class _Passes:
    """Each pass takes the bound of the last. It reduces what would pass `ceiling`."""

    def __init__(self, name: str, bound: int, inverse: bool) -> None:
        self.code, self.bound, self.inverse = Code(name, ""), bound, inverse
        self.lanes = Barrett16(self.code)
        self.data = self.code.pointer_argument("a")
        self.root = NTT.inverse_root if inverse else NTT.root

    def _capped(self, values: Sequence[Bounded], ceiling: int) -> list[Bounded]:
        return [self.lanes.reduce(one) if one.bound > ceiling else one for one in values]

    def _butterflies(self, values: Sequence[Bounded], roots: Roots, ceiling: int) -> list[Register]:
        layers = gentleman_sande if self.inverse else cooley_tukey
        results = self._capped(layers(self.lanes, values, roots), ceiling)
        self.bound = max(one.bound for one in results)
        return [one.register for one in results]

    def _load_quad(self, source: Pointer) -> list[Bounded]:
        """The next four vectors. The inverse transposes what it loads."""
        if self.inverse:
            vectors = load_four_way(self.code, source, PAIR_BITS)
        else:
            vectors = [self.code(VLDRW, _in_quad(source, k)) for k in range(4)]
        return [Bounded(vector, self.bound) for vector in vectors]

    def _store_quad(self, vectors: Sequence[Register], target: Pointer) -> None:
        """The forward transform transposes what it stores."""
        if self.inverse:
            for k, vector in enumerate(vectors):
                self.code(VSTRW, vector, _in_quad(target, k))
        else:
            store_four_way(self.code, vectors, target, PAIR_BITS)

    def _scalar_roots(self, tops: Sequence[int]) -> Pointer:
        roots = (self.root(node) for top in tops for node in subtree(top, 2))
        return self.code.table(f"roots{tops[0]}", (word for root in roots for word in words(root)))

    def _fetched(self, table: Pointer) -> Roots:
        """Each of three roots in turn; the table then stands at the next three."""
        twiddles = [Twiddle(*self.code.pair(LDRD, table.at(step=ROOT_BYTES))) for _ in range(3)]
        return lambda node: twiddles[node - 1]

    def outer(self, ceiling: int = HALFWORD_LIMIT) -> None:
        """Layers 1 to 3. Eight values and a product do not fit, so two values wait in memory while
        the other half goes through layers 2 and 3. An inverse has `ceiling` before layer 1."""
        code, data, entry = self.code, self.data, self.bound
        code.seek(data, 0)
        table = code.table("roots4", (w for node in range(4, 8) for w in words(self.root(node))))

        def root(node: int) -> Twiddle | int:
            return (
                self.root(node) if node < 4 else Twiddle(*code.pair(LDRD, table.at(8 * node - 32)))
            )

        def load(k: int, bound: int = entry) -> Bounded:
            return Bounded(code(VLDRW, data.at(k * QUAD)), bound)

        def store(k: int, value: Bounded) -> int:
            code(VSTRW, value.register, data.at(k * QUAD))
            return value.bound

        def forward() -> Iterator[int]:
            lows, highs = [], []
            for k in range(4):
                low, high = cooley_tukey(self.lanes, [load(k), load(k + 4)], root)
                lows.append(low)
                highs.append(high)
                if k < WAITING:
                    store(k + 4, high)
            yield from map(store, range(4), cooley_tukey(self.lanes, lows, root, 2))
            highs[:WAITING] = [load(k + 4, highs[k].bound) for k in range(WAITING)]
            yield from map(store, range(4, 8), cooley_tukey(self.lanes, highs, root, 3))

        def inverse() -> Iterator[int]:
            def half(side: int) -> list[Bounded]:
                values = [load(4 * side + k) for k in range(4)]
                return self._capped(gentleman_sande(self.lanes, values, root, 2 + side), ceiling)

            lows = half(0)
            for k in range(WAITING):
                store(k, lows[k])
            highs = half(1)
            for k in reversed(range(4)):
                low = load(k, lows[k].bound) if k < WAITING else lows[k]
                yield from map(
                    store, (k, k + 4), gentleman_sande(self.lanes, [low, highs[k]], root)
                )

        with code.loop("layers 1 to 3", QUAD // VECTOR_BYTES):
            self.bound = max(inverse() if self.inverse else forward())
            code.advance(data, VECTOR_BYTES)

    def middle(self, ceiling: int = HALFWORD_LIMIT) -> None:
        code = self.code
        code.seek(self.data, 0)
        table, target = self._scalar_roots(range(QUADS, 2 * QUADS)), code.offset_copy(self.data, 0)
        with code.loop("layers 4 and 5", QUADS):
            values = self._load_quad(self.data)
            self._store_quad(self._butterflies(values, self._fetched(table), ceiling), target)

    def _vector_roots(self, order: Sequence[int]) -> Roots:
        """The roots of layers 6 and 7, which differ by lane, in the order that they are used."""
        code = self.code
        lanes = (
            words(self.root(subtree(4 * (QUADS + quad) + lane // 2, 2)[node - 1]))[word]
            for quad in range(QUADS)
            for node in order
            for word in (0, 1)
            for lane in range(LANES)
        )
        table = code.table("vector_roots", lanes, 2)
        waiting = list(order)

        def fetch(node: int) -> Twiddle:
            assert node == waiting.pop(0)
            return Twiddle(*(code(VLDRW, table.at(step=VECTOR_BYTES)) for _ in Twiddle._fields))

        return fetch

    def inner(self, ceiling: int = HALFWORD_LIMIT) -> None:
        """The inverse first scales its input, which also reduces it."""
        code = self.code
        code.seek(self.data, 0)
        roots = self._vector_roots((2, 3, 1) if self.inverse else (1, 2, 3))
        target = code.offset_copy(self.data, 0)
        with code.loop("layers 6 and 7", QUADS):
            values = self._load_quad(self.data)
            if self.inverse:
                values = [self.lanes.multiply(one, pow(NTT.residues, -1, Q)) for one in values]
            self._store_quad(self._butterflies(values, roots, ceiling), target)

    def finish(self, bound: int) -> Function:
        function = self.code.finish()
        function.description = (
            f"{function.name}(int16_t *a)\nFor |a| <= {bound}; |out| <= {self.bound}."
        )
        return function


def forward(name: str, bound: int) -> Lowered:
    passes = _Passes(name, bound, inverse=False)
    passes.outer()
    passes.middle()
    passes.inner()
    require("the growth of the transform", passes.bound - bound, FORWARD_GROWTH)
    return Lowered(passes.finish(bound), passes.bound)


def inverse(name: str, bound: int) -> Function:
    """A layer doubles a sum, so each ceiling leaves room for the layers of the next pass."""
    passes = _Passes(name, bound, inverse=True)
    passes.inner(HALFWORD_LIMIT // 4)
    passes.middle(HALFWORD_LIMIT // 4)
    passes.outer(INVERSE_LIMIT // 2)
    require("the inverse", passes.bound, INVERSE_LIMIT)
    return passes.finish(bound)
