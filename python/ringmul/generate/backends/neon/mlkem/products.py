"""Products in the transform domain, in the order of the wire format.

Modulo x^2 - z, multiplying by b0 + b1 x is a 2 x 2 Toeplitz matrix, which takes three products:
the even coefficient is b0 (a0 + a1) + (z b1 - b0) a1, and the odd one b0 (a0 + a1) + (b1 - b0) a0.
A prepared b holds those three factors, times 2^16.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ringmul.algebra.ntt import Ntt
from ringmul.generate.backends.neon.codec import kernel
from ringmul.generate.backends.neon.modular import NeonLanes
from ringmul.generate.kernels import mlkem
from ringmul.generate.kernels.mlkem_lanes import (
    MONTGOMERY,
    dot_bound,
    multiply_add_signature,
    require_short_reduction,
    twisted_factors,
)
from ringmul.generate.kernels.reducers import Barrett, Factor
from ringmul.generate.machine.aarch64_builder import AArch64Code
from ringmul.generate.machine.builder import chunks
from ringmul.generate.machine.code import Function, Pointer, Register
from ringmul.isa import aarch64, neon
from ringmul.isa.neon import VECTOR_BYTES

LANES = 8
PAIR_BYTES = 2 * VECTOR_BYTES  # eight residues
LONG_PRODUCTS = neon.SMULL["4h"], neon.SMULL2["8h"]
LONG_SUMS = neon.SMLAL["4h"], neon.SMLAL2["8h"]

Term = tuple[Sequence[Register], Sequence[Register]]  # a0 and a1, and a prepared b


def _lanes(code: AArch64Code, ntt: Ntt) -> NeonLanes:
    return NeonLanes(code, 16, Barrett(ntt.modulus, 16))


def _roots(lanes: NeonLanes, ntt: Ntt) -> Pointer:
    roots = Factor.by_lane(chunks(twisted_factors(ntt), LANES), ntt.modulus)
    rows = (lanes.reducer.words(roots, turn, LANES) for turn in range(roots.turns))
    return lanes.code.table("roots", (word for row in rows for word in row), 2)


def _prepared(lanes: NeonLanes, b: Sequence[Register], roots: Pointer) -> list[Register]:
    q = lanes.reducer.modulus
    even, odd = (lanes.multiply(half, Factor.of([MONTGOMERY], q)) for half in b)
    twisted = lanes.barrett(b[1], lanes.code.pair(neon.LDP, roots.at(step=PAIR_BYTES)), q)
    return [even, lanes.subtract(twisted, even), lanes.subtract(odd, even)]


def _montgomery(code: AArch64Code, modulus: int, halves: Sequence[Register]) -> Register:
    low = code(neon.UZP1["8h"], *halves)
    quotient = code(neon.MUL["8h"], low, code.vector_constant(-pow(modulus, -1, MONTGOMERY)))
    for form, half in zip(LONG_SUMS, halves, strict=True):
        code(form, half, quotient, code.vector_constant(modulus))
    return code(neon.UZP2["8h"], *halves)


def _dot(code: AArch64Code, modulus: int, terms: Iterable[Term]) -> list[Register]:
    """The even and the odd coefficients of the sum of the products."""
    sums: dict[tuple[int, int], Register] = {}
    for (a0, a1), factors in terms:
        for which, a in enumerate((code(neon.ADD["8h"], a0, a1), a1, a0)):
            for half in 0, 1:
                if (which, half) in sums:
                    code(LONG_SUMS[half], sums[which, half], a, factors[which])
                else:
                    sums[which, half] = code(LONG_PRODUCTS[half], a, factors[which])
    totals = [
        [code(neon.ADD["4s"], sums[0, half], sums[which, half]) for half in (0, 1)]
        for which in (1, 2)
    ]
    return [_montgomery(code, modulus, halves) for halves in totals]


def prepare(name: str, ntt: Ntt, bound: int) -> Function:
    summary = "Each eight residues become two vectors of factors; the third ones follow them all."
    code = kernel(name, mlkem.prepares(3 * ntt.n // 2, summary, bound))
    factor, lanes = code.pointer_argument("factor"), _lanes(code, ntt)
    source, thirds = code.offset_copy(factor, 0), code.offset_copy(factor, 2 * ntt.n)
    roots = _roots(lanes, ntt)
    with code.loop("sixteen residues", ntt.n // (4 * LANES)):
        for b in [code.many(neon.LD2["8h"], source.at(step=PAIR_BYTES)) for _ in range(2)]:
            *two, third = _prepared(lanes, b, roots)
            code.put(neon.STP, *two, factor.at(step=PAIR_BYTES))
            code.put(neon.STR, third, thirds.at(step=VECTOR_BYTES))
    return code.finish()


def dot(name: str, ntt: Ntt, rank: int, bound: int) -> Function:
    code = kernel(name, mlkem.dots(rank, rank * 3 * ntt.n // 2, dot_bound(ntt, bound, rank)))
    total, row, factors = map(code.pointer_argument, ("sum", "row", "factors"))
    entries = [code.offset_copy(row, 2 * ntt.n * k) for k in range(rank)]
    thirds = code.offset_copy(factors, 2 * ntt.n)

    def term(k: int, half: int) -> Term:
        at = 3 * ntt.n * k
        two = (factors.at(at + half * PAIR_BYTES + skip) for skip in (0, VECTOR_BYTES))
        addresses = *two, thirds.at(at + half * VECTOR_BYTES)
        a = code.many(neon.LD2["8h"], entries[k].at(step=PAIR_BYTES))
        return a, [code(neon.LDR, address) for address in addresses]

    with code.loop("sixteen residues", ntt.n // (4 * LANES)):
        for half in 0, 1:
            sums = _dot(code, ntt.modulus, (term(k, half) for k in range(rank)))
            code.put(neon.ST2["8h"], *sums, total.at(step=PAIR_BYTES))
        code.advance(factors, 2 * PAIR_BYTES)
        code.advance(thirds, 2 * VECTOR_BYTES)
    return code.finish()


def multiply_add(name: str, ntt: Ntt, count: int, bound: int) -> Function:
    code = kernel(name, multiply_add_signature(ntt, count, bound))
    total, a, b = map(code.pointer_argument, ("sum", "a", "b"))
    first, lanes = code.argument(), _lanes(code, ntt)
    roots = _roots(lanes, ntt)
    code.put(aarch64.ADD, roots.register, roots.register, code(aarch64.LSL, first, 1))
    with code.loop("eight residues", count // (2 * LANES)):
        ours, theirs = (code.many(neon.LD2["8h"], each.at(step=PAIR_BYTES)) for each in (a, b))
        products = _dot(code, ntt.modulus, [(ours, _prepared(lanes, theirs, roots))])
        totals = map(lanes.add, code.many(neon.LD2["8h"], total.at()), products)
        sums = [lanes.reduce(one, ntt.modulus) for one in totals]
        code.put(neon.ST2["8h"], *sums, total.at(step=PAIR_BYTES))
    return code.finish()


def reduce(name: str, ntt: Ntt) -> Function:
    """A first reduction leaves less than q in magnitude. Of a and a + q, the one in [0, q) is then
    the smaller as an unsigned number."""
    require_short_reduction(ntt.modulus)
    code = kernel(name, mlkem.REDUCES)
    a, lanes = code.pointer_argument("a"), _lanes(code, ntt)
    with code.loop("four vectors", ntt.n // (4 * LANES)):
        for at in range(0, 4 * VECTOR_BYTES, VECTOR_BYTES):
            small = lanes.reduce(code(neon.LDR, a.at(at)), ntt.modulus)
            raised = lanes.add(small, code.vector_constant(ntt.modulus))
            code.put(neon.STR, code(neon.UMIN["8h"], small, raised), a.at(at))
        code.advance(a, 4 * VECTOR_BYTES)
    return code.finish()
