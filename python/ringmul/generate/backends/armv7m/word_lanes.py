"""`algebra.striding.Lanes` on core registers, one coefficient to each."""

from __future__ import annotations

from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import Register, Shifted
from ringmul.isa import thumb
from ringmul.isa.thumb import ADD, SUB


def _signed_powers(factor: int) -> list[tuple[int, int]]:
    """Write a factor as the fewest terms sign * 2^shift."""
    terms, shift = [], 0
    while factor:
        if factor % 2:
            terms.append((2 - factor % 4, shift))
            factor -= terms[-1][0]
        factor, shift = factor // 2, shift + 1
    return terms


class WordLanes:
    """The low `bits` bits of a register count, and those above are junk."""

    def __init__(self, code: Code, bits: int) -> None:
        self.code, self.bits = code, bits

    def add(self, a: Register, b: Register) -> Register:
        return self.code(ADD, a, b)

    def subtract(self, a: Register, b: Register) -> Register:
        return self.code(SUB, a, b)

    def scale(self, a: Register, factor: int) -> Register:
        if factor.bit_count() == 1 and factor > 0:
            return self.code(thumb.LSL, a, factor.bit_length() - 1)
        return self.code(thumb.MUL, a, self.code.literal(factor))

    def accumulate(self, total: Register, a: Register, factor: int) -> Register:
        for sign, shift in _signed_powers(factor):
            total = self.code(ADD if sign > 0 else SUB, total, Shifted(a, "lsl", shift))
        return total

    def shift_right(self, a: Register, bits: int) -> Register:
        return self.code(thumb.LSR, a, bits)
