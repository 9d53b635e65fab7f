"""Products in the transform domain, and the full reduction."""

from __future__ import annotations

from collections.abc import Sequence

from ringmul.algebra.ntt import rounded_quotient
from ringmul.generate.backends.helium.mlkem.barrett import ONE, Barrett16, product_bound, words
from ringmul.generate.backends.helium.modular import Twiddle
from ringmul.generate.kernels.bounds import HALFWORD_LIMIT, require
from ringmul.generate.kernels.butterflies import Bounded
from ringmul.generate.kernels.mlkem import NTT, N, Q
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import Function, Pointer, Register, Shifted
from ringmul.isa import helium, thumb
from ringmul.isa.forms import Bank, Form
from ringmul.isa.helium import VADD, VECTOR_BYTES, VLD2, VLDRW, VMLA, VMUL, VQRDMULH, VST2, VSTRW

LANES = 8

# 2^15 / q, as a whole part and a fraction of 15 bits.
WHOLE = ONE // Q
FRACTION = rounded_quotient(ONE % Q * ONE, Q)


def _scaling_error() -> int:
    """The largest `barrett.error` of a factor in [0, q) that is scaled at run time."""
    scaled = (a * WHOLE + rounded_quotient(a * FRACTION, ONE) for a in range(Q))
    return max(abs(a * ONE - value * Q) for a, value in enumerate(scaled))


def growth(b_bound: int) -> int:
    """What `multiply_add` adds to the bound of its sum."""
    return 2 * product_bound(max(b_bound, product_bound(b_bound)), _scaling_error())


def _two_way(code: Code, parts: Sequence[Form], pair: Sequence[Register], data: Pointer) -> None:
    code.put(parts[0]["16"], *pair, data.at())
    code.put(parts[1]["16"], *pair, data.at(step=2 * VECTOR_BYTES))


def _load_residues(code: Code, data: Pointer) -> list[Register]:
    """The constant and the linear coefficients of the next eight."""
    pair = [Register(Bank.VECTOR) for _ in VLD2]
    _two_way(code, VLD2, pair, data)
    return pair


def multiply_add(name: str, count: int, b_bound: int) -> Function:
    """`a` is in [0, q), so it can be the fixed factor of a Barrett multiplication once it is
    scaled. That leaves no Montgomery factor, and takes b as the transform leaves it."""
    code = Code(
        name,
        f"{name}(int16_t *sum, const int16_t *a, const int16_t *b, size_t first)\n"
        f"For a in [0, {Q}) and |b| <= {b_bound}, sum changes by at most {growth(b_bound)}; "
        f"for |b| < {Q}, by {growth(Q - 1)}.",
    )
    total, left, right = (code.pointer_argument(buffer) for buffer in ("sum", "a", "b"))
    first, lanes = code.argument(), Barrett16(code)
    roots = (
        words(NTT.residue_root(start + lane))[word]
        for start in range(0, NTT.residues, LANES)
        for word in (0, 1)
        for lane in range(LANES)
    )
    table = code.table("roots", roots, 2)
    code.put(thumb.ADD, table.register, table.register, Shifted(first, "lsl", 1))
    out = code.offset_copy(total, 0)

    def scaled(a: Register) -> Twiddle:
        fraction = code(VQRDMULH["s16"], a, code.constant(FRACTION))
        return Twiddle(a, code(VMLA["s16"], fraction, a, code.constant(WHOLE)))

    with code.loop("eight residues", count // (2 * LANES)):
        a0, a1 = _load_residues(code, left)
        b0, b1 = (Bounded(one, b_bound) for one in _load_residues(code, right))
        factor = scaled(a0)
        even, odd = (lanes.multiply(b, factor).register for b in (b0, b1))
        factor = scaled(a1)
        odd = code(VADD["i16"], odd, lanes.multiply(b0, factor).register)
        twisted = code(VMUL["i16"], b1.register, code(VLDRW, table.at(step=VECTOR_BYTES)))
        excess = code(VQRDMULH["s16"], b1.register, code(VLDRW, table.at(step=VECTOR_BYTES)))
        twisted_b1 = Bounded(lanes.less_multiple(twisted, excess), product_bound(b_bound))
        even = code(VADD["i16"], even, lanes.multiply(twisted_b1, factor).register)
        old = _load_residues(code, total)
        sums = [code(VADD["i16"], *terms) for terms in zip(old, (even, odd), strict=True)]
        _two_way(code, VST2, sums, out)
    return code.finish()


def reduce(name: str) -> Function:
    code = Code(name, f"{name}(int16_t *a)\nFrom any values to [0, {Q}).")
    data = code.pointer_argument("a")
    with code.loop("16 coefficients", N // (2 * LANES)):
        for offset in (VECTOR_BYTES, 0):
            loaded = Bounded(code(VLDRW, data.at(offset)), HALFWORD_LIMIT + 1)
            value = Barrett16(code).reduce(loaded)
            require("a reduced value", value.bound, Q - 1)
            raised = code(VADD["i16"], value.register, code.constant(Q))
            place = data.at(offset, 0 if offset else 2 * VECTOR_BYTES)
            code(VSTRW, code(helium.VMIN["u16"], value.register, raised), place)
    return code.finish()
