"""The operations of replay.c, and a way to write them as expressions."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

REGISTER_NAMES = *(f"r{n}" for n in range(13)), "sp", "lr", *(f"s{n}" for n in range(32))
# After the registers come the two buses, the status, one instruction's results and the constants.
CARRY, RESULT, OPERAND, CONTROL, FIRST_TEMPORARY = (len(REGISTER_NAMES) + k for k in range(2, 7))
FIRST_CONSTANT = 192
OPERATION = np.dtype([("code", "u2"), ("d", "u2"), ("a", "u2"), ("b", "u2")])


class Code(IntEnum):
    REGISTER, LOAD, STORE, STEER, COPY = range(5)
    ADD, SUB, MUL, HIGH_UNSIGNED, HIGH_SIGNED, AND, OR, XOR = range(5, 13)
    LSL, LSR, ASR, ROR, BELOW = range(13, 18)


class Program:
    """The operations of a list of instructions."""

    def __init__(self) -> None:
        self.operations: list[tuple[int, int, int, int]] = []
        self.starts = [0]  # of each instruction's operations, and then their end
        self.constants: dict[int, int] = {}  # the slot of each
        self._next_temporary = FIRST_TEMPORARY

    def end_instruction(self) -> None:
        self.starts.append(len(self.operations))
        self._next_temporary = FIRST_TEMPORARY

    def word(self, value: Word | int) -> Word:
        if isinstance(value, Word):
            return value
        unused = FIRST_CONSTANT + len(self.constants)
        return Word(self, self.constants.setdefault(value % 2**32, unused))

    def emit(self, code: Code, d: int, a: Word, b: int = 0) -> None:
        self.operations.append((code, d, a.slot, b))

    def result(self, code: Code, a: Word, b: int) -> Word:
        slot = self._next_temporary
        self._next_temporary += 1
        self.emit(code, slot, a, b)
        return Word(self, slot)


@dataclass(frozen=True)
class Word:
    """32 bits in each lane. Computing with it appends operations to its program."""

    program: Program
    slot: int

    def apply(self, code: Code, other: Word | int) -> Word:
        return self.program.result(code, self, self.program.word(other).slot)

    def __add__(self, other: Word | int) -> Word:
        return self.apply(Code.ADD, other)

    def __sub__(self, other: Word | int) -> Word:
        return self.apply(Code.SUB, other)

    def __mul__(self, other: Word | int) -> Word:
        return self.apply(Code.MUL, other)

    def __and__(self, other: Word | int) -> Word:
        return self.apply(Code.AND, other)

    def __or__(self, other: Word | int) -> Word:
        return self.apply(Code.OR, other)

    def __xor__(self, other: Word | int) -> Word:
        return self.apply(Code.XOR, other)

    def __invert__(self) -> Word:
        return self ^ -1

    def __lshift__(self, count: int) -> Word:
        return self.apply(Code.LSL, count) if count else self

    def __rshift__(self, count: int) -> Word:
        return self.apply(Code.LSR, count) if count else self

    def below(self, other: Word) -> Word:
        """1 if it is smaller, without sign, and else 0."""
        return self.apply(Code.BELOW, other)

    def unsigned(self, lowest: int, width: int) -> Word:
        return (self >> lowest) & ((1 << width) - 1)

    def signed(self, lowest: int, width: int) -> Word:
        return (self << (32 - lowest - width)).apply(Code.ASR, 32 - width)
