"""Toom-4 and two Karatsuba layers on blocks, modulo (x^n + 1, 2^16), after Nguyen and Gaj.

Seven schoolbook products run side by side, one Toom point in each lane. The transposition comes
right after Toom-4, so it moves 4/9 of what the leaves hold, and Karatsuba's layers need none.

An operand is nine leaves of n / 16 vectors. A product has its high halves in nine more.
"""

from __future__ import annotations

from collections.abc import Sequence

from ringmul.algebra.striding import WAYS, Toom4, TwoKaratsubas
from ringmul.generate.kernels.images import Images
from ringmul.generate.machine.aarch64_builder import AArch64Code
from ringmul.generate.machine.code import Function, Pointer, Register
from ringmul.generate.plan import PlanError, Problem
from ringmul.generate.signature import (
    UINT16,
    Signature,
)
from ringmul.isa import neon
from ringmul.isa.neon import VECTOR_BYTES

LANES = 8
LONGEST_LEAF = 16  # one operand and half of the other stay in registers
TOOM, KARATSUBA = Toom4(), TwoKaratsubas()
LEAF_OF_POINT = [0, 4, 1, 5, 6, 7, 2, 8, 3]  # the four plain quarters come first


class Halfwords:
    """Arithmetic modulo 2^16. Powers of two are shifts, which spares the multiplier."""

    bits = 16

    def __init__(self, code: AArch64Code) -> None:
        self.code = code

    def add(self, a: Register, b: Register) -> Register:
        return self.code(neon.ADD["8h"], a, b)

    def subtract(self, a: Register, b: Register) -> Register:
        return self.code(neon.SUB["8h"], a, b)

    def scale(self, a: Register, factor: int) -> Register:
        if factor > 0 and factor.bit_count() == 1:
            return self.code(neon.SHL["8h"], a, factor.bit_length() - 1) if factor > 1 else a
        return self.code(neon.MUL["8h"], a, self.code.vector_constant(factor))

    def accumulate(self, total: Register, a: Register, factor: int) -> Register:
        if factor.bit_count() == 1:
            return (self.add if factor > 0 else self.subtract)(total, self.scale(a, abs(factor)))
        return self.code(neon.MLA["8h"], total, a, self.code.vector_constant(factor))

    def shift_right(self, a: Register, bits: int) -> Register:
        return self.code(neon.USHR["8h"], a, bits)


def _transposed(code: AArch64Code, rows: Sequence[Register], wanted: int = LANES) -> list[Register]:
    """The first `wanted` columns of eight rows."""
    rows = list(rows)
    for gap, shape in (1, "8h"), (2, "4s"), (4, "2d"):
        for i in (i for i in range(LANES) if not i & gap):
            low, high = rows[i], rows[i + gap]
            rows[i] = code(neon.TRN1[shape], low, high)
            if gap < 4 or i + gap < wanted:
                rows[i + gap] = code(neon.TRN2[shape], low, high)
    return rows[:wanted]


