"""Plantard multiplication modulo a 16-bit q (Huang et al., TCHES 2022).

With w' = round(w 2^32 / q), the word b w' is the fractional part of b w / q. Its top half times q,
rounded at bit 16, is the centred product itself, so nothing is left to subtract.
"""

from __future__ import annotations

from ringmul.algebra.ntt import centred, rounded_quotient
from ringmul.generate.backends.armv7m.field import HALFWORD_LIMIT, Field, Pair, Twiddle
from ringmul.generate.backends.armv7m.scalar_code import ScalarCode
from ringmul.generate.kernels.butterflies import Bounded
from ringmul.generate.machine.code import Address, Register, Shifted
from ringmul.generate.plan import PlanError
from ringmul.isa import thumb

LARGEST_MODULUS = 1 << 14  # leaves the rounding room for a 16-bit factor


class _Plantard(Field):
    element_bytes = 2
    own_registers = 3

    def __init__(self, code: ScalarCode, modulus: int) -> None:
        if modulus > LARGEST_MODULUS:
            raise PlanError(f"a 16-bit modulus is at most {LARGEST_MODULUS}")
        super().__init__(code, modulus)

    def words(self, factor: int) -> tuple[int, ...]:
        return (rounded_quotient(centred(factor, self.modulus) << 32, self.modulus),)

    def product_bound(self, bound: int) -> int:
        return self.modulus // 2


class Plantard(_Plantard):
    """Cortex-M3: one element to a register, and only short multiplies."""

    def __init__(self, code: ScalarCode, modulus: int) -> None:
        super().__init__(code, modulus)
        bias = rounded_quotient(1 << 15, modulus)
        self.bias = code.literal(bias)
        # The error of the fraction, in 2^-32, that the rounding absorbs.
        self.tolerance = (
            min((bias - 1) * modulus, (1 << 16) - bias * modulus) << 16
        ) // modulus - 1

    def from_fraction(self, fraction: Register) -> Shifted:
        top = self.code(thumb.ADD, self.bias, Shifted(fraction, "asr", 16))
        return Shifted(self.code(thumb.MUL, top, self.q), "asr", 16)

    def _multiply(self, b: Bounded, twiddle: Twiddle) -> Shifted:
        # Past the second limit, the fraction could wrap around at one half.
        self.require(b, min(2 * self.tolerance, (1 << 32) // self.modulus - 1))
        return self.from_fraction(self.code(thumb.MUL, b.register, twiddle[0]))

    def butterfly(self, a: Bounded, b: Bounded, twiddle: Twiddle) -> Pair:
        return self.add_and_subtract(a, self._multiply(b, twiddle), self.modulus // 2)

    def exact(self, value: Bounded, twiddle: Twiddle) -> Bounded:
        product = self._multiply(value, twiddle)
        return Bounded(self.code(thumb.ASR, product.register, 16), self.modulus // 2)


class PackedPlantard(_Plantard):
    """Cortex-M4: two neighbouring elements to a register."""

    lanes = 2
    limit = HALFWORD_LIMIT

    def __init__(self, code: ScalarCode, modulus: int) -> None:
        super().__init__(code, modulus)
        self.half = code.literal(1 << 15)

    def top_product(self, b: Register, twiddle: Twiddle, lane: int) -> Register:
        """Return one lane's product in the top half of a register."""
        fraction = self.code(thumb.SMULWT if lane else thumb.SMULWB, twiddle[0], b)
        return self.code(thumb.SMLABB, fraction, self.q, self.half)

    def join_tops(self, low: Register, high: Register) -> Register:
        return self.code(thumb.PKHTB, high, Shifted(low, "asr", 16))

    def exact(self, value: Bounded, twiddle: Twiddle) -> Bounded:
        products = [self.top_product(value.register, twiddle, lane) for lane in (0, 1)]
        return Bounded(self.join_tops(*products), self.modulus // 2)

    def butterfly(self, a: Bounded, b: Bounded, twiddle: Twiddle) -> Pair:
        return self.add_and_subtract(a, *self.exact(b, twiddle))

    def load_small(self, address: Address) -> Register:
        return self.load(address)

    def load_centred(self, address: Address, bits: int) -> Register:
        code = self.code
        signs = code.constant(0x10001 << bits - 1)
        words = code(thumb.BIC, self.load(address), 0x10001 * (0x10000 - (1 << bits)))
        return code(thumb.USUB16, code(thumb.EOR, words, signs), signs)
