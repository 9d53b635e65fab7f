"""Toeplitz products with two coefficients to a register."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ringmul.algebra.toeplitz import NODE_BLOCKS, VECTOR_BLOCK
from ringmul.generate.backends.armv7m.scalar_code import WORD, ScalarCode
from ringmul.generate.kernels.ntru.layers import COEFFICIENT
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import ByteCount, Function, Pointer, Register, Shifted
from ringmul.generate.signature import (
    Signature,
)
from ringmul.isa import thumb
from ringmul.isa.thumb import LDR, UADD16, USUB16

MOST_ROWS = 7  # sums that fit beside four words of diagonals, two of the vector and a pointer


class PairLanes:
    """`algebra.striding.Lanes` on both halves of a register, which can only add and subtract."""

    bits = 16

    def __init__(self, code: Code) -> None:
        self.code = code

    def add(self, a: Register, b: Register) -> Register:
        return self.code(UADD16, a, b)

    def subtract(self, a: Register, b: Register) -> Register:
        return self.code(USUB16, a, b)

    def scale(self, a: Register, factor: int) -> Register:
        return self.accumulate(a, a, factor - 1)

    def accumulate(self, total: Register, a: Register, factor: int) -> Register:
        for _ in range(abs(factor)):
            total = self.code(UADD16 if factor > 0 else USUB16, total, a)
        return total

    def shift_right(self, a: Register, bits: int) -> Register:
        """The bits that cross into the lower half are among its unknown ones."""
        return self.code(thumb.LSR, a, bits)


def _solve_rows(code: Code, node: Pointer, size: int, rows: range) -> None:
    """Rows 2 a and 2 a + 1 both meet word size / 2 + a - k of the diagonals at step k: the odd one
    with (v[2 k + 1], v[2 k]), the even one with (v[2 k], v[2 k - 1]). So each step loads one word
    of either, and every load is aligned."""
    steps, vector = size // 2, VECTOR_BLOCK * size * COEFFICIENT
    even, odd = ([row for row in rows if row % 2 == parity] for parity in (0, 1))
    window: dict[int, Register] = {}
    sums: dict[int, Register] = {}

    def diagonals(row: int, step: int) -> Register:
        index = steps + row // 2 - step
        if index not in window:
            window[index] = code(LDR, node.at(index * WORD))
        return window[index]

    for row in rows:
        diagonals(row, 0)
    pair = code(LDR, node.at(vector))
    sums |= {row: code(thumb.SMULBB, diagonals(row, 0), pair) for row in even}
    sums |= {row: code(thumb.SMUADX, diagonals(row, 0), pair) for row in odd}
    for step in range(1, steps):
        diagonals(rows[0], step)
        previous, pair = pair, code(LDR, node.at(vector + step * WORD))
        straddling = code(thumb.PKHBT, pair, previous)
        for form, factors, chosen in (thumb.SMLAD, straddling, even), (thumb.SMLADX, pair, odd):
            for row in chosen:
                code.put(form, sums[row], diagonals(row, step), factors, sums[row])
    for row in even:
        code.put(thumb.SMLATT, sums[row], diagonals(row, steps), pair, sums[row])
    for row in rows:  # later rows do not read the diagonals that these replace
        code(thumb.STRH, sums[row], node.at(row * COEFFICIENT))


class Pairs:
    """`ntru.layers.NodeLowering` for the Cortex-M4."""

    load, store = LDR, thumb.STR
    column = 2
    one_loop_splits = True

    def lanes(self, code: Code) -> PairLanes:
        return PairLanes(code)

    @contextmanager
    def loop(self, code: Code, title: str, count: int, pointer: Pointer) -> Iterator[None]:
        limit = code.offset_copy(pointer, pointer.position + count * WORD)
        with code.loop(title, count, pipelined=False):
            yield
            code(thumb.CMP, pointer.register, limit.register)

    def leaves(self, name: str, signature: Signature, size: int, count: int) -> Function:
        code = ScalarCode(name, signature)
        node = code.pointer_argument("children")
        groups = -(-size // MOST_ROWS)
        with code.outer_walk(node, NODE_BLOCKS * size * COEFFICIENT, count):
            for group in range(groups):
                rows = range(group * size // groups, (group + 1) * size // groups)
                code.section(f"rows {rows[0]} to {rows[-1]}")
                _solve_rows(code, node, size, rows)
        return code.finish()

    def unscale(self, name: str, signature: Signature, factor: int, shift: int) -> Function:
        code = Code(name, signature)
        out, root = code.pointer_argument("r"), code.pointer_argument("root")
        length, masks, factors = code.argument(), code.argument(), code.literal(factor)
        with code.loop("eight coefficients", ByteCount(length)):
            for pair in [code(LDR, root.at(k * WORD)) for k in range(4)]:
                low, high = code(thumb.SMULBB, pair, factors), code(thumb.SMULTB, pair, factors)
                both = code(thumb.PKHBT, low, Shifted(high, "lsl", 16))
                code(
                    thumb.STR,
                    code(thumb.AND, masks, Shifted(both, "lsr", shift)),
                    out.at(step=WORD),
                )
            code.advance(root, 4 * WORD)
            code.put(thumb.SUBS, length, length, 4 * WORD)
        return code.finish()