class _Multiplier:
    def __init__(self, problem: Problem, prefix: str) -> None:
        self.prefix, self.bits = prefix, problem.bits
        self.part = problem.n // WAYS  # coefficients at a Toom point
        self.leaf = self.part // WAYS
        if (
            problem.n % (WAYS * LANES)
            or self.leaf > LONGEST_LEAF
            or self.bits > 16 - TOOM.lost_bits
        ):
            raise PlanError("Toom-4 takes a multiple of 32 coefficients up to 256, of 13 bits")
        self.leaf_bytes = self.leaf * VECTOR_BYTES
        self.high = KARATSUBA.points * self.leaf_bytes  # where the high halves start
        self.images = Images(problem, UINT16, KARATSUBA.points * self.leaf * LANES, growth=2)

    def _code(self, name: str, signature: Signature) -> AArch64Code:
        return AArch64Code(f"{self.prefix}_{name}", signature, clears_vectors=False)

    def evaluate(self) -> Function:
        code = self._code("evaluate", self.images.evaluate)
        out, a = code.pointer_argument("out"), code.pointer_argument("a")
        lanes = Halfwords(code)
        with code.loop("Toom-4, and the transposition", self.part // LANES):
            quarters = [code(neon.LDR, a.at(2 * self.part * i)) for i in range(WAYS)]
            points = dict(TOOM.evaluate(lanes, quarters))
            rows = [points[point % TOOM.points] for point in range(LANES)]
            for i, column in enumerate(_transposed(code, rows)):
                code.put(neon.STR, column, out.at(i * VECTOR_BYTES))
            code.advance(out, LANES * VECTOR_BYTES)
            code.advance(a, VECTOR_BYTES)
        code.seek(out, 0)
        with code.loop("Two Karatsuba layers", self.leaf):
            quarters = [code(neon.LDR, out.at(self.leaf_bytes * i)) for i in range(WAYS)]
            for point, value in KARATSUBA.evaluate(lanes, quarters):
                if LEAF_OF_POINT[point] >= WAYS:
                    code.put(neon.STR, value, out.at(self.leaf_bytes * LEAF_OF_POINT[point]))
            code.advance(out, VECTOR_BYTES)
        return code.finish()

    def _place(self, power: int) -> int:
        """The offset of a coefficient of a leaf's product."""
        return power // self.leaf * self.high + power % self.leaf * VECTOR_BYTES

    def _schoolbook(
        self, code: AArch64Code, out: Pointer, a: Pointer, b: Pointer, written: set[int]
    ) -> None:
        """Add a b to the coefficients in `written`, and set the others."""
        left = [code(neon.LDR, a.at(i * VECTOR_BYTES)) for i in range(self.leaf)]
        half = self.leaf // 2
        for start in 0, half:
            right = {j: code(neon.LDR, b.at(j * VECTOR_BYTES)) for j in range(start, start + half)}
            for power in range(start, start + half + self.leaf - 1):
                pairs = [(left[power - j], right[j]) for j in right if 0 <= power - j < self.leaf]
                if power in written:
                    total = code(neon.LDR, out.at(self._place(power)))
                else:
                    total = code(neon.MUL["8h"], *pairs.pop())
                for pair in pairs:
                    code(neon.MLA["8h"], total, *pair)
                code.put(neon.STR, total, out.at(self._place(power)))
                written.add(power)

    def multiply(self) -> Function:
        code = self._code("multiply", self.images.leaves(accumulates=False))
        a, b = code.pointer_argument("a"), code.pointer_argument("b")
        with code.loop("Seven products", KARATSUBA.points, pipelined=False):
            self._schoolbook(code, a, a, b, set())
            code.put(neon.STR, code.vector_constant(0), a.at(self._place(2 * self.leaf - 1)))
            for pointer in a, b:
                code.advance(pointer, self.leaf_bytes)
        return code.finish()

    def accumulate(self) -> Function:
        code = self._code("accumulate", self.images.leaves(accumulates=True))
        total, a, b = pointers = [code.pointer_argument(name) for name in ("sum", "a", "b")]
        with code.loop("Seven products", KARATSUBA.points, pipelined=False):
            self._schoolbook(code, total, a, b, set(range(2 * self.leaf)))
            for pointer in pointers:
                code.advance(pointer, self.leaf_bytes)
        return code.finish()

    def interpolate(self) -> Function:
        code = self._code("interpolate", self.images.interpolate)
        r, total = code.pointer_argument("r"), code.pointer_argument("sum")
        lanes = Halfwords(code)

        def overlapped(low: list[Register], high: list[Register]) -> list[Register]:
            return [low[0], *map(lanes.add, low[1:], high[:-1]), high[-1]]

        def karatsuba(start: int) -> list[Register]:
            offsets = [start + self.leaf_bytes * leaf for leaf in LEAF_OF_POINT]
            return KARATSUBA.interpolate(lanes, lambda k: code(neon.LDR, total.at(offsets[k])))

        def toom(start: int) -> list[Register]:
            rows = [code(neon.LDR, total.at(start + i * VECTOR_BYTES)) for i in range(LANES)]
            return TOOM.interpolate(lanes, _transposed(code, rows, TOOM.points).__getitem__)

        with code.loop("Two Karatsuba layers", self.leaf):
            for i, value in enumerate(overlapped(karatsuba(0), karatsuba(self.high))):
                code.put(neon.STR, value, total.at(self.leaf_bytes * i))
            code.advance(total, VECTOR_BYTES)
        code.seek(total, 0)
        with code.loop("The transposition, Toom-4 and x^n = -1", self.part // LANES, False):
            parts = overlapped(toom(0), toom(self.part * VECTOR_BYTES))
            for i in range(WAYS):
                value = lanes.subtract(parts[i], parts[i + WAYS])
                value = code(neon.AND, value, code.vector_constant((1 << self.bits) - 1))
                code.put(neon.STR, value, r.at(2 * self.part * i))
            code.advance(total, LANES * VECTOR_BYTES)
            code.advance(r, VECTOR_BYTES)
        return code.finish()


def toom_kernels(problem: Problem, prefix: str) -> list[Function]:
    kernels = _Multiplier(problem, prefix)
    return [kernels.evaluate(), kernels.multiply(), kernels.accumulate(), kernels.interpolate()]
