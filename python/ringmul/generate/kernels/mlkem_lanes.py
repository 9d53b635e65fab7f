"""What ML-KEM's products and codecs on NEON and AVX2 share: their bounds and constants."""

from __future__ import annotations

from collections.abc import Sequence

from ringmul.algebra.ntt import Ntt, rounded_quotient
from ringmul.generate.kernels import mlkem
from ringmul.generate.kernels.bounds import HALFWORD_LIMIT, WORD_LIMIT, require
from ringmul.generate.kernels.reducers import Barrett, Factor, montgomery_bound
from ringmul.generate.signature import (
    Signature,
)

LANE_BITS = 16
MONTGOMERY = 1 << LANE_BITS
RANKS = (2, 3, 4)
LARGEST_FIELD = 4095  # of an unpacked key


def product_bound(modulus: int, bound: int, factors: Sequence[int]) -> int:
    return Barrett(modulus, LANE_BITS).product_bound(bound, Factor.of(factors, modulus))


def require_short_reduction(modulus: int) -> None:
    """Multiplying any halfword by 1 must leave less than the modulus in magnitude."""
    require("a reduced value", product_bound(modulus, HALFWORD_LIMIT + 1, [1]), modulus - 1)


def twisted_factors(ntt: Ntt) -> list[int]:
    """2^16 z for each residue, which is taken modulo x^2 - z. The factor 2^16 is the one that the
    Montgomery reduction of a product takes away."""
    return [MONTGOMERY * ntt.residue_root(index) for index in range(ntt.residues)]


def dot_bound(ntt: Ntt, bound: int, terms: int) -> int:
    """Of a sum of products of unpacked fields with prepared transforms up to `bound`."""
    prepared = product_bound(ntt.modulus, bound, [MONTGOMERY, *twisted_factors(ntt)])
    total = 2 * terms * LARGEST_FIELD * prepared
    largest_multiple = ntt.modulus * MONTGOMERY // 2
    require("a sum of products", total + largest_multiple, WORD_LIMIT)
    return montgomery_bound(total, ntt.modulus, LANE_BITS)


def multiply_add_signature(ntt: Ntt, count: int, bound: int) -> Signature:
    """The old sum may be a transform. The new one is reduced, which spares the inverse that."""
    total = product_bound(ntt.modulus, bound + dot_bound(ntt, bound, 1), [1])
    require("a reduced sum", total, dot_bound(ntt, bound, max(RANKS)))
    return mlkem.multiplies(count, bound, total, mlkem.FIELDS, bound)


def compression_factor(modulus: int, bits: int, shift: int) -> int:
    """c such that t = floor(a c / 2^shift) is round(2^bits a / q) or one less, for any halfword a.
    The remainder 2^bits a - q t then tells which."""
    scale = 1 << (shift + bits)
    factor = rounded_quotient(scale, modulus)
    error = abs(factor * modulus - scale) * (HALFWORD_LIMIT + 1)
    require("twice the error of a quotient", 2 * error, (modulus << shift) - 1)
    return factor
