"""The signatures that the NTTs of every back end share."""

from __future__ import annotations

from ringmul.algebra.ntt import Ntt
from ringmul.generate.plan import NttPlan
from ringmul.generate.signature import UINT16, Buffer, Element, Signature, Values, updates, writes


def in_place(
    ntt: Ntt, bits: int, inverse: bool, before: Values, after: Values, scale: int = 1
) -> Signature:
    scaled = "" if scale == 1 else f" times {scale},"
    summary = f"The {'inverse ' if inverse else ''}NTT modulo {ntt.modulus},{scaled} in place."
    return Signature(summary, updates("a", Element(bits, signed=True), ntt.n, before, after))


def low_bits(n: int, bits: int) -> Buffer:
    """The result of a multiplier modulo 2^bits."""
    return writes("r", UINT16, n, range(1 << bits))


def lifted_inverse(plan: NttPlan, total: Buffer) -> Signature:
    summary = (
        f"r = the inverse transform of a sum of products, modulo 2^{plan.problem.bits}, if that "
        f"is at most {plan.result_bound} as an integer. It overwrites sum."
    )
    return Signature(summary, low_bits(plan.problem.n, plan.problem.bits), total)
