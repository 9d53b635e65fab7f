"""Products in the transform domain, in the order of the wire format.

VPMADDWD multiplies neighbouring lanes and adds them. So with b prepared as the pairs (b0, z b1) and
(b1, b0), two of them give both coefficients of (a0 + a1 x)(b0 + b1 x) modulo x^2 - z.
"""

from __future__ import annotations

from collections.abc import Sequence

from ringmul.algebra.ntt import Ntt
from ringmul.generate.backends.avx2 import intrinsics as x86
from ringmul.generate.backends.avx2.codec import LANES
from ringmul.generate.backends.avx2.modular import OnePrime, narrowed
from ringmul.generate.ctext.source import Index, Source, Value
from ringmul.generate.kernels import mlkem
from ringmul.generate.kernels.mlkem_lanes import (
    MONTGOMERY,
    dot_bound,
    multiply_add_signature,
    require_short_reduction,
    twisted_factors,
)
from ringmul.generate.kernels.reducers import Factor

SWAPPED_PAIRS = [byte ^ 2 for byte in range(16)]


def _prepared(lanes: OnePrime, ntt: Ntt, b: Value, position: Index) -> tuple[Value, Value]:
    file, q = lanes.file, ntt.modulus
    twisted = [factor for root in twisted_factors(ntt) for factor in (MONTGOMERY, root)]
    words = lanes.reducer.words(Factor.by_lane([twisted], q), lanes=ntt.n)
    table = file.table(words, name="twisted") + position
    scaled = lanes.barrett(b, lanes.constant_words(Factor.of([MONTGOMERY], q)).fetch_all(2), q)
    return (
        lanes.barrett(b, [file.load(table), file.load(table + ntt.n)], q),
        file(x86.SHUFFLE_BYTES, scaled, file.constant(SWAPPED_PAIRS, 8)),
    )


def _dot(file: Source, modulus: int, terms: Sequence[tuple[Value, Sequence[Value]]]) -> Value:
    """The sum of the products of values with prepared ones, over 2^16."""
    sums: list[Value] = []
    for a, prepared in terms:
        products = [file(x86.MADD, a, factor) for factor in prepared]
        sums = [file(x86.ADD[32], *two) for two in zip(sums, products, strict=False)] or products
    even, odd = sums
    inverse = pow(modulus, -1, MONTGOMERY)
    return narrowed(file, even, odd, lambda: file.constant(inverse), lambda: file.constant(modulus))


def prepare(file: Source, name: str, ntt: Ntt, bound: int) -> None:
    summary = "From b to 2^16 (b0, z b1), and after that 2^16 (b1, b0)."
    with file.function(name, mlkem.prepares(2 * ntt.n, summary, bound)) as (factor,):
        lanes = OnePrime(file, 16, ntt.modulus)
        with file.loop(ntt.n // LANES) as row:
            b = file.opaque(file.load(factor + LANES * row))
            for half, value in enumerate(_prepared(lanes, ntt, b, LANES * row)):
                file.store(factor + LANES * row + half * ntt.n, value)


def dot(file: Source, name: str, ntt: Ntt, rank: int, bound: int) -> None:
    signature = mlkem.dots(rank, 2 * rank * ntt.n, dot_bound(ntt, bound, rank))
    with (
        file.function(name, signature) as (total, row, factors),
        file.loop(ntt.n // LANES) as turn,
    ):
        at = LANES * turn
        terms = [
            (
                file.opaque(file.load(row + at + k * ntt.n)),
                [file.load(factors + at + (2 * k + half) * ntt.n) for half in (0, 1)],
            )
            for k in range(rank)
        ]
        file.store(total + at, _dot(file, ntt.modulus, terms))


def multiply_add(file: Source, name: str, ntt: Ntt, count: int, bound: int) -> None:
    with file.function(name, multiply_add_signature(ntt, count, bound)) as (total, a, b, first):
        lanes = OnePrime(file, 16, ntt.modulus)
        with file.loop(count // LANES) as row:
            at = LANES * row
            prepared = _prepared(lanes, ntt, file.load(b + at), at + Index(((first.name, 1),)))
            product = _dot(file, ntt.modulus, [(file.load(a + at), prepared)])
            new = lanes.add(file.load(total + at), product)
            file.store(total + at, lanes.reduce(new, ntt.modulus))


def reduce(file: Source, name: str, ntt: Ntt) -> None:
    """A first reduction leaves less than q in magnitude. Of a and a + q, the one in [0, q) is then
    the smaller as an unsigned number."""
    with file.function(name, mlkem.REDUCES) as (a,):
        lanes = OnePrime(file, 16, ntt.modulus)
        require_short_reduction(ntt.modulus)
        with file.loop(ntt.n // (2 * LANES)) as turn:
            for at in (a + LANES * (2 * turn + k) for k in (0, 1)):
                small = lanes.reduce(file.opaque(file.load(at)), ntt.modulus)
                raised = file(x86.ADD[16], small, file.constant(ntt.modulus))
                file.store(at, file(x86.MIN_UNSIGNED[16], small, raised))
