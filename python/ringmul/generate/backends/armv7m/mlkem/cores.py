"""The steps that the Cortex-M4 does with its DSP instructions, and the Cortex-M3 without."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import ClassVar

from ringmul.algebra.ntt import rounded_quotient
from ringmul.generate.backends.armv7m.codec import store_coefficients
from ringmul.generate.backends.armv7m.modular import CoreLanes, Twiddle
from ringmul.generate.backends.armv7m.plantard import PlantardHalfwords, PlantardPairs
from ringmul.generate.backends.armv7m.scalar_code import WORD, ScalarCode
from ringmul.generate.kernels.bounds import HALFWORD_LIMIT, WORD_LIMIT, require
from ringmul.generate.kernels.mlkem import FIELD_BITS, Q, Update
from ringmul.generate.machine.code import Pointer, Register, Shifted
from ringmul.isa import thumb
from ringmul.isa.thumb import ADD, ASR, LDR, LDRSH, LSR, MLA, MLS, MUL, STR, STRH

RECIPROCAL, REMAINDER = divmod(1 << 32, Q)

# 0.4 / q, in 16 bits. It keeps q times a truncated fraction inside the right unit interval.
FLOOR_BIAS = 8


def _largest_product_sum(b_bound: int) -> int:
    return 2 * ((1 << FIELD_BITS) - 1) * b_bound + HALFWORD_LIMIT


def _tie_distance(point: int, bits: int) -> int:
    """How close a / q, with `point` fractional bits, comes to a tie of its rounding to `bits`."""
    return (1 << (point - bits)) // (2 * Q)


class Core(ABC):
    """Offsets count bytes. Constants are set up before the loop that first uses them."""

    lanes: ClassVar[type[CoreLanes]]

    def __init__(self, code: ScalarCode) -> None:
        self.code = code

    @staticmethod
    @abstractmethod
    def sum_bound(b_bound: int) -> int:
        """Of what `add_product` stores, whatever the sum was before."""

    @abstractmethod
    def add_product(
        self, lanes: CoreLanes, pointers: list[Pointer], offset: int, root: Twiddle
    ) -> None:
        """sum += a b modulo x^2 - root, for pointers to sum, a and b."""

    @abstractmethod
    def reduce_pair(self, data: Pointer, offset: int) -> None:
        """To [0, q): the whole part of q times the fractional part of a / q."""

    @abstractmethod
    def compressed(self, data: Pointer, count: int, bits: int) -> Iterator[tuple[Register, int]]:
        """Yield a / q plus half of bit `bits` after the point, and where that bit lies."""

    @abstractmethod
    def combine(self, data: Pointer, values: Iterator[Register], subtract: bool) -> None: ...

    def update(self, data: Pointer, values: Iterable[Register], update: Update) -> None:
        if update is Update.SET:
            store_coefficients(self.code, data, values)
        else:
            self.combine(data, iter(values), update is Update.SUBTRACT)


class CortexM4(Core):
    lanes = PlantardPairs

    @staticmethod
    def sum_bound(b_bound: int) -> int:
        return Q // 2 + ((_largest_product_sum(b_bound) * REMAINDER) >> 32) + 1

    def add_product(
        self, lanes: CoreLanes, pointers: list[Pointer], offset: int, root: Twiddle
    ) -> None:
        assert isinstance(lanes, PlantardPairs)
        code, total = self.code, pointers[0]
        a, b = (code(LDR, pointer.at(offset)) for pointer in pointers[1:])
        even, odd = (code(LDRSH, total.at(offset + 2 * k)) for k in (0, 1))
        even = code(thumb.SMLATT, a, lanes.top_product(b, root, 1), even)
        sums = code(thumb.SMLABB, a, b, even), code(thumb.SMLADX, a, b, odd)
        for k, value in enumerate(sums):
            quotient = code(thumb.SMMULR, value, code.constant(RECIPROCAL))
            code(STRH, code(MLS, quotient, lanes.q, value), total.at(offset + 2 * k))

    def reduce_pair(self, data: Pointer, offset: int) -> None:
        """The multiplier takes signed halves, so the fraction is carried less one half."""
        code, pair = self.code, self.code(LDR, data.at(offset))
        reciprocal, bias = code.constant(RECIPROCAL), code.constant(FLOOR_BIAS + (1 << 15))
        low, high = (
            code(
                thumb.SMLABB,
                code(form, reciprocal, pair, bias),
                code.constant(Q),
                code.constant(Q << 15),
            )
            for form in (thumb.SMLAWB, thumb.SMLAWT)
        )
        code(STR, code(thumb.PKHTB, high, Shifted(low, "asr", 16)), data.at(offset))

    def compressed(self, data: Pointer, count: int, bits: int) -> Iterator[tuple[Register, int]]:
        code, point = self.code, 26
        require("the error of a fraction", 2, _tie_distance(point, bits))
        factor = code.constant(rounded_quotient(1 << (point + 16), Q))
        half = code.constant(1 << (point - bits - 1))
        for offset in range(0, 2 * count, WORD):
            pair = code(LDR, data.at(offset))
            for form in (thumb.SMLAWB, thumb.SMLAWT):
                yield code(form, factor, pair, half), point - bits

    def combine(self, data: Pointer, values: Iterator[Register], subtract: bool) -> None:
        code, form = self.code, thumb.USUB16 if subtract else thumb.UADD16
        for index, low in enumerate(values):
            pair, place = code(thumb.BFI, low, next(values), 16, 16), data.at(index * WORD)
            code(STR, code(form, code(LDR, place), pair), place)


class CortexM3(Core):
    """No product is wider than 32 bits: the time of a long multiply depends on its operands."""

    lanes = PlantardHalfwords

    # A Barrett quotient drops this many bits before its multiplication, and this many after.
    BEFORE, AFTER = 11, 15
    BARRETT = rounded_quotient(1 << (BEFORE + AFTER), Q)

    @staticmethod
    def sum_bound(b_bound: int) -> int:
        largest, shift = _largest_product_sum(b_bound), CortexM3.BEFORE + CortexM3.AFTER
        require("a quotient", ((largest >> CortexM3.BEFORE) + 1) * CortexM3.BARRETT, WORD_LIMIT)
        drift = (largest * abs(CortexM3.BARRETT * Q - (1 << shift))) >> shift
        return Q + (1 << CortexM3.BEFORE) + drift + 1

    def add_product(
        self, lanes: CoreLanes, pointers: list[Pointer], offset: int, root: Twiddle
    ) -> None:
        code, total = self.code, pointers[0]
        a, b = ([code(LDRSH, one.at(offset + 2 * k)) for k in (0, 1)] for one in pointers[1:])
        for k in (1, 0):
            place = total.at(offset + 2 * k)
            value = code(MLA, a[0], b[k], code(LDRSH, place))
            other = b[0] if k else lanes.tight_product(b[1], root)
            value = code(MLA, a[1], other, value)
            scaled = code(MUL, code(ASR, value, self.BEFORE), code.constant(self.BARRETT))
            code(STRH, code(MLS, code(ASR, scaled, self.AFTER), lanes.q, value), place)

    def reduce_pair(self, data: Pointer, offset: int) -> None:
        code = self.code
        for place in (data.at(offset), data.at(offset + 2)):
            fraction = code(MUL, code(LDRSH, place), code.constant(RECIPROCAL))
            top = code(LSR, code(ADD, fraction, FLOOR_BIAS << 16), 16)
            code(STRH, code(LSR, code(MUL, top, code.constant(Q)), 16), place)

    def compressed(self, data: Pointer, count: int, bits: int) -> Iterator[tuple[Register, int]]:
        code, point = self.code, 32
        is_exact = _tie_distance(point, bits) > (HALFWORD_LIMIT + 1) * REMAINDER // Q
        for offset in range(0, 2 * count, 2):
            value = code(LDRSH, data.at(offset))
            fraction = code(MUL, value, code.constant(RECIPROCAL))
            if not is_exact:  # 16 more bits of 1 / q
                rest = code(MUL, value, code.constant(rounded_quotient(REMAINDER << 16, Q)))
                fraction = code(ADD, fraction, Shifted(rest, "asr", 16))
            yield code(ADD, fraction, 1 << (point - bits - 1)), point - bits

    def combine(self, data: Pointer, values: Iterator[Register], subtract: bool) -> None:
        code, form = self.code, thumb.SUB if subtract else ADD
        for index, value in enumerate(values):
            place = data.at(2 * index)
            code(STRH, code(form, code(LDRSH, place), value), place)
