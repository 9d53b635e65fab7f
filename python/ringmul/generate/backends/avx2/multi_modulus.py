"""Products modulo (x^n + 1, 2^k) through NTTs modulo several 16-bit primes, and the CRT.

An image holds n residues for each prime in turn, and one loop serves all primes, so every bound
is the worst among them. The transform stops at pairs, modulo x^2 - z, which VPMADDWD multiplies
and adds. It leaves the pairs in the order that its shuffles give, which only the inverse undoes.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from ringmul.algebra.ntt import Ntt
from ringmul.generate.backends.avx2 import intrinsics as x86
from ringmul.generate.backends.avx2.modular import Avx2Lanes, LoopTables, narrowed
from ringmul.generate.backends.avx2.ntt import HELD
from ringmul.generate.backends.avx2.shuffles import Shuffles
from ringmul.generate.ctext.source import Index, Pointer, Source, Value
from ringmul.generate.kernels.bounds import WORD_LIMIT, Bounded, require, require_exact
from ringmul.generate.kernels.field import WHEN_NEEDED, Field
from ringmul.generate.kernels.lanes import Words
from ringmul.generate.kernels.networks import Network
from ringmul.generate.kernels.reducers import (
    Barrett,
    EachPrime,
    Factor,
    Montgomery,
    montgomery_bound,
)
from ringmul.generate.kernels.transform import lifted_inverse
from ringmul.generate.kernels.vector_ntt import Pass, Places, Shuffle, TwiddleTables, in_order
from ringmul.generate.plan import NttPlan, PlanError
from ringmul.generate.signature import (
    INT16,
    Buffer,
    Signature,
    Values,
    reads,
    updates,
    writes,
)

BITS = LANES = 16
RADIX = 1 << BITS
SWAP_IN_PAIRS = [2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13]

Vector = Bounded[Value]


class _Lanes(Avx2Lanes):
    """Montgomery products in the turns of a loop: for one prime after another, or a fixed one."""

    bits = BITS

    def __init__(self, file: Source, moduli: Sequence[int], prime: Index) -> None:
        self.file, self._prime = file, prime
        self.reducer = EachPrime([Montgomery(q, BITS, tight=Barrett(q, BITS)) for q in moduli])
        self._table, self._words = file.open_table("factors")
        self._modulus = self.constant(lambda q: q, "q")
        self.start_turn(Index(), 1)

    def constant(self, of_modulus: Callable[[int], int], name: str) -> Value:
        values = [of_modulus(part.modulus) for part in self.reducer.parts for _ in range(LANES)]
        return self.file.load(self.file.table(values, name=name) + LANES * self._prime, name=name)

    def start_turn(self, turn: Index, turns: int) -> None:
        rows = self._prime, turns * self._prime + turn
        starts = (self._table + 2 * LANES * row for row in rows)
        self._tables = LoopTables(self.file, BITS, TwiddleTables(self._words, self._words), *starts)

    def words(self, factor: Factor) -> Words[Value]:
        if factor.tight:
            return Words(
                lambda k: self.constant(lambda q: Barrett(q, BITS).constants(1)[k], "inverse")
            )
        rows = (
            part.words(factor.modulo(part.modulus), turn, LANES)
            for part in self.reducer.parts
            for turn in range(factor.turns)
        )
        return self._tables.words(factor, rows)

    def modulus_word(self, modulus: int) -> Value:
        return self._modulus

    def multiply(self, a: Value, factor: Factor) -> Value:
        scaled, over_modulus = self.words(factor).fetch_all(2)
        multiple, high = self.low_product(a, over_modulus), self.file(x86.MULHI, a, scaled)
        return self.file.opaque(self.subtract(high, self.file(x86.MULHI, multiple, self._modulus)))

    def reduce(self, a: Value, modulus: int) -> Value:
        return self.file.opaque(super().reduce(a, modulus))

    def sum_and_difference(self, a: Value, b: Value) -> tuple[Value, Value]:
        return self.add(a, b), self.subtract(a, b)

    def narrow(self, even: Value, odd: Value) -> Value:
        inverse = partial(self.constant, lambda q: pow(q, -1, RADIX), "twist")
        return narrowed(self.file, even, odd, inverse, lambda: self._modulus)


class _Primes(Field[Value]):
    lanes: _Lanes

    def __init__(self, file: Source, moduli: Sequence[int], prime: Index) -> None:
        lanes = _Lanes(file, moduli, prime)
        super().__init__(lanes, lanes.reducer, WHEN_NEEDED)


class _Turn(NamedTuple):
    """Of a loop over the primes, and inside it over positions."""

    field: _Primes
    shifts: range
    start: Index  # in a polynomial
    at: Index  # in an image


class _Multiplier:
    """Writes the kernels of one plan, and holds the bounds that they hand to each other."""

    def __init__(self, file: Source, plan: NttPlan) -> None:
        self.file, self.plan, self.n = file, plan, plan.problem.n
        if plan.centred or any(ntt.residue_length != 2 for ntt in plan.ntts):
            raise PlanError("AVX2 takes operands as they are, and splits down to pairs")
        if self.n not in (HELD * LANES, 2 * HELD * LANES):
            raise PlanError(f"two passes cannot transform {self.n} coefficients")
        self.size = self.n * len(plan.ntts)  # of an image
        self.moduli, self.ntt = [ntt.modulus for ntt in plan.ntts], Ntt.joined(plan.ntts)
        self._outer = in_order(range(0, self.n, 2 * LANES), LANES)
        self._inner = in_order(range(0, HELD * LANES, LANES), LANES)
        self._outer_distances = [d for d in Network.FORWARD.distances(self.ntt) if d > LANES]
        shuffles = Shuffles(file)
        # By the distance of a layer: what precedes it, and what follows it in the inverse.
        self._shuffles: dict[int, tuple[Shuffle[Value], Shuffle[Value]]] = {
            8: (shuffles.halves, shuffles.halves),
            4: (shuffles.quarters, shuffles.quarters),
            2: (shuffles.unzip, shuffles.zip),
        }
        self._image: list[Places] = []  # what the shuffles make of `_inner`
        for pair in zip(self._inner[::2], self._inner[1::2], strict=True):
            shuffled = pair
            for shuffle, _ in self._shuffles.values():
                shuffled = shuffle.places(*shuffled)
            self._image += shuffled
        self.image_bound = self.prepared_bound = self.sum_bound = 0

    @contextmanager
    def _turns(self, stop: int, step: int) -> Iterator[_Turn]:
        file, shifts = self.file, range(0, stop, step)
        with file.short_loop(len(self.moduli), "prime") as prime:
            field = _Primes(file, self.moduli, prime)
            with file.short_loop(len(shifts)) as turn:
                field.lanes.start_turn(turn, len(shifts))
                yield _Turn(field, shifts, step * turn, self.n * prime + step * turn)
                file.barrier()

    def _load(
        self, turn: _Turn, network: Network, source: Pointer, layout: Sequence[Places], bound: int
    ) -> Pass[Value]:
        file, vectors = self.file, Pass(turn.field, self.ntt, network, turn.shifts)
        source = file.cursor(source, "const int16_t")
        for offset, places in self._offsets(layout):
            vectors.take(places, file.opaque(file.load(source + offset)), bound)
        return vectors

    def _offsets(self, layout: Sequence[Places]) -> Iterator[tuple[int, Places]]:
        """Where each vector lies in memory."""
        in_memory = self._inner if layout is self._image else layout
        return zip((places[0] for places in in_memory), layout, strict=True)

    def _store(self, vectors: Pass[Value], target: Pointer, layout: Sequence[Places]) -> int:
        target = self.file.cursor(target)
        for offset, places in self._offsets(layout):
            self.file.store(target + offset, vectors.give(places))
        return vectors.bound

    def _layers(self, vectors: Pass[Value], *distances: int) -> None:
        for distance in distances:
            self.file.comment(f"Distance {distance}")
            vectors.layer(distance)

    def forward(self) -> None:
        bound = self.plan.operand_bound
        operand = reads("a", INT16, self.n, bound)

        def signature(result: Values) -> Signature:
            return Signature("Transforms a.", writes("out", INT16, self.size, result), operand)

        with self.file.function("forward", signature(None)) as (out, a):
            with self._turns(2 * LANES, LANES) as turn:
                vectors = self._load(turn, Network.FORWARD, a + turn.start, self._outer, bound)
                self._layers(vectors, *self._outer_distances)
                bound = self._store(vectors, out + turn.at, self._outer)
            with self._turns(self.n, HELD * LANES) as turn:
                vectors = self._load(turn, Network.FORWARD, out + turn.at, self._inner, bound)
                self._layers(vectors, LANES)
                for distance, (shuffle, _) in self._shuffles.items():
                    vectors.exchange(2 * distance, shuffle)
                    self._layers(vectors, distance)
                self.image_bound = self._store(vectors, out + turn.at, self._image)
        self.file.restate("forward", signature(self.image_bound))

    def prepare(self) -> None:
        def wrap(position: int) -> int:
            return self.ntt.residue_root(position // 2) if position % 2 else 1

        file = self.file
        summary = "Transforms s, and writes all pairs (s0, z s1), then all pairs (s1, s0)."
        secret = reads("s", INT16, self.n, self.plan.operand_bound)

        def signature(result: Values) -> Signature:
            return Signature(summary, writes("out", INT16, 2 * self.size, result), secret)

        with file.function("prepare", signature(None)) as (out, s):
            file.call("forward", out + self.size, s)
            with self._turns(self.n, 2 * LANES) as (field, shifts, _, at):
                vectors = Pass(field, self.ntt, Network.FORWARD, shifts)
                for i, places in enumerate(self._image[:2]):
                    target = out + at + LANES * i
                    pairs = Bounded(file.load(target + self.size), self.image_bound)
                    even = field.multiply(pairs, vectors.factor(places, wrap))
                    odd = field.reduce(pairs)
                    swap = file.constant(SWAP_IN_PAIRS, 8, "swap")
                    file.store(target, even.lanes)
                    file.store(target + self.size, file(x86.SHUFFLE_BYTES, odd.lanes, swap))
                    self.prepared_bound = max(self.prepared_bound, even.bound, odd.bound)
        file.restate("prepare", signature(self.prepared_bound))

    def _products(self, field: _Primes, terms: Sequence[tuple[Pointer, Pointer]]) -> Vector:
        file = self.file
        sums: list[Value] = []
        for a, s in terms:
            pairs = file.opaque(file.load(a))
            products = [file(x86.MADD, pairs, file.load(s + self.size * i)) for i in (0, 1)]
            sums = [
                file(x86.ADD[32], *each) for each in zip(sums, products, strict=False)
            ] or products
        total = 2 * len(terms) * self.image_bound * self.prepared_bound
        require("a sum of products", total, WORD_LIMIT)
        return Bounded(field.lanes.narrow(*sums), montgomery_bound(total, max(self.moduli), BITS))

    def _factors(self, terms: int) -> tuple[Buffer, Buffer]:
        a = reads("a", INT16, terms * self.size, self.image_bound)
        return a, reads("s", INT16, terms * 2 * self.size, self.prepared_bound)

    def dot(self, terms: int) -> None:
        summary = f"out = the dot product, over 2^16, of {terms} images and secrets. It may be a."

        def signature(result: Values) -> Signature:
            return Signature(
                summary, writes("out", INT16, self.size, result), *self._factors(terms)
            )

        with self.file.function(f"dot{terms}", signature(None)) as (out, a, s):
            with self._turns(self.n, 2 * LANES) as turn:
                for at in turn.at, turn.at + LANES:
                    row = [
                        (a + at + self.size * i, s + at + 2 * self.size * i) for i in range(terms)
                    ]
                    total = self._products(turn.field, row)
                    self.file.store(out + at, total.lanes)
            self.sum_bound = max(self.sum_bound, total.bound)
        self.file.restate(f"dot{terms}", signature(total.bound))

    def accumulate(self) -> None:
        sums = updates("sum", INT16, self.size, self.sum_bound, self.sum_bound)
        signature = Signature("sum += a s / 2^16.", sums, *self._factors(1))
        with (
            self.file.function("accumulate", signature) as (total, a, s),
            self._turns(self.n, LANES) as (field, _, _, at),
        ):
            product = self._products(field, [(a + at, s + at)])
            old = Bounded(self.file.load(total + at), self.sum_bound)
            field.within(old, self.sum_bound - product.bound)
            self.file.store(total + at, field.add(old, product).lanes)

    def inverse(self) -> None:
        sums = updates("sum", INT16, self.size, self.sum_bound)
        with self.file.function("inverse", lifted_inverse(self.plan, sums)) as (r, total):
            with self._turns(self.n, HELD * LANES) as turn:
                data = total + turn.at
                vectors = self._load(turn, Network.CYCLIC, data, self._image, self.sum_bound)
                for distance, (_, shuffle) in reversed(self._shuffles.items()):
                    self._layers(vectors, distance)
                    vectors.exchange(distance, shuffle)
                self._layers(vectors, LANES)
                bound = self._store(vectors, data, self._inner)
            with self._turns(2 * LANES, LANES) as turn:
                vectors = self._load(turn, Network.CYCLIC, total + turn.at, self._outer, bound)
                self._layers(vectors, *reversed(self._outer_distances))
                self.file.comment("Twist")
                vectors.twist(RADIX)
                bound = self._store(vectors, total + turn.at, self._outer)
            self._combine(r, total, bound)

    def _combine(self, r: Pointer, residues: Pointer, bound: int) -> None:
        """Garner's method: r = d0 + q0 (d1 + q1 d2 ...). Only the last digit must be exact."""
        file, moduli = self.file, self.moduli
        with file.loop(self.n // LANES) as row:
            file.comment("The Chinese remainder theorem")
            digits = [Bounded(file.load(residues + LANES * row), bound)]
            for i, prime in enumerate(moduli[1:], 1):
                field = _Primes(file, [prime], Index())
                digit = Bounded(file.load(residues + LANES * row + self.n * i), bound)
                for lower, modulus in zip(digits, moduli[:i], strict=True):
                    field.within(digit, field.limit - lower.bound)  # `lower` may not be reduced
                    difference = field.subtract(digit, lower)
                    digit = field.multiply(difference, field.factor(pow(modulus, -1, prime)))
                digits.append(digit)
            weights = [math.prod(moduli[:i]) for i in range(len(moduli))]
            reach = sum(digit.bound * weight for digit, weight in zip(digits, weights, strict=True))
            require_exact(reach, self.plan.result_bound, math.prod(moduli))
            total = digits[0].lanes
            for digit, weight in zip(digits[1:], weights[1:], strict=True):
                term = file(x86.MULLO[BITS], digit.lanes, file.constant(weight))
                total = file(x86.ADD[BITS], total, term)
            mask = file.constant((1 << self.plan.problem.bits) - 1)
            file.store(r + LANES * row, file(x86.AND, total, mask))


def write_kernels(plan: NttPlan, file: Source) -> None:
    kernels = _Multiplier(file, plan)
    kernels.forward()
    kernels.prepare()
    for terms in range(1, plan.problem.terms + 1):
        kernels.dot(terms)
    kernels.accumulate()
    kernels.inverse()
