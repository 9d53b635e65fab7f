"""Arithmetic modulo an odd q in 32-bit lanes: three multiplies for a product by a constant."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import NamedTuple

from ringmul.algebra.ntt import centred, rounded_quotient
from ringmul.generate.kernels.bounds import RangeError
from ringmul.generate.kernels.butterflies import Bounded
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import Register
from ringmul.isa.helium import VADD, VMLA, VMOV_IMMEDIATE, VMUL, VNEG, VQRDMLAH, VQRDMULH, VSUB

HALF_RANGE = 1 << 31


class Twiddle(NamedTuple):
    """The two words that `Arithmetic.words` gives for a factor, in core or vector registers."""

    low: Register  # goes to the low multiply
    high: Register  # goes to the high multiply


class Arithmetic(ABC):
    """A factor is a `Twiddle`, or an integer that stays the same throughout the loop."""

    def __init__(self, code: Code, modulus: int) -> None:
        self.code, self.modulus = code, modulus

    @abstractmethod
    def words(self, factor: int) -> tuple[int, int]: ...

    @abstractmethod
    def _multiply(self, value: Bounded, twiddle: Twiddle) -> Bounded: ...

    @abstractmethod
    def _subtract_quotient(self, value: Register, reciprocal: int) -> None: ...

    def _bounded(self, register: Register, bound: int) -> Bounded:
        if bound >= HALF_RANGE:
            raise RangeError(f"{self.code.function.name}: a lane may reach {bound}")
        return Bounded(register, bound)

    def add(self, a: Bounded, b: Bounded) -> Bounded:
        return self._bounded(self.code(VADD["i32"], a.register, b.register), a.bound + b.bound)

    def subtract(self, a: Bounded, b: Bounded) -> Bounded:
        return self._bounded(self.code(VSUB["i32"], a.register, b.register), a.bound + b.bound)

    def negate(self, value: Bounded) -> Bounded:
        return Bounded(self.code(VNEG["s32"], value.register), value.bound)

    def multiply(self, value: Bounded, factor: Twiddle | int) -> Bounded:
        if isinstance(factor, Twiddle):
            return self._multiply(value, factor)
        factor = centred(factor, self.modulus)
        if abs(factor) * value.bound <= self.modulus:  # small enough to need no reduction
            product = self.code(VMUL["i32"], value.register, self.code.constant(factor))
            return Bounded(product, abs(factor) * value.bound)
        return self._multiply(value, Twiddle(*map(self.code.constant, self.words(factor))))

    def reduce(self, value: Bounded) -> Bounded:
        """Barrett reduction, in place."""
        q = self.modulus
        reciprocal = rounded_quotient(HALF_RANGE, q)
        self._subtract_quotient(value.register, reciprocal)
        error = value.bound * abs(reciprocal * q - HALF_RANGE) // HALF_RANGE
        return Bounded(value.register, q // 2 + error + 1)


class Barrett(Arithmetic):
    """value w - q round(value w' / 2^31), with w' = round(w 2^31 / q).

    The result is at most q (1 + |value| / 2^31) / 2. From Becker et al., Neon NTT.
    """

    def words(self, factor: int) -> tuple[int, int]:
        factor = centred(factor, self.modulus)
        return factor, rounded_quotient(factor * HALF_RANGE, self.modulus)

    def _multiply(self, value: Bounded, twiddle: Twiddle) -> Bounded:
        q, code = self.modulus, self.code
        product = code(VMUL["i32"], value.register, twiddle.low)
        quotient = code(VQRDMULH["s32"], value.register, twiddle.high)
        code(VMLA["s32"], product, quotient, code.constant(-q))
        return Bounded(product, q * (HALF_RANGE + value.bound) // (2 * HALF_RANGE) + 1)

    def _subtract_quotient(self, value: Register, reciprocal: int) -> None:
        quotient = self.code(VQRDMULH["s32"], value, self.code.constant(reciprocal))
        self.code(VMLA["s32"], value, quotient, self.code.constant(-self.modulus))


class RoundingMontgomery(Arithmetic):
    """Algorithm 6 of Becker et al.: two rounded high products whose low halves cancel.

    They cancel unless both are ties, so the factor is odd and |value| < 2^30. The result is at most
    q (1 + |value| / 2^31), twice Barrett's bound, which costs extra reductions.
    """

    def words(self, factor: int) -> tuple[int, int]:
        q = self.modulus
        scaled = centred(factor * HALF_RANGE, q)
        if scaled % 2 == 0:
            scaled -= q if scaled > 0 else -q
        return centred(-scaled * pow(q, -1, 2 * HALF_RANGE), 2 * HALF_RANGE), scaled

    def _multiply(self, value: Bounded, twiddle: Twiddle) -> Bounded:
        q, code = self.modulus, self.code
        if value.bound >= HALF_RANGE // 2:
            raise RangeError(f"{code.function.name}: a Montgomery input may reach {value.bound}")
        product = code(VQRDMULH["s32"], value.register, twiddle.high)
        quotient = code(VMUL["i32"], value.register, twiddle.low)
        code(VQRDMLAH["s32"], product, quotient, code.constant(q))
        return Bounded(product, q * (HALF_RANGE + value.bound) // HALF_RANGE + 1)

    def _subtract_quotient(self, value: Register, reciprocal: int) -> None:
        """The last pass has no core register to spare, so this shares +q and takes a vector."""
        negated = self.code(VNEG["s32"], self.code(VMOV_IMMEDIATE["i32"], reciprocal))
        quotient = self.code(VQRDMULH["s32"], value, negated)
        self.code(VMLA["s32"], value, quotient, self.code.constant(self.modulus))


MULTIPLICATIONS: dict[str, type[Arithmetic]] = {
    "barrett": Barrett,
    "montgomery": RoundingMontgomery,
}
