"""Striding Toom-Cook and Karatsuba in 16-bit lanes (Becker et al., sections 6.2 and 6.3).

An image is a gap as long as one part, then the leaves. A part is the polynomial at one point of
the outer split. Between the two splits the parts lie in a row from the image's start, and the gap
keeps each one clear of its own leaves, so nothing needs a second buffer.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ringmul.algebra.striding import WAYS, Split
from ringmul.generate.backends.helium.lanes16 import Lanes16
from ringmul.generate.backends.helium.vectors import load_four_way, store_four_way
from ringmul.generate.kernels.images import Images
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import Function, Pointer, Register
from ringmul.generate.plan import PlanError, StridingPlan
from ringmul.generate.signature import (
    Signature,
)
from ringmul.isa import helium, thumb
from ringmul.isa.helium import VADD, VECTOR_BYTES, VLDRW, VMLA, VMUL, VSHLC, VSTRW

COEFFICIENT = 2  # bytes
LANES = VECTOR_BYTES // COEFFICIENT
LEAF_BYTES = 2 * VECTOR_BYTES
PART_BYTES = WAYS * LEAF_BYTES
GAP = PART_BYTES


def _interpolate_columns(
    lanes: Lanes16, split: Split, load: Callable[[int], Register], carries: list[Register]
) -> list[Register]:
    """Return eight columns of c[k] + y c[k + 4]; what y shifts out waits in `carries`."""
    lanes.note_integer_work(len(carries))
    c = split.interpolate(lanes, load)
    shifted = [lanes.code(VSHLC, c[WAYS + k], carry, 16) for k, carry in enumerate(carries)]
    return [*(lanes.add(low, high) for low, high in zip(c, shifted, strict=False)), c[WAYS - 1]]


def _wrap_around(
    code: Code, out: Pointer, start: int, carries: list[Register], bits: int | None = None
) -> None:
    """y^n = -1: subtract the last carries from the first coefficients."""
    for k, carry in enumerate(carries):
        offset = start + k * COEFFICIENT - out.position
        value = code(thumb.SUB, code(thumb.LDRH, out.at(offset)), carry)
        if bits:
            value = code(thumb.BIC, value, 0x10000 - (1 << bits))
        code(thumb.STRH, value, out.at(offset))


@dataclass(frozen=True)
class _Lowering:
    plan: StridingPlan
    prefix: str

    @property
    def part_leaf_bytes(self) -> int:
        return self.plan.splits[1].points * LEAF_BYTES

    @property
    def middle_part(self) -> int:
        """A pointer here reaches every part."""
        return self.plan.splits[0].points // 2 * PART_BYTES

    @property
    def images(self) -> Images:
        return Images.of_striding(self.plan)

    def start(self, name: str, signature: Signature) -> Code:
        return Code(f"{self.prefix}_{name}", signature)

    def evaluate(self) -> Function:
        code = self.start("evaluate", self.images.evaluate)
        outer, inner = self.plan.splits
        image, source = code.pointer_argument("image"), code.pointer_argument("a")
        code.seek(image, self.middle_part)
        with code.loop(outer.name, PART_BYTES // VECTOR_BYTES):
            columns = load_four_way(code, source, 16)
            for point, value in outer.evaluate(Lanes16(code, 4), columns):
                step = VECTOR_BYTES * (point * PART_BYTES == self.middle_part)
                code(VSTRW, value, image.at(point * PART_BYTES - image.position, step))

        # From the last part down, so that leaves cover only parts that are done.
        first_leaf = GAP + (outer.points - 1) * self.part_leaf_bytes
        code.seek(image, first_leaf)
        part = code.offset_copy(image, (outer.points - 1) * PART_BYTES)
        with code.loop(inner.name, outer.points, pipelined=False):
            for half in (0, VECTOR_BYTES):
                columns = load_four_way(code, part, 16)
                for point, value in inner.evaluate(Lanes16(code, 4), columns):
                    code(VSTRW, value, image.at(point * LEAF_BYTES + half))
            code.advance(part, -2 * PART_BYTES)
            code.advance(image, -self.part_leaf_bytes)
        return code.finish()

    def interpolate(self) -> Function:
        bits = self.plan.problem.bits
        code = self.start("interpolate", self.images.interpolate)
        outer, inner = self.plan.splits
        out, image = code.pointer_argument("r"), code.pointer_argument("image")
        part = code.offset_copy(image, 0)
        code.seek(image, GAP)

        def loader(
            first: int, spacing: int, advancing: int | None = None
        ) -> Callable[[int], Register]:
            def load(point: int) -> Register:
                position = first + point * spacing
                step = VECTOR_BYTES * (position == advancing)
                return code(VLDRW, image.at(position - image.position, step))

            return load

        with code.loop(inner.name, outer.points, pipelined=False):
            lanes, carries = Lanes16(code, 2), [code.literal(0) for _ in range(WAYS - 1)]
            for half in (0, VECTOR_BYTES):
                columns = _interpolate_columns(
                    lanes, inner, loader(GAP + half, LEAF_BYTES), carries
                )
                store_four_way(code, columns, part, 16)
            _wrap_around(code, part, 0, carries)
            code.advance(image, self.part_leaf_bytes)

        code.seek(image, self.middle_part)
        carries = [code.literal(0) for _ in range(WAYS - 1)]
        with code.loop(outer.name, PART_BYTES // VECTOR_BYTES):
            lanes = Lanes16(code, 6)
            load = loader(0, PART_BYTES, self.middle_part)
            columns = _interpolate_columns(lanes, outer, load, carries)
            for column in columns:
                code(helium.VBIC_IMMEDIATE["i16"], column, 0x10000 - (1 << bits))
            store_four_way(code, columns, out, 16)
        code.seek(out, 0)
        _wrap_around(code, out, 0, carries, bits)
        return code.finish()

    def leaves(self, accumulates: bool) -> Function:
        name = "accumulate" if accumulates else "multiply"
        code = self.start(name, self.images.leaves(accumulates))
        out = code.pointer_argument("out")
        a = code.pointer_argument("a") if accumulates else out
        b = code.pointer_argument("b")
        for pointer in (out, a, b):
            code.seek(pointer, GAP)
        with code.loop("a product modulo y^16 + 1", self.plan.leaves):
            sums = [code(VLDRW, out.at(h)) for h in (0, VECTOR_BYTES)] if accumulates else None
            low, high = _schoolbook(code, a, b, sums)
            code(VSTRW, high, out.at(VECTOR_BYTES))
            code(VSTRW, low, out.at(step=LEAF_BYTES))
        return code.finish()


def _schoolbook(
    code: Code, a: Pointer, b: Pointer, addend: list[Register] | None
) -> list[Register]:
    """Return addend + a b modulo y^16 + 1, with the coefficients of `a` in core registers.

    y^i b is a window into (-b, b), which VSHLC slides two coefficients at a time. Terms of odd
    degree use the window of the even degree below and are summed apart, then multiplied by y once.
    That takes 11 shifts for 32 multiplies; shifting the sum after every term takes 21.
    """
    zero, start = code.constant(0), a.position
    feed = [code(thumb.LDR, b.at(4)), *code.pair(thumb.LDRD, b.at(8))]
    high = code(VLDRW, b.at(VECTOR_BYTES))
    low = code(VLDRW, b.at(step=LEAF_BYTES))
    window = [code(helium.VNEG["s16"], high), low, high]
    sums: list[list[Register]] = [addend or [], []]  # of the even and the odd terms

    def words(offset: int) -> tuple[Register, Register]:
        step = LEAF_BYTES if addend and not offset else 0
        return code.pair(thumb.LDRD, a.at(start + offset - a.position, step))

    for pair in range(LANES // 2):
        if pair:
            carry = code(thumb.USUB16, zero, feed.pop())
            for vector in window:
                code(VSHLC, vector, carry, 32)
        if pair % 2 == 0:
            loaded = words(4 * pair), words(4 * pair + VECTOR_BYTES)
        # Terms i and i + 8 see the same three vectors, one place apart.
        for both, vectors in zip(loaded, (window[1:], window[:2]), strict=True):
            word = both[pair % 2]
            for parity, total in enumerate(sums):
                term = code(thumb.LSR, word, 16) if parity else word
                if total:
                    for half, vector in zip(total, vectors, strict=True):
                        code(VMLA["s16"], half, vector, term)
                else:
                    total += [code(VMUL["i16"], vector, term) for vector in vectors]

    even, odd = sums
    carry = code(thumb.RSB, code(helium.VMOV_FROM_LANE["u16"], odd[1], LANES - 1), 0)
    shifted = [code(VSHLC, half, carry, 16) for half in odd]
    return [code(VADD["i16"], x, y) for x, y in zip(even, shifted, strict=True)]


def striding_kernels(plan: StridingPlan, prefix: str) -> list[Function]:
    if len(plan.splits) != 2 or plan.leaf_length * COEFFICIENT != LEAF_BYTES:
        raise PlanError("Helium takes two four-way splits, down to leaves of 16 coefficients")
    lowering = _Lowering(plan, prefix)
    return [
        lowering.evaluate(),
        lowering.leaves(False),
        lowering.leaves(True),
        lowering.interpolate(),
    ]
