"""Barrett multiplication in 32-bit words: b w - q t, where t is about b w' / 2^32 and
w' = round(w 2^32 / q). The three kinds differ in how they find t."""

from __future__ import annotations

from collections.abc import Sequence

from ringmul.algebra.ntt import centred
from ringmul.generate.backends.armv7m.modular import CoreLanes, Twiddle, Two
from ringmul.generate.kernels.bounds import WORD_LIMIT, require
from ringmul.generate.kernels.reducers import Factor, Plantard, QuickBarrett, Quotient, Reducer
from ringmul.generate.machine.code import Register, Shifted
from ringmul.isa import thumb
from ringmul.isa.thumb import MLA, MLS, MUL, SMMLAR, SMMULR


class LongBarrett(QuickBarrett):
    """For a long multiply. Its words are w' and w, in the order of use."""

    def __init__(
        self, modulus: int, quotient: Quotient = Quotient.ROUNDED, tight: Reducer | None = None
    ) -> None:
        super().__init__(modulus, 32, 32, quotient, tight)

    def constants(self, value: int) -> tuple[int, ...]:
        return self.scaled(value), value


class SplitBarrett(QuickBarrett):
    """For short multiplies (Hwang et al., ePrint 2024/1649). Its words are w, and w' in halves."""

    def __init__(self, modulus: int, tight: Reducer | None = None) -> None:
        super().__init__(modulus, 32, 32, Quotient.FROM_HALVES, tight)

    def constants(self, value: int) -> tuple[int, ...]:
        low = centred(self.scaled(value), 1 << 16)
        return value, (self.scaled(value) - low) >> 16, low


class _ThenShift(SplitBarrett):
    """A product, and then a reduction whose quotient is a rounding shift. That is tight if q is
    close to a power of two. A factor of 1 needs the reduction alone."""

    def __init__(self, modulus: int) -> None:
        super().__init__(modulus)
        self.shift = (3 * modulus // 2).bit_length() - 1
        self.half = 1 << (self.shift - 1)

    def bound(self, operand: int, values: Sequence[int]) -> int:
        product = operand if tuple(values) == (1,) else super().bound(operand, values)
        require("a value that is rounded", product, WORD_LIMIT - self.half)
        largest_quotient = (product >> self.shift) + 1
        return self.half + largest_quotient * abs(self.modulus - (1 << self.shift))


class BarrettWords(CoreLanes):
    """Cortex-M4. The product joins the sum through MLA, so a butterfly takes four cycles; with
    Montgomery multiplication it takes five."""

    own_registers = 2
    sums_two_products = True

    @classmethod
    def reducer_for(cls, modulus: int) -> Reducer:
        return LongBarrett(modulus, tight=Plantard(modulus, 64, WORD_LIMIT))

    def quotient(self, b: Register, twiddle: Twiddle) -> Register:
        return self.code(SMMULR, b, twiddle[0])

    def less_multiple(self, a: Register, quotient: Register) -> Register:
        return self.code(MLS, quotient, self.q, a)

    def butterfly_by(self, a: Register, b: Register, twiddle: Twiddle) -> Two:
        quotient = self.quotient(b, twiddle)
        total = self.less_multiple(self.code(MLA, b, twiddle[1], a), quotient)
        return total, self.reflected(a, total)

    def add_two_products(self, total: Register, *terms: tuple[Register, Factor]) -> Register:
        code, ((x, u), (y, v)) = self.code, [(a, self.words(factor)) for a, factor in terms]
        total = self.less_multiple(total, code(SMMLAR, y, v[0], self.quotient(x, u)))
        return code(MLA, y, v[1], code(MLA, x, u[1], total))

    def tight_product(self, a: Register, twiddle: Twiddle) -> Register:
        """Plantard's method: the fractional part of a w / q, good to 2^-32, times q."""
        fraction = self.code(SMMLAR, a, twiddle[0], self.code(MUL, a, twiddle[1]))
        return self.code(SMMULR, fraction, self.q)


class PublicBarrettWords(BarrettWords):
    """Cortex-M3, for the forward transform of public data: SMULL's time depends on its operands."""

    own_registers = 3

    @classmethod
    def reducer_for(cls, modulus: int) -> Reducer:
        return LongBarrett(modulus, Quotient.TRUNCATED, super().reducer_for(modulus).tight)

    def quotient(self, b: Register, twiddle: Twiddle) -> Register:
        return self.code.pair(thumb.SMULL, b, twiddle[0])[1]


class SplitBarrettWords(CoreLanes):
    """Cortex-M3, in constant time: t is summed from three products of halves."""

    own_registers = 4

    @classmethod
    def reducer_for(cls, modulus: int) -> Reducer:
        return SplitBarrett(modulus, tight=_ThenShift(modulus))

    def product(self, b: Register, twiddle: Twiddle) -> Register:
        code = self.code
        high, low, product = code(thumb.ASR, b, 16), code(thumb.UXTH, b), code(MUL, b, twiddle[0])
        quotient = code(MUL, high, twiddle[1])
        for half, word in ((low, 1), (high, 2)):
            quotient = self.add(quotient, Shifted(code(MUL, half, twiddle[word]), "asr", 16))
        return code(MLS, quotient, self.q, product)

    def butterfly_by(self, a: Register, b: Register, twiddle: Twiddle) -> Two:
        return self.sum_and_difference(a, self.product(b, twiddle))

    def reduce(self, a: Register, modulus: int) -> Register:
        code, rounding = self.code, _ThenShift(modulus)
        quotient = code(thumb.ASR, code(thumb.ADD, a, rounding.half), rounding.shift)
        return code(MLS, quotient, self.q, a)

    def tight_product(self, a: Register, twiddle: Twiddle) -> Register:
        return self.reduce(self.product(a, twiddle), self.reducer.modulus)

    def multiply(self, a: Register, factor: Factor) -> Register:
        return self.reduce(a, factor.modulus) if factor.is_one else super().multiply(a, factor)
