"""Barrett arithmetic in AVX2's lanes of 16 or 32 bits, and the tables that feed a loop."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ringmul.generate.backends.avx2 import intrinsics as x86
from ringmul.generate.ctext.source import VECTOR_BITS, Index, Pointer, Source, Value
from ringmul.generate.kernels.lanes import BarrettLanes, Words
from ringmul.generate.kernels.reducers import Barrett, Factor, Quotient
from ringmul.generate.kernels.vector_ntt import TwiddleTables

ODD_LANES = 0xAA
ODD_WORDS_TWICE = 0xF5


@dataclass(frozen=True)
class Scaled(Value):
    """A vector of w' in words, with how to find a quotient from it."""

    odd: Value | None = None  # its odd words in the even lanes, if they differ from those
    rounds: bool = True


class Avx2Lanes(BarrettLanes[Value, Value]):
    """Halfwords have a rounding high multiply. Words have only long products of the even lanes, so
    their quotient takes two, and rounding it takes two additions more."""

    file: Source
    reduces_in_place = False

    @abstractmethod
    def modulus_word(self, modulus: int) -> Value: ...

    def add(self, a: Value, b: Value) -> Value:
        return self.file(x86.ADD[self.bits], a, b)

    def subtract(self, a: Value, b: Value) -> Value:
        return self.file(x86.SUB[self.bits], a, b)

    def odd_words(self, a: Value) -> Value:
        """Move the odd words down to the even lanes."""
        return self.file(x86.SHUFFLE_WORDS, a, ODD_WORDS_TWICE)

    def low_product(self, a: Value, word: Value) -> Value:
        return self.file(x86.MULLO[self.bits], a, word)

    def quotient(self, a: Value, word: Value) -> Value:
        if self.bits == 16:
            return self.file(x86.MULHRS, a, word)
        scaled = word if isinstance(word, Scaled) else Scaled(word.name)
        even = self.file(x86.MUL_EVEN_WORDS, a, scaled)
        odd = self.file(x86.MUL_EVEN_WORDS, self.odd_words(a), scaled.odd or scaled)
        if scaled.rounds:
            half = Value(f"{x86.BROADCAST[64].name}(0x80000000)")
            even, odd = (self.file(x86.ADD[64], product, half) for product in (even, odd))
        return self.file(x86.BLEND[32], self.odd_words(even), odd, ODD_LANES)

    def less_multiple(self, a: Value, quotient: Value, modulus: int) -> Value:
        return self.subtract(a, self.low_product(quotient, self.modulus_word(modulus)))


def narrowed(
    file: Source,
    even: Value,
    odd: Value,
    inverse: Callable[[], Value],
    modulus: Callable[[], Value],
) -> Value:
    """Interleave two vectors of words as halfwords, each divided by 2^16 modulo q (Montgomery).

    The callables load 1 / q modulo 2^16, and q.
    """
    low = file(x86.BLEND[16], even, file(x86.SHIFT_LEFT[32], odd, 16), ODD_LANES)
    high = file(x86.BLEND[16], file(x86.SHIFT_RIGHT[32], even, 16), odd, ODD_LANES)
    multiple = file(x86.MULHI, file(x86.MULLO[16], low, inverse()), modulus())
    return file(x86.SUB[16], high, multiple)


class LoopTables:
    """Where one loop's factors are: two vectors for each row. Each is loaded at its first use."""

    def __init__(
        self, file: Source, bits: int, tables: TwiddleTables, fixed: Pointer, moving: Pointer
    ) -> None:
        """The pointers are to this turn's row of a table's first factor."""
        self.file, self.bits, self.tables = file, bits, tables
        self._starts = {False: fixed, True: moving}
        self._cursors: dict[Pointer, Pointer] = {}
        self._words: dict[Factor, Words[Value]] = {}

    def words(self, factor: Factor, rows: Iterable[Sequence[int]]) -> Words[Value]:
        if factor not in self._words:
            start = self._starts[factor.varies]
            if start not in self._cursors:
                self._cursors[start] = self.file.cursor(start, f"const int{self.bits}_t")
            first = self._cursors[start] + self.tables.add(factor, rows)
            self._words[factor] = Words.held_in(self._load(factor, first))
        return self._words[factor]

    def _load(self, factor: Factor, first: Pointer) -> list[Value]:
        second = first + VECTOR_BITS // self.bits
        plain, scaled = (self.file.load(address, name="w") for address in (first, second))
        if self.bits == 16:
            return [plain, scaled]
        odd_differ = factor.width > 1 and factor.values[::2] != factor.values[1::2]
        odd = self.file.load(second + 1, name="w") if odd_differ else None  # it spares a shuffle
        return [plain, Scaled(scaled.name, odd=odd, rounds=factor.tight)]

    def end_turn(self) -> None:
        """The odd words of a table's last vector are loaded with the element after it."""
        for table in self.tables.fixed, self.tables.moving:
            if table and self.bits == 32:
                table.append(0)


def _word_reducer(modulus: int) -> Barrett:
    return Barrett(modulus, 32, 32, Quotient.TRUNCATED, tight=Barrett(modulus, 32, 32))


class OnePrime(Avx2Lanes):
    """The lanes of a kernel with one modulus. With words, only a tight product is rounded."""

    def __init__(self, file: Source, bits: int, modulus: int) -> None:
        self.file, self.bits, self.width = file, bits, VECTOR_BITS // bits
        self.reducer = Barrett(modulus, 16) if bits == 16 else _word_reducer(modulus)
        self._modulus = file.opaque(file.constant(modulus, bits, "q"))

    def start_turn(self, turn: Index) -> None:
        opened = [self.file.open_table("twiddles", self.bits) for _ in range(2)]
        (fixed, fixed_words), (moving, moving_words) = opened
        tables = TwiddleTables(fixed_words, moving_words)
        self._tables = LoopTables(
            self.file, self.bits, tables, fixed, moving + 2 * self.width * turn
        )

    def end_turn(self) -> None:
        self._tables.end_turn()

    def words(self, factor: Factor) -> Words[Value]:
        if factor.is_one:
            return self.constant_words(factor)
        rows = (self.reducer.words(factor, turn, self.width) for turn in range(factor.turns))
        return self._tables.words(factor, rows)

    def constant_words(self, factor: Factor) -> Words[Value]:
        return Words(lambda k: self.file.constant(self.reducer.words(factor)[k], self.bits))

    def modulus_word(self, modulus: int) -> Value:
        return self._modulus

    def add(self, a: Value, b: Value) -> Value:
        return self.file.opaque(super().add(a, b))

    def subtract(self, a: Value, b: Value) -> Value:
        return self.file.opaque(super().subtract(a, b))

    def sum_and_difference(self, a: Value, b: Value) -> tuple[Value, Value]:
        return self.add(a, b), self.subtract(a, b)
