"""Toeplitz products with eight coefficients to a vector."""

from __future__ import annotations

from contextlib import AbstractContextManager

from ringmul.algebra.toeplitz import NODE_BLOCKS, VECTOR_BLOCK
from ringmul.generate.backends.helium.lanes16 import Lanes16
from ringmul.generate.kernels.ntru.layers import COEFFICIENT
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import ByteCount, Function, Pointer, Register
from ringmul.generate.signature import (
    Signature,
)
from ringmul.isa.helium import VAND, VDUP, VECTOR_BYTES, VLDRW, VMLA, VMUL, VSHLC, VSHR, VSTRW
from ringmul.isa.thumb import LDRH

LANES = VECTOR_BYTES // COEFFICIENT


def _solve(code: Code, node: Pointer, size: int) -> None:
    """Column j of the matrix is a window of the diagonals, which VMLA scales by v[j]. Columns
    eight apart share their vectors. Those of an odd column would be misaligned, so VSHLC makes
    them from the even column's before it."""
    blocks = range(size // LANES)
    sums: dict[int, Register] = {}
    factors: dict[int, Register] = {}

    def add(window: Register, distance: int, residue: int) -> None:
        for block in blocks:
            if (out := block + distance) not in blocks:
                continue
            j = LANES * block + residue
            if j not in factors:
                factors[j] = code(LDRH, node.at((VECTOR_BLOCK * size + j) * COEFFICIENT))
            if out in sums:
                code(VMLA["s16"], sums[out], window, factors[j])
            else:
                sums[out] = code(VMUL["i16"], window, factors[j])

    for residue in range(0, LANES, 2):
        carry = code(LDRH, node.at((LANES - residue - 1) * COEFFICIENT))
        for distance in range(-blocks[-1], len(blocks)):
            window = code(VLDRW, node.at((size + LANES * distance - residue) * COEFFICIENT))
            add(window, distance, residue)
            add(code(VSHLC, window, carry, 16), distance, residue + 1)
    for out in blocks:
        code(VSTRW, sums[out], node.at(out * VECTOR_BYTES))


class Vectors:
    """`ntru.layers.NodeLowering` for Helium."""

    load, store = VLDRW, VSTRW
    column = LANES
    one_loop_splits = False

    def lanes(self, code: Code) -> Lanes16:
        return Lanes16(code, 2)

    def loop(
        self, code: Code, title: str, count: int, pointer: Pointer
    ) -> AbstractContextManager[None]:
        return code.loop(title, count)

    def leaves(self, name: str, signature: Signature, size: int, count: int) -> Function:
        code = Code(name, signature)
        node = code.pointer_argument("children")
        with code.loop("a node", count, pipelined=False):
            _solve(code, node, size)
            code.advance(node, NODE_BLOCKS * size * COEFFICIENT)
        return code.finish()

    def unscale(self, name: str, signature: Signature, factor: int, shift: int) -> Function:
        code = Code(name, signature)
        out, root = code.pointer_argument("r"), code.pointer_argument("root")
        length, masks = code.argument(), code(VDUP["32"], code.argument())
        with code.loop("eight coefficients", ByteCount(length)):
            value = code(
                VMUL["i16"], code(VLDRW, root.at(step=VECTOR_BYTES)), code.constant(factor)
            )
            code(
                VSTRW, code(VAND, code(VSHR["u16"], value, shift), masks), out.at(step=VECTOR_BYTES)
            )
        return code.finish()
