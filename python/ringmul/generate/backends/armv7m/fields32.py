"""Barrett multiplication in 32-bit words: b w - q t, where t is about b w' / 2^32 and
w' = round(w 2^32 / q). The three kinds differ in how they find t."""

from __future__ import annotations

from collections.abc import Sequence

from ringmul.algebra.ntt import centred, rounded_quotient
from ringmul.generate.backends.armv7m.field import Field, Pair, Twiddle
from ringmul.generate.kernels.butterflies import Bounded
from ringmul.generate.machine.code import Register, Shifted
from ringmul.isa import thumb
from ringmul.isa.thumb import MLA, MLS, MUL, SMMLAR, SMMULR


def _barrett_words(factor: int, q: int) -> tuple[int, int]:
    factor = centred(factor, q)
    return rounded_quotient(factor << 32, q), factor


def exact_words(factor: int, q: int) -> tuple[int, int]:
    """factor / q as a 64-bit fraction: a signed low word, and the high word."""
    fraction = rounded_quotient(centred(factor, q) << 64, q)
    low = centred(fraction, 1 << 32)
    return low, (fraction - low) >> 32


class Barrett(Field):
    """Cortex-M4. The product joins the sum through MLA, so a butterfly takes four cycles; with
    Montgomery multiplication it takes five."""

    own_registers = 2

    def words(self, factor: int) -> tuple[int, ...]:
        return _barrett_words(factor, self.modulus)

    def product_bound(self, bound: int) -> int:
        return self.modulus // 2 + (self.modulus * bound >> 33) + 1

    def quotient(self, b: Register, twiddle: Twiddle) -> Register:
        return self.code(SMMULR, b, twiddle[0])

    def butterfly(self, a: Bounded, b: Bounded, twiddle: Twiddle) -> Pair:
        code, quotient = self.code, self.quotient(b.register, twiddle)
        total = code(MLS, quotient, self.q, code(MLA, b.register, twiddle[1], a.register))
        return self.with_difference(a, total, self.product_bound(b.bound))

    def eighth_root_butterflies(
        self, a: Pair, b: Pair, roots: Sequence[Twiddle]
    ) -> tuple[Pair, Pair]:
        """Two products share each reduction (Abdulrahman et al., the faster radix-8 butterfly)."""
        code, (x, y) = self.code, (value.register for value in b)
        rows = (roots[0], roots[2]), (roots[2], roots[0])
        quotients = [code(SMMLAR, y, v[0], code(SMMULR, x, u[0])) for u, v in rows]
        totals = [code(MLS, t, self.q, base.register) for t, base in zip(quotients, a, strict=True)]
        totals = [
            code(MLA, y, v[1], code(MLA, x, u[1], t))
            for t, (u, v) in zip(totals, rows, strict=True)
        ]
        bound = sum(self.product_bound(value.bound) for value in b)
        return self.with_difference(a[0], totals[0], bound), self.with_difference(
            a[1], totals[1], bound
        )

    def exact_words(self, factor: int) -> tuple[int, ...]:
        return exact_words(factor, self.modulus)

    def exact(self, value: Bounded, twiddle: Twiddle) -> Bounded:
        """Plantard's method: the fractional part of b w / q, good to 2^-32, times q."""
        code, b = self.code, value.register
        fraction = code(SMMLAR, b, twiddle[0], code(MUL, b, twiddle[1]))
        return Bounded(code(SMMULR, fraction, self.q), self.modulus // 2)


class PublicBarrett(Barrett):
    """Cortex-M3, for public data alone: the time of SMULL depends on its operands."""

    own_registers = 3

    def product_bound(self, bound: int) -> int:
        return super().product_bound(bound) + self.modulus // 2 + 1

    def quotient(self, b: Register, twiddle: Twiddle) -> Register:
        return self.code.pair(thumb.SMULL, b, twiddle[0])[1]


class SplitBarrett(Field):
    """Cortex-M3, in constant time: t is summed from three products of halves, and may be 2.5 short
    (Hwang et al., ePrint 2024/1649). q is close to a power of two, so a shift reduces."""

    own_registers = 4

    def words(self, factor: int) -> tuple[int, ...]:
        scaled, factor = _barrett_words(factor, self.modulus)
        low = centred(scaled, 1 << 16)
        return factor, (scaled - low) >> 16, low

    def product_bound(self, bound: int) -> int:
        return 5 * self.modulus // 2 + (self.modulus * bound >> 33) + 1

    def multiply(self, b: Register, twiddle: Twiddle) -> Register:
        code = self.code
        high, low, product = code(thumb.ASR, b, 16), code(thumb.UXTH, b), code(MUL, b, twiddle[0])
        quotient = code(MUL, high, twiddle[1])
        for half, word in ((low, 1), (high, 2)):
            quotient = code(thumb.ADD, quotient, Shifted(code(MUL, half, twiddle[word]), "asr", 16))
        return code(MLS, quotient, self.q, product)

    def butterfly(self, a: Bounded, b: Bounded, twiddle: Twiddle) -> Pair:
        product = self.multiply(b.register, twiddle)
        return self.add_and_subtract(a, product, self.product_bound(b.bound))

    @property
    def _shift(self) -> int:
        return (3 * self.modulus // 2).bit_length() - 1

    def _drift(self, bound: int) -> int:
        return ((bound >> self._shift) + 1) * abs(self.modulus - (1 << self._shift))

    def reduce(self, value: Bounded) -> Bounded:
        code, half = self.code, 1 << self._shift - 1
        self.require(value, self.limit - half)
        quotient = code(thumb.ASR, code(thumb.ADD, value.register, half), self._shift)
        return Bounded(code(MLS, quotient, self.q, value.register), half + self._drift(value.bound))

    def exact(self, value: Bounded, twiddle: Twiddle) -> Bounded:
        product = self.multiply(value.register, twiddle)
        return self.reduce(Bounded(product, self.product_bound(value.bound)))

    @property
    def exact_up_to(self) -> int:
        largest = (1 << self._shift - 1) + self._drift(self.product_bound(self.limit))
        return self.modulus - largest - 1
