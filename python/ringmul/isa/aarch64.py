"""Scalar AArch64 instructions. They work on 64 bits; `ADD["w"]` is the 32-bit form."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from ringmul.isa.forms import CORE_IN, CORE_INOUT, CORE_OUT, SOURCE, Access, Form, Slot

SP, ZR = 31, 32  # both are encoded as 31


def offsets(size: int) -> Access:
    """What a load of `size` bytes reaches. Assemblers choose LDUR where LDR cannot."""
    near = range(-256, 256)
    return Access(size, False, range(0, 4096 * size, size), near, unscaled=near)


def pair_offsets(size: int) -> Access:
    reach = range(-64 * size, 64 * size, size)
    return Access(2 * size, False, reach, reach)


def storing(access: Access) -> Access:
    return replace(access, stores=True)


@dataclass(frozen=True)
class ScalarForm(Form):
    def __getitem__(self, lane_type: str) -> Form:
        if lane_type != "w":
            raise ValueError(f"{self.mnemonic} has no .{lane_type} form")
        syntax = self.syntax or ", ".join(f"{{{k}}}" for k in range(len(self.slots)))
        access = self.access
        if access and access.size >= 8:
            half = (offsets if access.size == 8 else pair_offsets)(4)
            access = replace(half, stores=access.stores)
        return replace(self, syntax=re.sub(r"\{(\d)\}", r"{\1:w}", syntax), access=access)


def _form(mnemonic: str, *slots: Slot, syntax: str | None = None) -> ScalarForm:
    return ScalarForm(mnemonic, slots, syntax=syntax)


def _binary(mnemonic: str) -> ScalarForm:
    """The last source is a register, a constant or, on the A72 at half the rate, `Shifted`."""
    return _form(mnemonic, CORE_OUT, CORE_IN, SOURCE)


ADD, SUB = map(_binary, ("add", "sub"))
BIC, EOR, ORR = map(_binary, ("bic", "eor", "orr"))
LSL, LSR, ROR = map(_binary, ("lsl", "lsr", "ror"))
MOV, MVN, NEG = (_form(name, CORE_OUT, SOURCE) for name in ("mov", "mvn", "neg"))
MOVZ = _form("movz", CORE_OUT, SOURCE, SOURCE, syntax="{0}, {1}, lsl {2}")
MOVK = _form("movk", CORE_INOUT, SOURCE, SOURCE, syntax="{0}, {1}, lsl {2}")
ADRP = _form("adrp", CORE_OUT, SOURCE)

UBFX = _form("ubfx", CORE_OUT, CORE_IN, SOURCE, SOURCE)  # the lowest bit, and the width

SUBS = replace(_binary("subs"), sets_flags=True)
CMP = ScalarForm("cmp", (CORE_IN, SOURCE), sets_flags=True)
# The last operand is a `Condition`.
CSEL = ScalarForm("csel", (CORE_OUT, CORE_IN, CORE_IN, SOURCE), reads_flags=True)

LDR = ScalarForm("ldr", (CORE_OUT, SOURCE), access=offsets(8))
STR = ScalarForm("str", (CORE_IN, SOURCE), access=storing(offsets(8)))
LDP = ScalarForm("ldp", (CORE_OUT, CORE_OUT, SOURCE), access=pair_offsets(8))
STP = ScalarForm("stp", (CORE_IN, CORE_IN, SOURCE), access=storing(pair_offsets(8)))
LDRB = Form("ldrb", (CORE_OUT, SOURCE), syntax="{0:w}, {1}", access=offsets(1))
