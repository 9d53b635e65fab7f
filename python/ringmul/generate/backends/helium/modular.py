"""Modular arithmetic in Helium's lanes of 16 or 32 bits: three multiplies for each product."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial

from ringmul.generate.kernels.lanes import BarrettLanes, Words
from ringmul.generate.kernels.reducers import Barrett, Factor, Reducer, RoundingMontgomery
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import Address, Register
from ringmul.isa import helium
from ringmul.isa.forms import Form
from ringmul.isa.helium import VADD, VECTOR_BYTES, VLDRW, VMLA, VMUL, VQRDMULH, VSUB
from ringmul.isa.thumb import LDRD

WORD = 4  # bytes


class HeliumLanes(BarrettLanes[Register, Register]):
    """A factor's word is a core register, or a vector."""

    code: Code

    @abstractmethod
    def scalar(self, constant: int) -> Register:
        """A core register that holds it."""

    def typed(self, form: Form, kind: str, *operands: Register | int) -> Register:
        """`kind` is i, s or u."""
        return self.code(form[f"{kind}{self.bits}"], *operands)

    def add(self, a: Register, b: Register) -> Register:
        return self.typed(VADD, "i", a, b)

    def subtract(self, a: Register, b: Register) -> Register:
        return self.typed(VSUB, "i", a, b)

    def scale(self, a: Register, factor: int) -> Register:
        return self.low_product(a, self.scalar(factor))

    def accumulate(self, total: Register, a: Register, factor: int) -> Register:
        return self.typed(VMLA, "s", total, a, self.scalar(factor))

    def low_product(self, a: Register, word: Register) -> Register:
        return self.typed(VMUL, "i", a, word)

    def quotient(self, a: Register, word: Register) -> Register:
        return self.typed(VQRDMULH, "s", a, word)

    def less_multiple(self, a: Register, quotient: Register, modulus: int) -> Register:
        return self.accumulate(a, quotient, -modulus)


class OnePrime(HeliumLanes):
    """A factor that no table holds stays in core registers throughout its loop."""

    def __init__(self, code: Code, bits: int, modulus: int) -> None:
        self.code, self.bits, self.width = code, bits, 8 * VECTOR_BYTES // bits
        self.reducer: Reducer = Barrett(modulus, bits)
        self.in_tables: dict[Factor, Callable[[], Sequence[Register]]] = {}

    def scalar(self, constant: int) -> Register:
        return self.code.constant(constant % (1 << self.bits))

    def words(self, factor: Factor) -> Words[Register] | Sequence[Register]:
        if factor in self.in_tables:
            return self.in_tables[factor]()
        assert len(factor.values) == 1
        return Words(lambda index: self.scalar(self.reducer.words(factor)[index]))


class RoundingMontgomeryLanes(OnePrime):
    def __init__(self, code: Code, bits: int, modulus: int) -> None:
        super().__init__(code, bits, modulus)
        self.reducer = RoundingMontgomery(modulus, bits)

    def multiply(self, a: Register, factor: Factor) -> Register:
        words = self.words(factor)
        high, multiple = self.quotient(a, words[1]), self.low_product(a, words[0])
        return self.typed(helium.VQRDMLAH, "s", high, multiple, self.scalar(factor.modulus))

    def reduce(self, a: Register, modulus: int) -> Register:
        """The last pass has no core register to spare, so this shares +q and takes a vector."""
        _, reciprocal = self.reducer.words(Factor.reducing(modulus))
        negated = self.typed(helium.VNEG, "s", self.typed(helium.VMOV_IMMEDIATE, "i", reciprocal))
        return self.accumulate(a, self.quotient(a, negated), modulus)


MULTIPLICATIONS: dict[str, type[OnePrime]] = {
    "barrett": OnePrime,
    "montgomery": RoundingMontgomeryLanes,
}


class FactorTable:
    """The factors of a loop, in a row for each turn. Make it before the loop, and open it inside.

    A factor goes to two core registers at its first use, or to two vectors if its lanes differ.
    The first factor's load moves the pointer to the next row; if the table `streams`, each load
    moves it past what it read, and so they keep their order.
    """

    def __init__(
        self, lanes: OnePrime, name: str, factors: Sequence[Factor], streams: bool = False
    ) -> None:
        self.lanes, self.factors, self.streams = lanes, factors, streams
        width, turns = max(one.width for one in factors), max(one.turns for one in factors)
        self._in_vectors = width > 1
        self._factor_bytes = 2 * (VECTOR_BYTES if self._in_vectors else WORD)
        self._row_step = len(factors) * self._factor_bytes if turns > 1 else 0
        rows = (lanes.reducer.words(one, turn, width) for turn in range(turns) for one in factors)
        words = (word for row in rows for word in row)
        self._pointer = lanes.code.table(name, words, self._factor_bytes // (2 * width))
        self._loaded: dict[int, Sequence[Register]] = {}

    def open(self) -> None:
        self.lanes.in_tables = {one: partial(self._words, k) for k, one in enumerate(self.factors)}

    def _words(self, index: int) -> Sequence[Register]:
        for wanted in range(index + 1) if self.streams else [index]:
            if wanted not in self._loaded:
                self._loaded[wanted] = self._load(wanted * self._factor_bytes)
        return self._loaded[index]

    def _load(self, start: int) -> Sequence[Register]:
        code = self.lanes.code
        if self._in_vectors:
            return [code(VLDRW, self._at(start + k * VECTOR_BYTES, VECTOR_BYTES)) for k in (0, 1)]
        return code.pair(LDRD, self._at(start, 2 * WORD))

    def _at(self, start: int, size: int) -> Address:
        step = size if self.streams else 0 if start else self._row_step
        return self._pointer.at(start - self._pointer.position, step)
