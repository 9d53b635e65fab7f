"""Between one modulus and two, by the Chinese remainder theorem."""

from __future__ import annotations

from collections.abc import Sequence

from ringmul.generate.backends.armv7m.modular import CoreLanes
from ringmul.generate.backends.armv7m.scalar_code import WORD, ScalarCode
from ringmul.generate.kernels.bounds import Bounded, require
from ringmul.generate.kernels.field import WHEN_ASKED, Field
from ringmul.generate.kernels.lanes import Words
from ringmul.generate.kernels.transform import low_bits
from ringmul.generate.machine.code import Function, Shifted
from ringmul.generate.signature import (
    INT16,
    INT32,
    Element,
    Signature,
    reads,
    updates,
)
from ringmul.isa import thumb
from ringmul.isa.thumb import LDR, MUL, STR

UNROLL = 4
RESIDUE = 4  # coefficients; split, they are two words modulo the first factor, then two more


def combine(
    name: str, n: int, bits: int, first: tuple[int, int], second: int, lanes: type[CoreLanes]
) -> Function:
    """`first` is a modulus and the bytes of its residues. `lanes` work modulo `second`."""
    modulus, size = first
    signature = Signature(
        f"r = the low {bits} bits of the centred integer that is x modulo {modulus} and y modulo "
        f"{second}.",
        low_bits(n, bits),
        reads("x", Element(8 * size, signed=True), n, modulus // 2),
        reads("y", INT16, n, second // 2),
    )
    code = ScalarCode(name, signature)
    out, xs, ys = (code.pointer_argument(buffer) for buffer in ("r", "x", "y"))
    arithmetic = lanes(code, second)
    field = Field(arithmetic, arithmetic.reducer, WHEN_ASKED)
    inverse = field.factor(pow(modulus, -1, second), tight=True)
    words = [code.literal(word) for word in field.reducer.words(inverse)]
    arithmetic.twiddles = {inverse: Words.held_in(words)}
    factor = code.literal(modulus)
    with code.walk("coefficients", out, 2 * UNROLL, n // UNROLL):
        for k in range(UNROLL):
            x = code(LDR if size == WORD else thumb.LDRSH, xs.at(size * k))
            difference = code(thumb.SUB, code(thumb.LDRSH, ys.at(2 * k)), x)
            digit = field.multiply(Bounded(difference, (modulus + second) // 2), inverse).lanes
            whole = code(thumb.MLA, digit, factor, x)
            code(thumb.STRH, code(thumb.UBFX, whole, 0, bits), out.at(2 * k))
        code.advance(xs, size * UNROLL)
        code.advance(ys, 2 * UNROLL)
    return code.finish()


def split(name: str, n: int, factors: Sequence[int], bound: int) -> Function:
    """Plantard reduction of whole words, which multiplies by -1 / 2^32."""
    require(f"an input of {name}", bound, (1 << 30) - 1)
    summary = (
        f"In place, each residue becomes -a / 2^32 as four halfwords modulo {factors[0]}, then "
        f"four modulo {factors[1]}."
    )
    code = ScalarCode(name, Signature(summary, updates("a", INT32, n, bound)))
    data = code.pointer_argument("a")
    constants = [(code.literal(pow(q, -1, 1 << 32)), code.literal(q)) for q in factors]
    with code.walk("residues", data, 2 * RESIDUE * WORD, n // RESIDUE // 2):
        for start in (0, RESIDUE * WORD):
            values = [code(LDR, data.at(start + k * WORD)) for k in range(RESIDUE)]
            for k in range(RESIDUE):
                (inverse, q), pair = constants[k // 2], values[2 * (k % 2) :][:2]
                low, high = (code(thumb.SMMULR, code(MUL, value, inverse), q) for value in pair)
                packed = code(thumb.PKHBT, low, Shifted(high, "lsl", 16))
                code(STR, packed, data.at(start + k * WORD))
    return code.finish()


def merge(name: str, n: int, factors: Sequence[int]) -> Function:
    """Leaves out the inverses that the theorem calls for; the inverse NTT's scale makes up."""
    summary = (
        f"In place, residues x modulo {factors[0]} and y modulo {factors[1]} become "
        f"{factors[1]} x + {factors[0]} y."
    )
    code = ScalarCode(name, Signature(summary, updates("a", INT32, n)))
    data = code.pointer_argument("a")
    first, second = map(code.literal, factors)
    with code.walk("residues", data, 2 * RESIDUE * WORD, n // RESIDUE // 2):
        for start in (0, RESIDUE * WORD):
            words = [code(LDR, data.at(start + k * WORD)) for k in range(RESIDUE)]
            for k in range(RESIDUE):
                multiply, add = (
                    (thumb.SMULTB, thumb.SMLATB) if k % 2 else (thumb.SMULBB, thumb.SMLABB)
                )
                total = code(add, words[2 + k // 2], first, code(multiply, words[k // 2], second))
                code(STR, total, data.at(start + k * WORD))
    return code.finish()
