"""Striding Toom-Cook and Karatsuba on the Cortex-M4 (Becker et al., section 5).

The image is laid out as for Helium: a gap as long as one part, then the leaves.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ringmul.algebra.striding import WAYS, Split
from ringmul.generate.backends.armv7m import striding
from ringmul.generate.backends.armv7m.scalar_code import WORD, ScalarCode
from ringmul.generate.backends.armv7m.word_lanes import WordLanes
from ringmul.generate.kernels.images import Images
from ringmul.generate.machine.code import Function, Pointer, Register
from ringmul.generate.plan import PlanError, StridingPlan
from ringmul.isa import thumb
from ringmul.isa.thumb import LDR, LDRH, STRH

COEFFICIENT = 2  # bytes
LEAF = 16
LEAF_BYTES = LEAF * COEFFICIENT
PART_BYTES = GAP = WAYS * LEAF_BYTES
UNROLL = 2  # columns in a loop's body
OUTPUTS = 4  # sums that the schoolbook product keeps in registers


class _Level:
    """One split: `whole` holds its coefficients, and `points` its values, `spacing` bytes apart."""

    def __init__(
        self, code: ScalarCode, split: Split, whole: Pointer, points: Pointer, spacing: int
    ) -> None:
        self.code, self.split, self.lanes = code, split, WordLanes(code, 16)
        self.whole, self.points, self.spacing = whole, points, spacing

    @contextmanager
    def _columns(self) -> Iterator[range]:
        step = UNROLL * COEFFICIENT
        with self.code.walk(self.split.name, self.points, step, self.spacing // step):
            yield range(0, step, COEFFICIENT)
            self.code.advance(self.whole, WAYS * step)

    def _loader(self, pointer: Pointer, start: int, distance: int) -> striding.Loader:
        return lambda k: self.code(LDRH, pointer.at(start + k * distance))

    def _storer(
        self, pointer: Pointer, start: int, distance: int, bits: int = 0
    ) -> striding.Storer:
        def store(k: int, value: Register) -> None:
            value = self.code(thumb.UBFX, value, 0, bits) if bits else value
            self.code(STRH, value, pointer.at(start + k * distance))

        return store

    def evaluate(self) -> None:
        with self._columns() as offsets:
            for offset in offsets:
                load = self._loader(self.whole, WAYS * offset, COEFFICIENT)
                store = self._storer(self.points, offset, self.spacing)
                striding.evaluate_column(self.lanes, self.split, load, store)

    def interpolate(self, bits: int = 0) -> None:
        code = self.code
        carries = [code.literal(0) for _ in range(WAYS - 1)]
        with self._columns() as offsets:
            carried: Sequence[Register] = carries
            for offset in offsets:
                load = self._loader(self.points, offset, self.spacing)
                column, carried = striding.interpolate_column(self.lanes, self.split, load, carried)
                store = self._storer(self.whole, WAYS * offset, COEFFICIENT, bits)
                for k, value in enumerate(column):
                    store(k, value)
            for carry, value in zip(carries, carried, strict=True):
                code.put(thumb.MOV, carry, value)
        back = -WAYS * self.spacing
        code.advance(self.whole, back)
        load, store = (
            self._loader(self.whole, 0, COEFFICIENT),
            self._storer(self.whole, 0, COEFFICIENT, bits),
        )
        striding.wrap_around(self.lanes, carries, load, store)


def _evaluate(name: str, images: Images, outer: Split, inner: Split) -> Function:
    code = ScalarCode(name, images.evaluate)
    image, source = code.pointer_argument("image"), code.pointer_argument("a")
    _Level(code, outer, source, image, PART_BYTES).evaluate()
    # From the last part down, so that leaves cover only parts that are done.
    last, leaves_bytes = outer.points - 1, inner.points * LEAF_BYTES
    code.seek(image, GAP + last * leaves_bytes)
    part = code.offset_copy(image, last * PART_BYTES)
    with code.outer_walk(image, -leaves_bytes, outer.points, part):
        _Level(code, inner, part, image, LEAF_BYTES).evaluate()
        code.seek(part, (last - 1) * PART_BYTES)
    return code.finish()


def _interpolate(name: str, images: Images, outer: Split, inner: Split) -> Function:
    code, bits = ScalarCode(name, images.interpolate), images.problem.bits
    out, image = code.pointer_argument("r"), code.pointer_argument("image")
    part = code.offset_copy(image, 0)
    code.seek(image, GAP)
    with code.outer_walk(image, inner.points * LEAF_BYTES, outer.points, part):
        _Level(code, inner, part, image, LEAF_BYTES).interpolate()
        code.seek(part, PART_BYTES)
    code.seek(image, 0)
    _Level(code, outer, out, image, PART_BYTES).interpolate(bits)
    return code.finish()


def _schoolbook_outputs(
    code: ScalarCode,
    a: Sequence[Register],
    b: Pointer,
    sums: dict[int, Register],
    first: int,
    odd: bool,
) -> list[Register]:
    """Return coefficients 2k + odd of a b modulo y^16 + 1 plus any `sums`, for four k.

    Word j of b meets word k - j of `a`. For j > k the product wraps around: those terms are summed
    first, and the sum is negated once. For even coefficients, word i of `a` is (a[2i], a[2i - 1]).
    """
    start, add = (thumb.SMUADX, thumb.SMLADX) if odd else (thumb.SMUAD, thumb.SMLAD)
    sums = {k: total if k == len(a) - 1 else code(thumb.RSB, total, 0) for k, total in sums.items()}
    for j in reversed(range(len(a))):
        word = code(LDR, b.at(j * WORD))
        for k in range(first, first + OUTPUTS):
            if k not in sums:
                sums[k] = code(start, a[k - j], word)
                continue
            total = code(thumb.RSB, sums[k], 0) if j == k < len(a) - 1 else sums[k]
            sums[k] = code(add, a[k - j], word, total)
    return list(sums.values())


def _leaves(name: str, images: Images, count: int, accumulates: bool) -> Function:
    code = ScalarCode(name, images.leaves(accumulates))
    parked_out = code.park(code.pointer_argument("out"))
    parked_a = code.park(code.pointer_argument("a")) if accumulates else parked_out
    b = code.pointer_argument("b")
    code.seek(b, GAP)
    with code.walk("a product modulo y^16 + 1", b, LEAF_BYTES, count):
        source = parked_a.fetch()
        a = [code(LDR, source.at(GAP + offset)) for offset in range(0, LEAF_BYTES, WORD)]
        if accumulates:
            parked_a.advance(source, LEAF_BYTES)
        for odd in (True, False):
            if not odd:
                wrapped = code(thumb.USUB16, code.literal(0), a[-1])
                a = [
                    code(thumb.PKHBT, a[i], a[i - 1] if i else wrapped)
                    for i in reversed(range(len(a)))
                ][::-1]
            for first in range(0, len(a), OUTPUTS):
                offsets = {
                    k: GAP + k * WORD + odd * COEFFICIENT for k in range(first, first + OUTPUTS)
                }
                sums = {}
                if accumulates:
                    out = parked_out.fetch()
                    sums = {k: code(LDRH, out.at(offset)) for k, offset in offsets.items()}
                values = _schoolbook_outputs(code, a, b, sums, first, odd)
                out = parked_out.fetch()
                for value, offset in zip(values, offsets.values(), strict=True):
                    code(STRH, value, out.at(offset))
        parked_out.advance(out, LEAF_BYTES)
    return code.finish()


def striding_kernels(plan: StridingPlan, prefix: str) -> list[Function]:
    if len(plan.splits) != 2 or plan.leaf_length != LEAF:
        raise PlanError(
            "the Cortex-M4 takes two four-way splits, down to leaves of 16 coefficients"
        )
    outer, inner = plan.splits
    images = Images.of_striding(plan)
    return [
        _evaluate(f"{prefix}_evaluate", images, outer, inner),
        _leaves(f"{prefix}_multiply", images, plan.leaves, False),
        _leaves(f"{prefix}_accumulate", images, plan.leaves, True),
        _interpolate(f"{prefix}_interpolate", images, outer, inner),
    ]
