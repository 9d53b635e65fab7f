"""Barrett arithmetic in NEON's lanes of 16 or 32 bits, and the tables that feed a loop."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ringmul.generate.kernels.lanes import BarrettLanes, Words
from ringmul.generate.kernels.reducers import Barrett, Factor
from ringmul.generate.kernels.vector_ntt import TwiddleTables
from ringmul.generate.machine.aarch64_builder import AArch64Code
from ringmul.generate.machine.builder import chunks
from ringmul.generate.machine.code import Lane, Pointer, Register
from ringmul.isa import neon
from ringmul.isa.neon import VECTOR_BYTES

Word = Register | Lane  # of a factor: a vector with one for each lane, or an element for all


class NeonLanes(BarrettLanes[Register, Word]):
    def __init__(self, code: AArch64Code, bits: int, reducer: Barrett) -> None:
        self.code, self.bits, self.reducer = code, bits, reducer
        self.size = bits // 8  # of a lane, in bytes
        self.width = VECTOR_BYTES // self.size
        self.shape, self.half_shape = {16: ("8h", "4h"), 32: ("4s", "2s")}[bits]
        self._tables: _LoopTables | None = None

    @contextmanager
    def loop(self, title: str, turns: int, packed: Sequence[Factor] = ()) -> Iterator[None]:
        """A loop with factors. Each of those that are `packed` takes two elements of a vector, so
        it must be the same in all lanes. Any other takes two vectors, unless it is one number."""
        with self.code.loop(title, turns):
            tables = self._tables = _LoopTables(self, turns, packed)
            yield
            tables.end_turn()
        tables.fill()
        self._tables = None

    def constant(self, lanes: int | Sequence[int]) -> Register:
        return self.code.vector_constant(lanes, self.size)

    def words(self, factor: Factor) -> Words[Word]:
        if self._tables and not factor.tight:
            return self._tables.words(factor)
        return Words(lambda index: self.constant(self.reducer.words(factor)[index]))

    def modulus_word(self) -> Word:
        return self.constant(self.reducer.modulus)

    def add(self, a: Register, b: Register) -> Register:
        return self.code(neon.ADD[self.shape], a, b)

    def subtract(self, a: Register, b: Register) -> Register:
        return self.code(neon.SUB[self.shape], a, b)

    def low_product(self, a: Register, word: Word) -> Register:
        return self.code(neon.MUL[self.shape], a, word)

    def quotient(self, a: Register, word: Word) -> Register:
        return self.code(neon.SQRDMULH[self.shape], a, word)

    def less_multiple(self, a: Register, quotient: Register, modulus: int) -> Register:
        return self.code(neon.MLS[self.shape], a, quotient, self.modulus_word())


class _LoopTables:
    """Where one loop's factors are. Each vector of them is loaded at its first use."""

    def __init__(self, lanes: NeonLanes, turns: int, packed: Sequence[Factor]) -> None:
        self.lanes, self.code, self.turns = lanes, lanes.code, turns
        self._words: dict[Factor, Words[Word]] = {}
        self._steps: dict[Pointer, int] = {}
        self._spread = TwiddleTables([], [])
        self._spread_pointers: dict[bool, Pointer] = {}  # by whether their factors vary
        packed, self._packs = list(dict.fromkeys(packed)), bool(packed)
        self._pack([factor for factor in packed if factor.varies], varies=True)
        self._pack([factor for factor in packed if not factor.varies], varies=False)

    def _pack(self, factors: Sequence[Factor], varies: bool) -> None:
        lanes, code = self.lanes, self.code

        def row(turn: int) -> list[int]:
            words = [word for factor in factors for word in lanes.reducer.words(factor, turn)]
            return words + [0] * (-len(words) % lanes.width)

        def elements(first: int) -> Words[Word]:
            vector, lane = divmod(first, lanes.width)
            return Words(lambda index: Lane(vectors[vector], lane + index))

        if varies and factors:
            words = (word for turn in range(self.turns) for word in row(turn))
            with code.hoisted():
                table = code.table(f"factors{len(code.function.tables)}", words, lanes.size)
            self._steps[table] = len(row(0)) * lanes.size
            vectors = Words(lambda index: code(neon.LDR, table.at(index * VECTOR_BYTES)))
        else:
            vectors = Words(lambda index: lanes.constant(chunks(row(0), lanes.width)[index]))
        self._words |= {factor: elements(2 * k) for k, factor in enumerate(factors)}

    def _spread_pointer(self, varies: bool) -> Pointer:
        """To a table whose contents are known only at the loop's end."""
        if varies not in self._spread_pointers:
            number = len(self.code.function.tables)
            with self.code.hoisted():
                pointer = self.code.table(f"twiddles{number}", [number], self.lanes.size)
            self._spread_pointers[varies] = pointer
            self._steps[pointer] = 2 * VECTOR_BYTES if varies else 0
        return self._spread_pointers[varies]

    def words(self, factor: Factor) -> Words[Word]:
        lanes = self.lanes
        if factor not in self._words and self._packs and len(factor.values) == 1:
            self._pack([factor], varies=False)
        if factor not in self._words:
            rows = (lanes.reducer.words(factor, turn, lanes.width) for turn in range(factor.turns))
            start = self._spread.add(factor, rows) * lanes.size
            table = self._spread_pointer(factor.varies)
            vectors = [self.code(neon.LDR, table.at(start + k * VECTOR_BYTES)) for k in (0, 1)]
            self._words[factor] = Words.held_in(vectors)
        return self._words[factor]

    def end_turn(self) -> None:
        for pointer, step in self._steps.items():
            self.code.advance(pointer, step)

    def fill(self) -> None:
        tables = self.code.function.tables
        for varies, pointer in self._spread_pointers.items():
            index = [table.name for table in tables].index(pointer.buffer)
            words = self._spread.moving if varies else self._spread.fixed
            tables[index] = tables[index]._replace(values=tuple(words))
