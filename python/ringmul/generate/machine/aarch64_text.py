"""One AArch64 instruction as assembly text."""

from __future__ import annotations

from typing import NamedTuple

from ringmul.generate.machine.code import (
    Address,
    Condition,
    Instruction,
    Lane,
    Numbering,
    Operand,
    Register,
    Relocation,
    Shifted,
)
from ringmul.isa import aarch64
from ringmul.isa.forms import Bank
from ringmul.isa.neon import ELEMENT_BYTES, VECTOR_BYTES


class _Fixed(NamedTuple):
    text: str

    def __format__(self, shape: str) -> str:
        return self.text


class _Core(NamedTuple):
    number: int
    shift: str = ""

    def __format__(self, shape: str) -> str:
        width = "w" if shape == "w" else "x"
        special = {aarch64.SP: "sp", aarch64.ZR: f"{width}zr"}
        return special.get(self.number, f"{width}{self.number}") + self.shift


class _Vector(NamedTuple):
    number: int

    def __format__(self, shape: str) -> str:
        return f"{shape}{self.number}" if shape in ELEMENT_BYTES else f"v{self.number}.{shape}"


class _Element(NamedTuple):
    number: int
    which: int

    def __format__(self, shape: str) -> str:
        if not 0 <= self.which < VECTOR_BYTES // ELEMENT_BYTES[shape[-1]]:
            raise ValueError(f"a vector of .{shape[-1]} lanes has no lane {self.which}")
        return f"v{self.number}.{shape[-1]}[{self.which}]"


def operand_text(instruction: Instruction, numbers: Numbering, correction: int = 0) -> str:
    """`correction` is added to the offset of its address."""

    def place(address: Address) -> str:
        access, offset = instruction.form.access, address.offset + correction
        assert access
        bad_step = address.step and (offset or address.step not in access.steps)
        if not access.reaches(offset) or bad_step:
            raise ValueError(
                f"{instruction.form.mnemonic} cannot encode offset {offset}, step {address.step}"
            )
        base = f"{_Core(numbers[address.base])}"
        if address.index:
            shift = f", lsl #{address.shift}" if address.shift else ""
            return f"[{base}, {_Core(numbers[address.index], shift)}]"
        if address.step:
            return f"[{base}], #{address.step}"
        return f"[{base}, #{offset}]" if offset else f"[{base}]"

    def field(operand: Operand) -> object:
        match operand:
            case Register():
                return (_Core if operand.bank is Bank.CORE else _Vector)(numbers[operand])
            case Lane(register, which):
                return _Element(numbers[register], which)
            case Shifted(register, kind, amount):
                return _Core(numbers[register], f", {kind} #{amount}" if amount else "")
            case Relocation(part, symbol):
                return _Fixed(f"{part}({symbol})")
            case Condition():
                return _Fixed(operand.value)
            case Address():
                return _Fixed(place(operand))
            case int():
                return _Fixed(f"#{operand}" if operand < 4096 else f"#{operand:#x}")
        raise ValueError(f"{instruction.form.mnemonic} cannot take {operand!r}")

    fields = [field(operand) for operand in instruction.operands]
    syntax = instruction.form.syntax
    return syntax.format(*fields) if syntax else ", ".join(map(format, fields))
