"""What all modular arithmetic in Thumb's core registers shares."""

from __future__ import annotations

from abc import abstractmethod

from ringmul.generate.backends.armv7m.scalar_code import ScalarCode
from ringmul.generate.kernels.lanes import Words
from ringmul.generate.kernels.reducers import Factor, Reducer
from ringmul.generate.kernels.scalar_lanes import WORD, ScalarLanes
from ringmul.generate.machine.code import Address, Register, Shifted
from ringmul.isa import thumb

Twiddle = Words[Register]
Two = tuple[Register, Register]


class CoreLanes(ScalarLanes):
    code: ScalarCode

    def __init__(self, code: ScalarCode, modulus: int) -> None:
        self.code, self.reducer, self.twiddles = code, self.reducer_for(modulus), {}
        self.q = code.literal(modulus)

    @classmethod
    def start(cls, name: str, modulus: int) -> CoreLanes:
        return cls(ScalarCode(name, ""), modulus)

    @classmethod
    @abstractmethod
    def reducer_for(cls, modulus: int) -> Reducer: ...

    @abstractmethod
    def butterfly_by(self, a: Register, b: Register, twiddle: Twiddle) -> Two: ...

    @abstractmethod
    def tight_product(self, a: Register, twiddle: Twiddle) -> Register: ...

    def butterfly(self, a: Register, b: Register, factor: Factor) -> Two:
        return self.butterfly_by(a, b, self.words(factor))

    def multiply(self, a: Register, factor: Factor) -> Register:
        assert factor.tight
        return self.tight_product(a, self.words(factor))

    def add(self, a: Register, b: Register | Shifted) -> Register:
        return self.code(thumb.UADD16 if self.width == 2 else thumb.ADD, a, b)

    def subtract(self, a: Register, b: Register | Shifted) -> Register:
        return self.code(thumb.USUB16 if self.width == 2 else thumb.SUB, a, b)

    def sum_and_difference(self, a: Register, b: Register | Shifted) -> Two:
        return self.add(a, b), self.subtract(a, b)

    def add_product(self, total: Register, a: Register, b: Register, sign: int) -> Register:
        return self.code(thumb.MLA if sign > 0 else thumb.MLS, a, b, total)

    def reflected(self, a: Register, total: Register) -> Register:
        return self.code(thumb.RSB, total, Shifted(a, "lsl", 1))

    def load(self, address: Address) -> Register:
        fills_register = self.element_bytes * self.width == WORD
        return self.code(thumb.LDR if fills_register else thumb.LDRSH, address)

    def store(self, value: Register, address: Address) -> None:
        fills_register = self.element_bytes * self.width == WORD
        self.code(thumb.STR if fills_register else thumb.STRH, value, address)

    def load_small(self, address: Address) -> Register:
        return self.code(thumb.LDRSH, address)

    def load_centred(self, address: Address, bits: int) -> Register:
        return self.code(thumb.SBFX, self.code(thumb.LDRH, address), 0, bits)

    def store_low_bits(self, value: Register, address: Address, bits: int) -> None:
        self.code(thumb.STRH, self.code(thumb.UBFX, value, 0, bits), address)
