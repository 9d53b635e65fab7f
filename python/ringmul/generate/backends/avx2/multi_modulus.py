"""Products modulo (x^n + 1, 2^k) through NTTs modulo several 16-bit primes, and the CRT.

An image holds n residues for each prime in turn, and one loop serves all primes, so every bound
is the worst among them. The transform stops at pairs, modulo x^2 - z, which VPMADDWD multiplies
and adds. It leaves the pairs in the order that its shuffles give, which only the inverse undoes.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from ringmul.algebra.ntt import Ntt, centred
from ringmul.generate.backends.avx2 import intrinsics as x86
from ringmul.generate.ctext.source import Index, Pointer, Source, Value
from ringmul.generate.kernels import ranged
from ringmul.generate.kernels.butterflies import RangeError
from ringmul.generate.kernels.ranged import Ranged
from ringmul.generate.plan import NttPlan, PlanError

BITS = LANES = 16
RADIX = 1 << BITS
HELD = 8  # vectors in registers during a pass
SWAP_IN_PAIRS = [2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13]

Vector = Ranged[Value]
Positions = list[int]  # of the coefficient in each lane, in a loop's first turn
Twiddle = Callable[[Ntt, int, int], int]


class Factor(NamedTuple):
    plain: Value  # times 2^16
    twisted: Value  # the same, over the prime modulo 2^16
    largest: list[int]  # for each prime


class Primes:
    """Montgomery arithmetic in the turns of a loop: one prime after another, or a fixed one."""

    largest = RADIX // 2 - 1

    def __init__(self, file: Source, ntts: Sequence[Ntt], prime: Index) -> None:
        self.file, self.ntts, self._prime = file, ntts, prime
        self._table, self._rows = file.open_table("factors")
        self._turn, self._starts = Index(), [0]
        self._factors: dict[tuple[int, ...], Factor] = {}
        self._cursors: dict[Index, Pointer] = {}
        self.modulus = self.constant(lambda q: q, "q")

    def constant(self, of_modulus: Callable[[int], int], name: str) -> Value:
        values = [of_modulus(ntt.modulus) for ntt in self.ntts for _ in range(LANES)]
        return self.file.load(self.file.table(values, name=name) + LANES * self._prime, name=name)

    @contextmanager
    def turns(self, stop: int, step: int) -> Iterator[Index]:
        """Loop over the positions in range(0, stop, step), and yield that position."""
        self._starts = list(range(0, stop, step))
        with self.file.short_loop(len(self._starts)) as self._turn:
            self._factors, self._cursors = {}, {}
            yield step * self._turn
            self.file.barrier()

    def factor(self, at: Positions, function: Callable[[Ntt, int], int]) -> Factor | None:
        """Load function(ntt, position) into each lane. Return None if it is 1 throughout."""
        rows = [
            [[function(ntt, start + position) for position in at] for start in self._starts]
            for ntt in self.ntts
        ]
        key = tuple(value for turns in rows for row in turns for value in row)
        if set(key) == {1}:
            return None
        if key not in self._factors:
            self._factors[key] = self._load_factor(rows)
        return self._factors[key]

    def _load_factor(self, rows: list[list[list[int]]]) -> Factor:
        varies = any(row != turns[0] for turns in rows for row in turns)
        row_index = len(self._starts) * self._prime + self._turn if varies else self._prime
        if row_index not in self._cursors:
            first = self._table + 2 * LANES * row_index
            self._cursors[row_index] = self.file.cursor(first, "const int16_t")
        address = self._cursors[row_index] + len(self._rows)
        largest = []
        for ntt, turns in zip(self.ntts, rows, strict=True):
            q = ntt.modulus
            scaled = [[centred(value * RADIX, q) for value in row] for row in turns]
            largest.append(max(abs(value) for row in scaled for value in row))
            for row in scaled if varies else scaled[:1]:
                self._rows += row + [value * pow(q, -1, RADIX) for value in row]
        plain, twisted = (self.file.load(address + LANES * i, name="w") for i in (0, 1))
        return Factor(plain, twisted, largest)

    def add(self, a: Value, b: Value) -> Value:
        return self.file(x86.ADD[BITS], a, b)

    def subtract(self, a: Value, b: Value) -> Value:
        return self.file(x86.SUB[BITS], a, b)

    def multiply(self, a: Vector, factor: Factor | None) -> Vector:
        if factor is None:
            return a
        multiple = self.file(x86.MULLO[BITS], a.value, factor.twisted)
        high = self.file(x86.MULHI, a.value, factor.plain)
        bound = max(
            ranged.montgomery_bound(a.bound * largest, ntt.modulus, BITS)
            for ntt, largest in zip(self.ntts, factor.largest, strict=True)
        )
        product = self.subtract(high, self.file(x86.MULHI, multiple, self.modulus))
        return Ranged(self.file.opaque(product), bound)

    def reduce(self, a: Vector) -> Vector:
        inverse = self.constant(lambda q: ranged.barrett_quotient(1, q, BITS), "inverse")
        quotient = self.file(x86.MULHRS, a.value, inverse)
        rest = self.subtract(a.value, self.file(x86.MULLO[BITS], quotient, self.modulus))
        bounds = (ranged.barrett_bound(a.bound, 1, ntt.modulus, BITS) for ntt in self.ntts)
        return Ranged(self.file.opaque(rest), max(bounds))

    def narrow(self, even: Value, odd: Value, bound: int) -> Vector:
        """Interleave two vectors of 32-bit lanes, each divided by 2^16."""
        file = self.file
        if bound >= 1 << 31:
            raise RangeError(f"a sum of products reaches {bound}")
        low = file(x86.BLEND[BITS], even, file(x86.SHIFT_LEFT[32], odd, BITS), 0xAA)
        high = file(x86.BLEND[BITS], file(x86.SHIFT_RIGHT[32], even, BITS), odd, 0xAA)
        inverse = self.constant(lambda q: pow(q, -1, RADIX), "twist")
        multiple = file(x86.MULHI, file(x86.MULLO[BITS], low, inverse), self.modulus)
        bounds = (ranged.montgomery_bound(bound, ntt.modulus, BITS) for ntt in self.ntts)
        return Ranged(self.subtract(high, multiple), max(bounds))


@dataclass(frozen=True)
class Shuffle:
    """Makes two vectors of two. Each result lists where its eight words come from."""

    emit: Callable[[Source, Value, Value, int], Value]
    words: tuple[tuple[int, ...], tuple[int, ...]]


def _alternate_words(file: Source, a: Value, b: Value, which: int) -> Value:
    floats = (file(x86.AS_FLOATS, each) for each in (a, b))
    return file(x86.AS_INTEGERS, file(x86.SHUFFLE_FLOATS, *floats, (0x88, 0xDD)[which]))


def _unpack(bits: int) -> Callable[[Source, Value, Value, int], Value]:
    return lambda file, a, b, which: file((x86.UNPACK_LOW, x86.UNPACK_HIGH)[which][bits], a, b)


HALVES = Shuffle(
    lambda file, a, b, which: file(x86.PERMUTE_HALVES, a, b, (0x20, 0x31)[which]),
    ((0, 1, 2, 3, 8, 9, 10, 11), (4, 5, 6, 7, 12, 13, 14, 15)),
)
QUARTERS = Shuffle(_unpack(64), ((0, 1, 8, 9, 4, 5, 12, 13), (2, 3, 10, 11, 6, 7, 14, 15)))
UNZIP = Shuffle(_alternate_words, ((0, 2, 8, 10, 4, 6, 12, 14), (1, 3, 9, 11, 5, 7, 13, 15)))
ZIP = Shuffle(_unpack(32), ((0, 8, 1, 9, 4, 12, 5, 13), (2, 10, 3, 11, 6, 14, 7, 15)))

# By the distance of a layer: what goes before it in the transform, and after it in the inverse.
SHUFFLES = {8: (HALVES, HALVES), 4: (QUARTERS, QUARTERS), 2: (UNZIP, ZIP)}


def _shuffled(shuffle: Shuffle, a: Positions, b: Positions) -> list[Positions]:
    return [[(a + b)[2 * word + i] for word in words for i in (0, 1)] for words in shuffle.words]


def _natural_order(offsets: Sequence[int]) -> list[Positions]:
    return [list(range(offset, offset + LANES)) for offset in offsets]


def _image_order() -> list[Positions]:
    """Of the first two vectors of an image."""
    pair = _natural_order([0, LANES])
    for shuffle, _ in SHUFFLES.values():
        pair = _shuffled(shuffle, *pair)
    return pair


class Pass:
    """Vectors that stay in registers for several layers."""

    def __init__(self, field: Primes, source: Pointer, offsets: range, bound: int) -> None:
        source = field.file.cursor(source, "const int16_t")
        self.field, self.offsets = field, offsets
        self.at = _natural_order(offsets)
        self.values = [
            Ranged(field.file.opaque(field.file.load(source + at)), bound) for at in offsets
        ]

    def layer(self, distance: int, twiddle: Twiddle, limit: int | None = None) -> None:
        self.field.file.comment(f"Distance {distance}")
        gap = max(1, distance // self.offsets.step)
        assert [position + distance for position in self.at[0]] == self.at[gap]

        def factor(low: int) -> Factor | None:
            return self.field.factor(self.at[low], lambda ntt, at: twiddle(ntt, distance, at))

        ranged.layer(self.field, self.values, gap, factor, limit)

    def shuffle(self, shuffle: Shuffle) -> None:
        for i in range(0, len(self.values), 2):
            a, b = self.values[i : i + 2]
            results = (shuffle.emit(self.field.file, a.value, b.value, which) for which in (0, 1))
            self.values[i : i + 2] = [Ranged(each, max(a.bound, b.bound)) for each in results]
            self.at[i : i + 2] = _shuffled(shuffle, *self.at[i : i + 2])

    def store(self, target: Pointer) -> int:
        target = self.field.file.cursor(target)
        for offset, each in zip(self.offsets, self.values, strict=True):
            self.field.file.store(target + offset, each.value)
        return max(each.bound for each in self.values)


class Kernels:
    """Writes the kernels of one plan, and holds the bounds that they hand to each other."""

    def __init__(self, file: Source, plan: NttPlan) -> None:
        self.file, self.plan, self.n = file, plan, plan.problem.n
        if plan.centred or any(ntt.residue_length != 2 for ntt in plan.ntts):
            raise PlanError("AVX2 takes operands as they are, and splits down to pairs")
        if self.n not in (HELD * LANES, 2 * HELD * LANES):
            raise PlanError(f"two passes cannot transform {self.n} coefficients")
        self.size = self.n * len(plan.ntts)  # of an image
        self._outer = range(0, self.n, 2 * LANES)
        self._inner = range(0, HELD * LANES, LANES)
        self._outer_distances = [self.n >> i for i in range(1, len(self._outer).bit_length())]
        self.image_bound = self.prepared_bound = self.sum_bound = 0

    @contextmanager
    def _each_prime(self) -> Iterator[tuple[Primes, Index]]:
        """Yield the arithmetic, and where this prime's part of an image starts."""
        with self.file.short_loop(len(self.plan.ntts), "prime") as prime:
            yield Primes(self.file, self.plan.ntts, prime), self.n * prime

    def forward(self) -> None:
        bound = self.plan.operand_bound
        summary = f"Transforms a, for |a| <= {bound}."
        with self.file.function("forward", summary, out="int16_t *", a="const int16_t *") as names:
            out, a = names
            with self._each_prime() as (field, part), field.turns(2 * LANES, LANES) as start:
                held = Pass(field, a + start, self._outer, bound)
                for distance in self._outer_distances:
                    held.layer(distance, ranged.forward_twiddle)
                bound = held.store(out + part + start)
            with self._each_prime() as (field, part), field.turns(self.n, HELD * LANES) as start:
                held = Pass(field, out + part + start, self._inner, bound)
                held.layer(LANES, ranged.forward_twiddle)
                for distance, (shuffle, _) in SHUFFLES.items():
                    held.shuffle(shuffle)
                    held.layer(distance, ranged.forward_twiddle)
                self.image_bound = held.store(out + part + start)
            self.file.comment(f"|out| <= {self.image_bound}")

    def prepare(self) -> None:
        def wrap(ntt: Ntt, position: int) -> int:
            return ntt.residue_root(position // 2) if position % 2 else 1

        file = self.file
        summary = "Transforms s, and writes all pairs (s0, z s1), then all pairs (s1, s0)."
        with file.function("prepare", summary, out="int16_t *", s="const int16_t *") as (out, s):
            file.call("forward", out + self.size, s)
            with self._each_prime() as (field, part), field.turns(self.n, 2 * LANES) as start:
                for i, at in enumerate(_image_order()):
                    target = out + part + start + LANES * i
                    pairs = Ranged(file.load(target + self.size), self.image_bound)
                    even = field.multiply(pairs, field.factor(at, wrap))
                    odd = field.reduce(pairs)
                    swap = file.constant(SWAP_IN_PAIRS, 8, "swap")
                    file.store(target, even.value)
                    file.store(target + self.size, file(x86.SHUFFLE_BYTES, odd.value, swap))
                    self.prepared_bound = max(self.prepared_bound, even.bound, odd.bound)
            file.comment(f"|out| <= {self.prepared_bound}")

    def _products(self, field: Primes, terms: Sequence[tuple[Pointer, Pointer]]) -> Vector:
        file = self.file
        sums: list[Value] = []
        for a, s in terms:
            pairs = file.opaque(file.load(a))
            products = [file(x86.MADD, pairs, file.load(s + self.size * i)) for i in (0, 1)]
            sums = [
                file(x86.ADD[32], *each) for each in zip(sums, products, strict=False)
            ] or products
        bound = 2 * len(terms) * self.image_bound * self.prepared_bound
        return field.narrow(sums[0], sums[1], bound)

    def dot(self, terms: int) -> None:
        summary = f"out = the dot product, over 2^16, of {terms} images and secrets. It may be a."
        types = {"out": "int16_t *", "a": "const int16_t *", "s": "const int16_t *"}
        with self.file.function(f"dot{terms}", summary, static=False, **types) as (out, a, s):
            with self._each_prime() as (field, part), field.turns(self.n, 2 * LANES) as start:
                for at in part + start, part + start + LANES:
                    row = [
                        (a + at + self.size * i, s + at + 2 * self.size * i) for i in range(terms)
                    ]
                    total = self._products(field, row)
                    self.file.store(out + at, total.value)
            self.sum_bound = max(self.sum_bound, total.bound)
            self.file.comment(f"|out| <= {total.bound}")

    def accumulate(self) -> None:
        summary = f"sum += a s / 2^16, with |sum| <= {self.sum_bound} before and after."
        types = {"sum": "int16_t *", "a": "const int16_t *", "s": "const int16_t *"}
        with (
            self.file.function("accumulate", summary, static=False, **types) as (total, a, s),
            self._each_prime() as (field, part),
            field.turns(self.n, LANES) as start,
        ):
            at = part + start
            product = self._products(field, [(a + at, s + at)])
            old = Ranged(self.file.load(total + at), self.sum_bound)
            old = ranged.within(field, old, self.sum_bound - product.bound)
            self.file.store(total + at, field.add(old.value, product.value))

    def inverse(self) -> None:
        def twist(ntt: Ntt, position: int) -> int:
            return ranged.twist(ntt, position) * RADIX

        summary = f"r = sum modulo 2^{self.plan.problem.bits}. It overwrites sum."
        with self.file.function("inverse", summary, r="uint16_t *", sum="int16_t *") as (r, total):
            with self._each_prime() as (field, part), field.turns(self.n, HELD * LANES) as start:
                held = Pass(field, total + part + start, self._inner, self.sum_bound)
                held.at = [
                    [offset + position for position in at]
                    for offset in self._inner[::2]
                    for at in _image_order()
                ]
                for distance, (_, shuffle) in reversed(SHUFFLES.items()):
                    held.layer(distance, ranged.inverse_twiddle)
                    held.shuffle(shuffle)
                held.layer(LANES, ranged.inverse_twiddle)
                bound = held.store(total + part + start)
            with self._each_prime() as (field, part), field.turns(2 * LANES, LANES) as start:
                held = Pass(field, total + part + start, self._outer, bound)
                for distance in reversed(self._outer_distances):
                    held.layer(distance, ranged.inverse_twiddle)
                self.file.comment("Twist")
                for i, at in enumerate(held.at):
                    held.values[i] = field.multiply(held.values[i], field.factor(at, twist))
                bound = held.store(total + part + start)
            self._combine(r, total, bound)

    def _combine(self, r: Pointer, residues: Pointer, bound: int) -> None:
        """Garner's method: r = d0 + q0 (d1 + q1 d2 ...). Only the last digit must be exact."""
        file, ntts = self.file, self.plan.ntts
        moduli = [ntt.modulus for ntt in ntts]
        with file.loop(self.n // LANES) as row:
            file.comment("The Chinese remainder theorem")
            digits = [Ranged(file.load(residues + LANES * row), bound)]
            for i, ntt in enumerate(ntts[1:], 1):
                field = Primes(file, [ntt], Index())
                digit = Ranged(file.load(residues + LANES * row + self.n * i), bound)
                for lower, modulus in zip(digits, moduli[:i], strict=True):
                    digit = ranged.within(field, digit, field.largest - lower.bound)
                    digit = Ranged(
                        field.subtract(digit.value, lower.value), digit.bound + lower.bound
                    )
                    digit = field.multiply(digit, field.factor([0] * LANES, _inverse_of(modulus)))
                digits.append(digit)
            weights = [math.prod(moduli[:i]) for i in range(len(moduli))]
            reach = sum(digit.bound * weight for digit, weight in zip(digits, weights, strict=True))
            ranged.require_exact(reach, self.plan.result_bound, math.prod(moduli))
            total = digits[0].value
            for digit, weight in zip(digits[1:], weights[1:], strict=True):
                term = file(x86.MULLO[BITS], digit.value, file.constant(weight))
                total = file(x86.ADD[BITS], total, term)
            mask = file.constant((1 << self.plan.problem.bits) - 1)
            file.store(r + LANES * row, file(x86.AND, total, mask))


def _inverse_of(value: int) -> Callable[[Ntt, int], int]:
    return lambda ntt, _: pow(value, -1, ntt.modulus)


def ntt_kernels(plan: NttPlan, prefix: str) -> str:
    write_kernels(plan, file := Source(prefix))
    return file.text()


def write_kernels(plan: NttPlan, file: Source) -> None:
    kernels = Kernels(file, plan)
    kernels.forward()
    kernels.prepare()
    for terms in range(1, plan.problem.terms + 1):
        kernels.dot(terms)
    kernels.accumulate()
    kernels.inverse()
