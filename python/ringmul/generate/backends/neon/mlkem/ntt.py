"""The transform in two passes over eight vectors: three layers, and four.

The last two layers work within a vector. So each four vectors are transposed as 4 x 4 pairs of
coefficients, and an interleaving store or load undoes that.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ringmul.algebra.ntt import Ntt
from ringmul.generate.backends.neon.codec import kernel
from ringmul.generate.kernels.butterflies import Kernel
from ringmul.generate.kernels.mlkem_wide import (
    Barrett,
    Factors,
    Pass,
    Shuffle,
    TwiddleTables,
    lanes_of,
)
from ringmul.generate.machine.aarch64_builder import AArch64Code
from ringmul.generate.machine.code import Pointer, Register
from ringmul.isa import neon
from ringmul.isa.neon import VECTOR_BYTES

LANES, VECTORS = 8, 8
QUAD = 4 * LANES  # coefficients


class Lanes(Barrett[Register]):
    def __init__(self, code: AArch64Code, modulus: int) -> None:
        super().__init__(modulus)
        self.code = code

    @contextmanager
    def loop(self, title: str, turns: int) -> Iterator[None]:
        """A loop that fetches twiddles. Its tables are known only at its end."""
        code, tables = self.code, self.code.function.tables
        self._tables = TwiddleTables([], [])
        self._pointers: dict[bool, Pointer] = {}
        self._fetched: dict[Factors, tuple[Register, Register]] = {}
        with code.loop(title, turns):
            yield
            if True in self._pointers:
                code.advance(self._pointers[True], 2 * VECTOR_BYTES)
        for moves, pointer in self._pointers.items():
            index = [table.name for table in tables].index(pointer.buffer)
            words = self._tables.moving if moves else self._tables.fixed
            tables[index] = tables[index]._replace(values=tuple(words))

    def add(self, a: Register, b: Register) -> Register:
        return self.code(neon.ADD["8h"], a, b)

    def subtract(self, a: Register, b: Register) -> Register:
        return self.code(neon.SUB["8h"], a, b)

    def fetch(self, factors: Factors) -> tuple[Register, Register]:
        code = self.code
        if factors not in self._fetched:
            moves, index = self._tables.add([self.words(turn) for turn in factors])
            if moves not in self._pointers:
                number = len(code.function.tables)
                with code.hoisted():
                    self._pointers[moves] = code.table(f"twiddles{number}", [number], 2)
            at = self._pointers[moves].at
            self._fetched[factors] = (
                code(neon.LDR, at(2 * index)),
                code(neon.LDR, at(2 * (index + LANES))),
            )
        return self._fetched[factors]

    def _less_multiple(self, value: Register, rounded: Register) -> Register:
        return self.code(neon.MLS["8h"], value, rounded, self.code.vector_constant(self.modulus))

    def times(self, a: Register, plain: Register, quotient: Register) -> Register:
        rounded = self.code(neon.SQRDMULH["8h"], a, quotient)
        return self._less_multiple(self.code(neon.MUL["8h"], a, plain), rounded)

    def reduced(self, a: Register) -> Register:
        """In place."""
        quotient = self.code.vector_constant(self.quotient(1))
        return self._less_multiple(a, self.code(neon.SQRDMULH["8h"], a, quotient))


def _transposition(code: AArch64Code) -> list[Shuffle[Register]]:
    def step(shape: str, units: list[int]) -> Shuffle[Register]:
        def apply(a: Register, b: Register) -> tuple[Register, Register]:
            return code(neon.TRN1[shape], a, b), code(neon.TRN2[shape], a, b)

        return Shuffle(apply, lanes_of(units, 2 * LANES // len(units)))

    return [step("4s", [0, 4, 2, 6, 1, 5, 3, 7]), step("2d", [0, 2, 1, 3])]


def _interleaved(start: int) -> list[list[int]]:
    """The places of the four vectors that LD4 and ST4 move as 32-bit lanes."""
    return [lanes_of(range(start // 2 + k, (start + QUAD) // 2, 4), 2) for k in range(4)]


class _Transform:
    """Each pass takes the bound of the last."""

    def __init__(self, name: str, ntt: Ntt, bound: int, inverse: bool) -> None:
        self.code, self.ntt, self.bound, self.inverse = (
            kernel(name, "int16_t *a", ""),
            ntt,
            bound,
            inverse,
        )
        self.data = self.code.pointer_argument("a")
        self.lanes = Lanes(self.code, ntt.modulus)
        self.turns = ntt.n // (VECTORS * LANES)

    def _load(self, vectors: Pass[Register], source: Pointer, starts: range) -> None:
        for start in starts:
            value = self.code(neon.LDR, source.at(2 * start))
            vectors.take(range(start, start + LANES), value, self.bound)

    def _store(self, vectors: Pass[Register], target: Pointer, starts: range) -> None:
        for start in starts:
            value = vectors.give(range(start, start + LANES))
            self.code.put(neon.STR, value, target.at(2 * start))

    def outer(self) -> None:
        spacing, data = self.ntt.n // VECTORS, self.code.offset_copy(self.data, 0)
        vectors, starts = (
            Pass(self.ntt, self.lanes, self.turns, LANES),
            range(0, self.ntt.n, spacing),
        )
        with self.lanes.loop("layers 1 to 3", self.turns):
            self._load(vectors, data, starts)
            for distance in sorted((spacing, 2 * spacing, 4 * spacing), reverse=not self.inverse):
                vectors.layer(distance, self.inverse)
            if self.inverse:
                vectors.twist()
            self._store(vectors, data, starts)
            self.code.advance(data, VECTOR_BYTES)
        self.bound = vectors.bound

    def inner(self) -> None:
        code, length = self.code, VECTORS * LANES
        plain, woven = (code.offset_copy(self.data, 0) for _ in range(2))
        vectors, starts = Pass(self.ntt, self.lanes, self.turns, length), range(0, length, LANES)
        quads = [_interleaved(start) for start in range(0, length, QUAD)]
        before, after = ((2, 4), (8, 16)) if self.inverse else ((16, 8), (4, 2))
        with self.lanes.loop("layers 4 to 7", self.turns):
            if self.inverse:
                for quad in quads:
                    loaded = code.many(neon.LD4["4s"], woven.at(step=2 * QUAD))
                    for places, value in zip(quad, loaded, strict=True):
                        vectors.take(places, value, self.bound)
            else:
                self._load(vectors, plain, starts)
            for distance in before:
                vectors.layer(distance, self.inverse)
            for distance, shuffle in zip(sorted(before), _transposition(code), strict=True):
                vectors.exchange(distance, shuffle)
            for distance in after:
                vectors.layer(distance, self.inverse)
            if self.inverse:
                self._store(vectors, plain, starts)
            else:
                for quad in quads:
                    code.put(neon.ST4["4s"], *map(vectors.give, quad), woven.at(step=2 * QUAD))
            code.advance(plain, 2 * length)
        self.bound = vectors.bound


def transform(name: str, ntt: Ntt, bound: int, inverse: bool) -> Kernel:
    passes = _Transform(name, ntt, bound, inverse)
    for one in (passes.inner, passes.outer) if inverse else (passes.outer, passes.inner):
        one()
    function = passes.code.finish()
    function.description += f"For |a| <= {bound}; |out| <= {passes.bound}."
    return Kernel(function, passes.bound)
