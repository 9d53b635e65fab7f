"""A division step, 32 coefficients to an instruction. A loop would add a tenth to its time."""

from __future__ import annotations

from collections.abc import Callable

from ringmul.generate.kernels.ntru.planes import WORD, BitForms, Step
from ringmul.generate.machine.builder import chunks
from ringmul.generate.machine.code import Address, Function
from ringmul.isa import thumb
from ringmul.isa.thumb import SEL, UADD8

FORMS = BitForms(thumb.LDR, thumb.STR, thumb.AND, thumb.ORR, thumb.EOR, SEL)
LOADS = 8  # in a row, which then take one cycle each


def divstep(prefix: str, words: int, p: int) -> Function:
    step = Step(prefix, words, p, FORMS)
    code = step.code
    code(UADD8, step.swap, step.swap)

    def column(offset: int) -> Callable[[int], Address]:
        return lambda start: step.planes.at(start + offset)

    for offsets in chunks(range(0, step.row_bytes, WORD), LOADS // len(step.sources)):
        code.section()
        for offset, planes in [(offset, step.load(column(offset))) for offset in offsets]:
            step.update(planes, step.factor, column(offset))
    return code.finish()
