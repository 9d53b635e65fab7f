"""The transform in two passes over eight vectors: three layers, and four.

The last three layers work within a vector. Five shuffles of two vectors bring each layer's pairs
into different vectors in turn, and then restore the order of the wire format.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ringmul.algebra.ntt import Ntt
from ringmul.generate.backends.avx2 import intrinsics as x86
from ringmul.generate.backends.avx2.codec import LANES
from ringmul.generate.ctext.source import Index, Pointer, Source, Value
from ringmul.generate.kernels.mlkem_wide import (
    Barrett,
    Factors,
    Pass,
    Shuffle,
    TwiddleTables,
    lanes_of,
)

VECTORS = 8  # of a pass; the other eight registers hold twiddles and products


class Lanes(Barrett[Value]):
    def __init__(self, file: Source, modulus: int) -> None:
        super().__init__(modulus)
        self.file = file
        self._moduli = file.opaque(file.constant(modulus, name="q"))

    def start_turn(self, turn: Index) -> None:
        (fixed, fixed_words), (moving, moving_words) = map(self.file.open_table, ["twiddles"] * 2)
        self._tables = TwiddleTables(fixed_words, moving_words)
        self._starts = {False: fixed, True: moving + 2 * LANES * turn}
        self._cursors: dict[bool, Pointer] = {}
        self._fetched: dict[Factors, tuple[Value, Value]] = {}

    def add(self, a: Value, b: Value) -> Value:
        return self.file.opaque(self.file(x86.ADD[16], a, b))

    def subtract(self, a: Value, b: Value) -> Value:
        return self.file.opaque(self.file(x86.SUB[16], a, b))

    def fetch(self, factors: Factors) -> tuple[Value, Value]:
        if factors not in self._fetched:
            moves, index = self._tables.add([self.words(turn) for turn in factors])
            if moves not in self._cursors:
                self._cursors[moves] = self.file.cursor(self._starts[moves], "const int16_t")
            at = self._cursors[moves] + index
            self._fetched[factors] = (
                self.file.load(at, name="w"),
                self.file.load(at + LANES, name="w"),
            )
        return self._fetched[factors]

    def _less_multiple(self, value: Value, a: Value, quotient: Value) -> Value:
        multiple = self.file(x86.MULLO[16], self.file(x86.MULHRS, a, quotient), self._moduli)
        return self.subtract(value, multiple)

    def times(self, a: Value, plain: Value, quotient: Value) -> Value:
        return self._less_multiple(self.file(x86.MULLO[16], a, plain), a, quotient)

    def reduced(self, a: Value) -> Value:
        return self._less_multiple(a, a, self.file.constant(self.quotient(1)))


def _halves(file: Source) -> Shuffle[Value]:
    def apply(a: Value, b: Value) -> tuple[Value, Value]:
        return file(x86.PERMUTE_HALVES, a, b, 0x20), file(x86.PERMUTE_HALVES, a, b, 0x31)

    return Shuffle(apply, lanes_of([0, 2, 1, 3], LANES // 2))


def _zip(file: Source) -> Shuffle[Value]:
    def apply(a: Value, b: Value) -> tuple[Value, Value]:
        return file(x86.UNPACK_LOW[32], a, b), file(x86.UNPACK_HIGH[32], a, b)

    return Shuffle(apply, lanes_of([0, 8, 1, 9, 4, 12, 5, 13, 2, 10, 3, 11, 6, 14, 7, 15], 2))


def _unzip(file: Source) -> Shuffle[Value]:
    def apply(a: Value, b: Value) -> tuple[Value, Value]:
        floats = file(x86.AS_FLOATS, a), file(x86.AS_FLOATS, b)
        even, odd = (file(x86.SHUFFLE_FLOATS, *floats, words) for words in (0x88, 0xDD))
        return file(x86.AS_INTEGERS, even), file(x86.AS_INTEGERS, odd)

    return Shuffle(apply, lanes_of([0, 2, 8, 10, 4, 6, 12, 14, 1, 3, 9, 11, 5, 7, 13, 15], 2))


class _Transform:
    """Each pass takes the bound of the last."""

    def __init__(self, file: Source, ntt: Ntt, data: Pointer, bound: int, inverse: bool) -> None:
        self.file, self.ntt, self.data, self.bound, self.inverse = file, ntt, data, bound, inverse
        self.lanes = Lanes(file, ntt.modulus)
        self.turns = ntt.n // (VECTORS * LANES)

    @contextmanager
    def _pass(self, spacing: int, stride: int) -> Iterator[Pass[Value]]:
        file, starts = self.file, range(0, VECTORS * spacing, spacing)
        with file.short_loop(self.turns) as turn:
            self.lanes.start_turn(turn)
            data = file.cursor(self.data + stride * turn)
            vectors = Pass(self.ntt, self.lanes, self.turns, stride)
            for start in starts:
                vectors.take(range(start, start + LANES), file.load(data + start), self.bound)
            yield vectors
            for start in starts:
                file.store(data + start, vectors.give(range(start, start + LANES)))
        self.bound = vectors.bound

    def outer(self) -> None:
        spacing = self.ntt.n // VECTORS
        with self._pass(spacing, LANES) as vectors:
            for distance in sorted((spacing, 2 * spacing, 4 * spacing), reverse=not self.inverse):
                vectors.layer(distance, self.inverse)
            if self.inverse:
                vectors.twist()

    def inner(self) -> None:
        halves, zipped, unzipped = _halves(self.file), _zip(self.file), _unzip(self.file)
        with self._pass(LANES, VECTORS * LANES) as vectors:
            if self.inverse:
                vectors.exchange(16, halves)
                for apart, distance in (8, 2), (2, 4), (4, 8):
                    vectors.exchange(apart, unzipped)
                    vectors.layer(distance, inverse=True)
                vectors.exchange(8, halves)
                vectors.layer(16, inverse=True)
            else:
                for distance, shuffle in (16, halves), (8, zipped), (4, zipped), (2, zipped):
                    vectors.layer(distance, inverse=False)
                    vectors.exchange(distance, shuffle)
                vectors.exchange(8, halves)


def transform(file: Source, name: str, ntt: Ntt, bound: int, inverse: bool) -> int:
    """Return the bound of its output, which a first run finds for the comment."""

    def write(target: Source, summary: str) -> int:
        with target.function(name, summary, a="int16_t *") as (data,):
            passes = _Transform(target, ntt, data, bound, inverse)
            for one in (passes.inner, passes.outer) if inverse else (passes.outer, passes.inner):
                one()
        return passes.bound

    return write(file, f"For |a| <= {bound}; |out| <= {write(Source(file.prefix), '')}.")
