"""Toeplitz leaves by VPMADDWD, which takes two columns of every other row."""

from __future__ import annotations

import itertools

from ringmul.generate.backends.avx2 import intrinsics as avx2
from ringmul.generate.backends.avx2.ntru.vector_code import LANES, ODD_LANES, Avx2VectorCode
from ringmul.generate.ctext.source import XMM, Intrinsic, Value
from ringmul.generate.kernels.ntru.application.vector_code import Op, VectorCode

BROADCAST_PAIR = Intrinsic("_mm256_broadcastd_epi32")
LOAD_PAIR = Intrinsic("_mm_loadu_si32", XMM)


class PairedColumns:
    """`ntru.application.product.Leaves` for AVX2."""

    splits = ()

    def arrange(self, kernel: VectorCode[Value], vector: Value) -> Value:
        """Neighbours change places, as the diagonals run against the columns."""
        return kernel(Op.SHUFFLE8, vector, kernel.constant([k ^ 2 for k in range(16)], 8))

    def solve(self, kernel: VectorCode[Value], size: int) -> None:
        """Column j is a window of the diagonals, and columns 16 apart share their loads."""
        assert isinstance(kernel, Avx2VectorCode)
        file, blocks = kernel.file, range(size // LANES)
        sums: dict[tuple[int, int], Value] = {}
        for residue in range(0, LANES, 2):
            starts = (kernel.at("vectors", LANES * block + residue) for block in blocks)
            pairs = [file(BROADCAST_PAIR, file(LOAD_PAIR, start)) for start in starts]
            for distance, parity in itertools.product(range(-blocks[-1], len(blocks)), (0, 1)):
                window = kernel.load("matrices", size + LANES * distance + parity - residue - 1)
                columns = [block for block in blocks if block + distance in blocks]
                window = file.opaque(window) if len(columns) > 1 else window
                for block in columns:
                    term, rows = file(avx2.MADD, window, pairs[block]), (block + distance, parity)
                    total = kernel(Op.ADD32, sums[rows], term) if rows in sums else term
                    sums[rows] = file.opaque(total)
        for block in blocks:
            odd = file(avx2.SHIFT_LEFT[32], sums[block, 1], 16)
            kernel.store(
                "vectors", LANES * block, file(avx2.BLEND[16], sums[block, 0], odd, ODD_LANES)
            )
