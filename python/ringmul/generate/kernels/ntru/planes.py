"""The planes of src/ring/ntru/invert.h, and the bitwise instructions that step them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ringmul.algebra import divsteps
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import Address, Register
from ringmul.generate.signature import (
    UINT32,
    Scalar,
    Signature,
    updates,
)
from ringmul.isa.forms import Form

WORD = 4
SPARE = 2 * WORD  # before each plane; the second row is stored this much lower


class BitForms(NamedTuple):
    load: Form
    store: Form
    both: Form
    either: Form
    differ: Form
    select: Form  # on a flag that holds the swap mask


@dataclass(frozen=True)
class _Bits:
    code: Code
    forms: BitForms

    def both(self, a: Register, b: Register) -> Register:
        return self.code(self.forms.both, a, b)

    def either(self, a: Register, b: Register) -> Register:
        return self.code(self.forms.either, a, b)

    def differ(self, a: Register, b: Register) -> Register:
        return self.code(self.forms.differ, a, b)

    def if_swapping(self, then: Register, otherwise: Register) -> Register:
        return self.code(self.forms.select, then, otherwise)


class Step:
    """The kernel for polynomials of `words` words modulo `p`, with its arguments taken."""

    def __init__(self, prefix: str, words: int, p: int, forms: BitForms) -> None:
        name = f"{prefix}{words}_mod{p}"
        length = (2 * p - 2) * (SPARE // WORD + 2 * words)
        masks = (Scalar(mask, "uint32_t") for mask in ("swap", "add", "negate")[:p])
        summary = f"One division step modulo {p}, as the masks say."
        signature = Signature(summary, updates("planes", UINT32, length), *masks)
        self.code, self.forms = Code(name, signature), forms
        self.planes = self.code.pointer_argument("planes")
        self.swap, *self.factor = (self.code.argument() for _ in range(p))
        self.row_bytes = 2 * words * WORD
        planes = range(2 * len(self.factor))
        self.sources = [SPARE + plane * (SPARE + self.row_bytes) for plane in planes]
        lowered = divsteps.G, divsteps.G_SIGN
        self.targets = [self.sources[plane] - SPARE * (plane in lowered) for plane in planes]

    def load(self, at: Callable[[int], Address]) -> list[Register]:
        return [self.code(self.forms.load, at(start)) for start in self.sources]

    def update(
        self, planes: Sequence[Register], factor: Sequence[Register], at: Callable[[int], Address]
    ) -> None:
        for plane, value in divsteps.step(_Bits(self.code, self.forms), planes, factor):
            self.code(self.forms.store, value, at(self.targets[plane]))
