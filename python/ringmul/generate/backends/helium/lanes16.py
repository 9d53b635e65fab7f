"""`algebra.striding.Lanes` on eight 16-bit lanes."""

from __future__ import annotations

from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import Register
from ringmul.isa.helium import VADD, VMLA, VMUL, VSHL_IMMEDIATE, VSHR, VSUB


class Lanes16:
    """Keeps the integer and multiply pipes equally busy: an addition may be a VMLA by 1.

    The first `resident` different constants stay in core registers; others are made at each use.
    """

    bits = 16

    def __init__(self, code: Code, resident: int) -> None:
        self.code, self.resident = code, resident
        self._residents: set[int] = set()
        self._lead = 0  # instructions of the integer pipe, less those of the multiply pipe

    def _factor(self, value: int) -> Register:
        self._lead -= 1
        if len(self._residents) < self.resident:
            self._residents.add(value)
        if value in self._residents:
            return self.code.constant(value)
        return self.code.literal(value & 0xFFFF)

    def note_integer_work(self, instructions: int = 1) -> None:
        self._lead += instructions

    def add(self, a: Register, b: Register) -> Register:
        self.note_integer_work()
        return self.code(VADD["i16"], a, b)

    def subtract(self, a: Register, b: Register) -> Register:
        self.note_integer_work()
        return self.code(VSUB["i16"], a, b)

    def scale(self, a: Register, factor: int) -> Register:
        if factor.bit_count() == 1 and factor > 0 and self._lead <= 0:
            self.note_integer_work()
            return self.code(VSHL_IMMEDIATE["i16"], a, factor.bit_length() - 1)
        return self.code(VMUL["i16"], a, self._factor(factor))

    def accumulate(self, total: Register, a: Register, factor: int) -> Register:
        if abs(factor) == 1 and self._lead <= 0:
            return self.add(total, a) if factor == 1 else self.subtract(total, a)
        return self.code(VMLA["s16"], total, a, self._factor(factor))

    def shift_right(self, a: Register, bits: int) -> Register:
        self.note_integer_work()
        return self.code(VSHR["u16"], a, bits)
