"""Plantard multiplication modulo a 16-bit q (Huang et al., TCHES 2022).

With w' = round(w 2^32 / q), the word b w' is the fractional part of b w / q. Its top half times q,
rounded at bit 16, is the centred product itself, so nothing is left to subtract.
"""

from __future__ import annotations

from ringmul.algebra.ntt import rounded_quotient
from ringmul.generate.backends.armv7m.modular import CoreLanes, Twiddle, Two
from ringmul.generate.backends.armv7m.scalar_code import ScalarCode
from ringmul.generate.kernels.bounds import HALFWORD_LIMIT
from ringmul.generate.kernels.reducers import Plantard, Reducer
from ringmul.generate.machine.code import Address, Register, Shifted
from ringmul.generate.plan import PlanError
from ringmul.isa import thumb

LARGEST_MODULUS = 1 << 14  # leaves the rounding room for a 16-bit factor
BOTH_HALVES = 0x10001


def _reducer(modulus: int, operand_limit: int) -> Reducer:
    if modulus > LARGEST_MODULUS:
        raise PlanError(f"a 16-bit modulus is at most {LARGEST_MODULUS}")
    return Plantard(modulus, 32, operand_limit)


def _bias(modulus: int) -> int:
    """Added to the top half of a fraction, it rounds the product with the modulus."""
    return rounded_quotient(1 << 15, modulus)


def tolerance(modulus: int) -> int:
    """The error of a fraction, in 2^-32, that this rounding absorbs."""
    bias = _bias(modulus)
    margin = min((bias - 1) * modulus, (1 << 16) - bias * modulus)
    return (margin << 16) // modulus - 1


class PlantardHalfwords(CoreLanes):
    """Cortex-M3: one element to a register, and only short multiplies."""

    element_bytes = 2
    own_registers = 3

    def __init__(self, code: ScalarCode, modulus: int) -> None:
        super().__init__(code, modulus)
        self.bias = code.literal(_bias(modulus))

    @classmethod
    def reducer_for(cls, modulus: int) -> Reducer:
        # Past the second limit, the fraction could wrap around at one half.
        return _reducer(modulus, min(2 * tolerance(modulus), (1 << 32) // modulus - 1))

    def _product(self, b: Register, word: Register) -> Shifted:
        fraction = self.code(thumb.MUL, b, word)
        top = self.add(self.bias, Shifted(fraction, "asr", 16))
        return Shifted(self.code(thumb.MUL, top, self.q), "asr", 16)

    def butterfly_by(self, a: Register, b: Register, twiddle: Twiddle) -> Two:
        return self.sum_and_difference(a, self._product(b, twiddle[0]))

    def tight_product(self, a: Register, twiddle: Twiddle) -> Register:
        return self.code(thumb.ASR, self._product(a, twiddle[0]).register, 16)


class PlantardPairs(CoreLanes):
    """Cortex-M4: two neighbouring elements to a register."""

    bits, width, element_bytes = 16, 2, 2
    own_registers = 3

    def __init__(self, code: ScalarCode, modulus: int) -> None:
        super().__init__(code, modulus)
        self.half = code.literal(1 << 15)

    @classmethod
    def reducer_for(cls, modulus: int) -> Reducer:
        return _reducer(modulus, HALFWORD_LIMIT + 1)

    def top_product(self, b: Register, twiddle: Twiddle, lane: int) -> Register:
        """Return one lane's product in the top half of a register."""
        fraction = self.code(thumb.SMULWT if lane else thumb.SMULWB, twiddle[0], b)
        return self.code(thumb.SMLABB, fraction, self.q, self.half)

    def join_tops(self, low: Register, high: Register) -> Register:
        return self.code(thumb.PKHTB, high, Shifted(low, "asr", 16))

    def tight_product(self, a: Register, twiddle: Twiddle) -> Register:
        return self.join_tops(*(self.top_product(a, twiddle, lane) for lane in (0, 1)))

    def butterfly_by(self, a: Register, b: Register, twiddle: Twiddle) -> Two:
        return self.sum_and_difference(a, self.tight_product(b, twiddle))

    def load_small(self, address: Address) -> Register:
        return self.load(address)

    def load_centred(self, address: Address, bits: int) -> Register:
        code = self.code
        signs = code.constant(BOTH_HALVES << (bits - 1))
        high_bits = BOTH_HALVES * (0x10000 - (1 << bits))
        words = code(thumb.BIC, self.load(address), high_bits)
        return self.subtract(code(thumb.EOR, words, signs), signs)
