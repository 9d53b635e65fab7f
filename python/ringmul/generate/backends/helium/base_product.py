"""Products of transformed polynomials. Each divides by 2^32, which the inverse NTT undoes."""

from __future__ import annotations

from ringmul.generate.backends.helium.modular import MULTIPLICATIONS, WORD
from ringmul.generate.backends.helium.saber_ntt import EXPANDED_BYTES, LANES, NttLowering
from ringmul.generate.backends.helium.vectors import broadcast
from ringmul.generate.kernels.bounds import WORD_LIMIT, require
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import Function, Pointer, Register
from ringmul.generate.plan import NttPlan, PlanError
from ringmul.generate.signature import (
    INT32,
    Signature,
    reads,
    updates,
)
from ringmul.isa import helium
from ringmul.isa.helium import VADD, VECTOR_BYTES, VLDRW, VMUL, VMULH, VSTRW, VSUB

LONGEST_DOT = 3  # a fourth term has no registers for its pointers


def _point_product(
    code: Code, a: list[Pointer], s: list[Pointer], step: int
) -> tuple[Register, Register]:
    left, right = code(VLDRW, a[0].at(step=step)), code(VLDRW, s[0].at(step=VECTOR_BYTES))
    return code(VMUL["i32"], left, right), code(VMULH["s32"], left, right)


def _residue_dot(
    code: Code, a: list[Pointer], s: list[Pointer], step: int
) -> tuple[Register, Register]:
    """Coefficient k of a product is a residue of `a` times a window into the expanded secret.

    The sums are 64 bits wide, in core registers; return their low and high words as vectors.
    """
    residues = [code(VLDRW, a[0].at(step=step))]
    residues += [code(VLDRW, pointer.at(step=VECTOR_BYTES)) for pointer in a[1:]]

    def coefficient(k: int) -> tuple[Register, Register]:
        window = (LANES - 1 - k) * WORD
        addresses = (p.at(window, 0 if window else EXPANDED_BYTES) for p in s)
        total = code.pair(helium.VMLALDAV["s32"], residues[0], code(VLDRW, next(addresses)))
        for residue, address in zip(residues[1:], addresses, strict=True):
            code(helium.VMLALDAVA["s32"], *total, residue, code(VLDRW, address))
        return total

    even = zip(coefficient(0), coefficient(2), strict=True)
    low, high = (code(helium.VMOV_TO_EVEN_LANES, *words) for words in even)
    for vector, *words in zip((low, high), coefficient(1), coefficient(3), strict=True):
        code(helium.VMOV_TO_ODD_LANES, vector, *words)
    return low, high


def _signature(
    lowering: NttLowering, terms: int, accumulates: bool, operands: tuple[int, int], bound: int
) -> Signature:
    """`operands` are the bounds of a and s, and `bound` that of what it adds up."""
    n, (a_bound, s_bound) = lowering.plan.ntt.n, operands
    s = reads("s", INT32, terms * lowering.prepared_bytes // WORD, s_bound)
    if accumulates:
        total = lowering.plan.problem.terms * bound
        before = updates("sum", INT32, n, total - bound, total)
        return Signature("sum += a s / 2^32.", before, reads("a", INT32, n, a_bound), s)
    after = bound if terms == 1 else max(bound, a_bound)
    summary = f"a[0] = the sum of a[i] s[i] / 2^32 for i < {terms}, which is at most {bound}."
    return Signature(summary, updates("a", INT32, terms * n, a_bound, after), s)


def _product(
    lowering: NttLowering, terms: int, accumulates: bool, operands: tuple[int, int], bound: int
) -> Function:
    name = f"{lowering.prefix}_{'accumulate' if accumulates else f'dot{terms}'}"
    code = Code(name, _signature(lowering, terms, accumulates, operands, bound))
    q = lowering.plan.ntt.modulus
    out = code.pointer_argument("out")
    a = [code.pointer_argument("a") if accumulates else out]
    s = [code.pointer_argument("s")]
    a += [code.offset_copy(a[0], term * lowering.image_bytes) for term in range(1, terms)]
    s += [code.offset_copy(s[0], term * lowering.prepared_bytes) for term in range(1, terms)]
    modulus = broadcast(code, 32, q)
    with code.loop("four coefficients", lowering.image_bytes // VECTOR_BYTES):
        multiply = _residue_dot if lowering.expands else _point_product
        low, high = multiply(code, a, s, VECTOR_BYTES * accumulates)
        # Montgomery reduction: quotient q has the same low word, so only the high words differ.
        quotient = code(VMUL["i32"], low, code.constant(pow(q, -1, 1 << 32)))
        if accumulates:
            high = code(VADD["i32"], high, code(VLDRW, out.at()))
        result = code(VSUB["i32"], high, code(VMULH["s32"], quotient, modulus))
        code(VSTRW, result, out.at(step=VECTOR_BYTES))
    return code.finish()


def ntt_kernels(plan: NttPlan, prefix: str, multiplication: str = "barrett") -> list[Function]:
    """All kernels of a plan. The bound that each one leaves is what the next is built for."""
    if (plan.ntt.n, plan.ntt.layers) not in ((256, 6), (256, 8)):
        raise PlanError("the Helium NTT has 256 coefficients and 6 or 8 layers")
    if multiplication not in MULTIPLICATIONS:
        raise PlanError(f"multiplication is one of {', '.join(MULTIPLICATIONS)}")
    lowering = NttLowering(plan, MULTIPLICATIONS[multiplication], prefix)
    forward, prepare = lowering.forward(), lowering.prepare()

    def bound(terms: int) -> int:
        total = terms * plan.ntt.residue_length * forward.output_bound * prepare.output_bound
        return (total >> 32) + plan.ntt.modulus // 2 + 2

    sum_bound = plan.problem.terms * bound(1)  # the most reductions give the largest sum
    require("a sum of products", sum_bound, WORD_LIMIT)
    operands = forward.output_bound, prepare.output_bound
    dots = range(1, LONGEST_DOT + 1) if lowering.expands else [1]
    return [
        forward.function,
        prepare.function,
        *(_product(lowering, terms, False, operands, bound(terms)) for terms in dots),
        _product(lowering, 1, True, operands, bound(1)),
        lowering.inverse(sum_bound),
    ]
