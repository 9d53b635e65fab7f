"""Barrett multiplication modulo q in 16-bit lanes (Becker et al., Neon NTT)."""

from __future__ import annotations

from ringmul.algebra.ntt import centred, rounded_quotient
from ringmul.generate.backends.helium.modular import Twiddle
from ringmul.generate.kernels.bounds import HALFWORD_LIMIT, require
from ringmul.generate.kernels.butterflies import Bounded
from ringmul.generate.kernels.mlkem import Q
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import Register
from ringmul.isa.helium import VADD, VMLA, VMUL, VQRDMULH, VSUB

ONE = 1 << 15  # of the rounding high multiply


def words(factor: int) -> tuple[int, int]:
    """w, and w' = round(w 2^15 / q)."""
    factor = centred(factor, Q)
    return factor, rounded_quotient(factor * ONE, Q)


def error(factor: int) -> int:
    """q times the error of w'."""
    plain, scaled = words(factor)
    return abs(plain * ONE - scaled * Q)


def product_bound(bound: int, factor_error: int = Q // 2) -> int:
    """Of value w - q round(value w' / 2^15)."""
    return Q // 2 + bound * factor_error // ONE + 1


class Barrett16:
    """A factor is a `Twiddle`, or an integer that stays the same throughout the loop."""

    def __init__(self, code: Code) -> None:
        self.code = code

    def _bounded(self, register: Register, bound: int) -> Bounded:
        require(f"a lane of {self.code.function.name}", bound, HALFWORD_LIMIT)
        return Bounded(register, bound)

    def add(self, a: Bounded, b: Bounded) -> Bounded:
        return self._bounded(self.code(VADD["i16"], a.register, b.register), a.bound + b.bound)

    def subtract(self, a: Bounded, b: Bounded) -> Bounded:
        return self._bounded(self.code(VSUB["i16"], a.register, b.register), a.bound + b.bound)

    def multiply(self, value: Bounded, factor: Twiddle | int) -> Bounded:
        code, bound = self.code, product_bound(value.bound)
        if isinstance(factor, int):
            bound = product_bound(value.bound, error(factor))
            factor = Twiddle(*(code.constant(word & 0xFFFF) for word in words(factor)))
        product = code(VMUL["i16"], value.register, factor.low)
        quotient = code(VQRDMULH["s16"], value.register, factor.high)
        return Bounded(self.less_multiple(product, quotient), bound)

    def less_multiple(self, value: Register, quotient: Register) -> Register:
        """value -= q quotient, modulo 2^16."""
        return self.code(VMLA["s16"], value, quotient, self.code.constant(-Q & 0xFFFF))

    def reduce(self, value: Bounded) -> Bounded:
        """In place."""
        quotient = self.code(VQRDMULH["s16"], value.register, self.code.constant(words(1)[1]))
        self.less_multiple(value.register, quotient)
        return Bounded(value.register, product_bound(value.bound, error(1)))
