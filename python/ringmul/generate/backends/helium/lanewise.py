"""Lane-wise kernels on Helium's four words.

A constant stays in a core register wherever an instruction takes one. Rounding shifts and scaled
sums are multiplications, as most of the other work falls to the integer pipe.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence

from ringmul.generate.backends.helium.codec import pack_loop
from ringmul.generate.backends.helium.modular import OnePrime
from ringmul.generate.backends.helium.vectors import constant_vectors
from ringmul.generate.kernels.bounds import WORD_LIMIT, require
from ringmul.generate.kernels.lanewise import (
    SIGN_BIT,
    WORD_BITS,
    WORD_BYTES,
    Lanewise,
    LanewiseKernel,
    doubling_reciprocal,
)
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import Address, ByteCount, Count, Function, Pointer, Register
from ringmul.generate.signature import Signature
from ringmul.isa import helium, thumb
from ringmul.isa.forms import Bank
from ringmul.isa.helium import VECTOR_BYTES, VMULH, VSTRW, gather, vldr, vstr

MOST_POINTERS = 11  # beside two constants


class HeliumLanewise(Lanewise[Register], OnePrime):
    def __init__(self, name: str, signature: Signature, modulus: int) -> None:
        super().__init__(Code(name, signature), WORD_BITS, modulus)
        self.signature = signature
        self._arguments = {parameter: self.code.argument() for parameter in signature.types}
        self._rows: dict[tuple[str, int], Pointer] = {}
        self._spread: dict[Register, Register] = {}
        self._total: Register | None = None
        self._next_row: Register | None = None
        self._row_length = self._turn = 0  # in elements
        self._shares_pointers = False

    def _pointer(self, buffer: str) -> Pointer:
        return Pointer(self._arguments[buffer], buffer)

    def _vector(self, value: Register) -> Register:
        if value.bank is Bank.CORE and value not in self._spread:
            with self.code.hoisted():
                self._spread[value] = self.code(helium.VDUP["32"], value)
        return self._spread.get(value, value)

    def sweep(self, count: int) -> Iterator[int]:
        """Each `count` elements of a buffer are a row, which is out of its neighbours' reach."""
        rows = sum(int(one.count) // count for one in self.signature.buffers)
        vectors = 1 if rows > 4 else 2
        self._row_length, self._turn = count, vectors * self.width
        self._shares_pointers = rows > MOST_POINTERS
        with self.code.loop(f"{self._turn} coefficients", count // self._turn):
            yield from range(0, self._turn, self.width)

    def _address(self, buffer: str, at: int) -> Address:
        """A row's first access moves its pointer to the next turn."""
        size, row = self.buffer(buffer).element.bits // 8, at - at % self._row_length
        if pointer := self._rows.get((buffer, row)):
            return pointer.at(size * at - pointer.position)
        pointer = self._pointer(buffer)
        if row:
            with self.code.hoisted():
                pointer = self.code.offset_copy(pointer, size * row)
        self._rows[buffer, row] = pointer
        return pointer.at(step=size * self._turn)

    def _load_next_row(self, pointer: Pointer) -> Register:
        """A gather of neighbouring words takes no longer than a load, and reaches any distance."""
        first = WORD_BYTES * (self._row_length - self._turn)
        offsets = tuple(range(first, first + VECTOR_BYTES, WORD_BYTES))
        if not self._next_row:
            with self.code.hoisted():
                (self._next_row,) = constant_vectors(self.code, WORD_BITS, offsets)
        return self.code(gather(WORD_BITS, WORD_BITS), pointer.indexed(self._next_row, offsets))

    def load(self, buffer: str, at: int) -> Register:
        if self._shares_pointers and at // self._row_length % 2:
            return self._load_next_row(self._rows[buffer, at - self._row_length])
        return self.code(vldr(self.buffer(buffer).element.bits), self._address(buffer, at))

    def store(self, buffer: str, at: int, value: Register) -> None:
        self.code(vstr(self.buffer(buffer).element.bits), value, self._address(buffer, at))

    def unpack(self, bits: int, convert: Callable[[Register], Register]) -> None:
        """Four fields of an odd width end inside a byte, so every second four get a second loop."""
        words, packed = self.signature.buffers
        out, source = self._pointer(words.name), self._pointer(packed.name)
        group = max(self.width, 8 // math.gcd(bits, 8))
        turns: Count
        if isinstance(words.count, int):
            turns = words.count // group
        else:
            turns = ByteCount(self.code(thumb.LSL, self._arguments[words.count], 2))
        for first in range(0, group, self.width):
            self.code.seek(out, WORD_BYTES * first)
            self.code.seek(source, 0)
            with self.code.loop("four fields", turns):
                value = convert(self._fields(source, bits, range(first, first + self.width)))
                self.code.advance(source, group * bits // 8)
                self.code(VSTRW, value, out.at(step=WORD_BYTES * group))

    def _fields(self, source: Pointer, bits: int, fields: range) -> Register:
        """Gather each field's bytes. One that has fewer than the others repeats its last."""
        code = self.code
        spans = [(bits * k // 8, (bits * k + bits - 1) // 8) for k in fields]
        places = [
            tuple(min(first + byte, last) for first, last in spans)
            for byte in range(max(last - first for first, last in spans) + 1)
        ]
        powers = [[1 << WORD_BITS - bits - bits * k % 8 for k in fields]] if bits % 8 else []
        with code.hoisted():
            vectors = constant_vectors(code, WORD_BITS, *places, *powers)
        value = code(gather(8, WORD_BITS), source.indexed(vectors[0], places[0]))
        for byte in range(1, len(places)):
            part = code(gather(8, WORD_BITS), source.indexed(vectors[byte], places[byte]))
            value = self.multiply_add(value, part, 1 << 8 * byte)
        if not powers:
            return value
        return self.shift_right(self.low_product(value, vectors[-1]), WORD_BITS - bits, False)

    def pack(self, bits: int, convert: Callable[[Register], Register]) -> None:
        out, source = (self._pointer(one.name) for one in self.signature.buffers)
        count = self.signature.buffers[1].size // WORD_BYTES
        pack_loop(self.code, out, source, count, bits, convert=convert, lane_bits=WORD_BITS)

    def constant(self, value: int) -> Register:
        return self.scalar(value)

    def argument(self, name: str) -> Register:
        return self._arguments[name]

    def subtract(self, a: Register, b: Register) -> Register:
        return super().subtract(self._vector(a), b)

    def multiply_add(self, total: Register, a: Register, factor: int) -> Register:
        return self.accumulate(total, a, factor)

    def shift_left(self, a: Register, count: int) -> Register:
        return self.typed(helium.VSHL_IMMEDIATE, "i", self._vector(a), count)

    def shift_right(self, a: Register, count: int, signed: bool = True) -> Register:
        return self.typed(helium.VSHR, "s" if signed else "u", a, count)

    def shift_rounding(self, a: Register, count: int) -> Register:
        return self.quotient(a, self.scalar(1 << SIGN_BIT - count))

    def masked(self, a: Register, mask: Register) -> Register:
        return self.code(helium.VAND, a, self._vector(mask))

    def cleared(self, a: Register, mask: Register) -> Register:
        return self.code(helium.VBIC, a, self._vector(mask))

    def magnitude(self, a: Register) -> Register:
        return self.typed(helium.VABS, "s", a)

    def raised(self, a: Register, modulus: int) -> Register:
        return self.typed(helium.VMIN, "u", a, self.add(a, self.scalar(modulus)))

    def nearest_quotient(self, a: Register, divisor: int, limit: int) -> Register:
        factor, shift = doubling_reciprocal(divisor, limit)
        return self.shift_rounding(self.typed(helium.VQDMULH, "s", a, self.scalar(factor)), shift)

    def montgomery(
        self, terms: Sequence[Callable[[], tuple[Register, Register]]], modulus: int
    ) -> Register:
        """No lane has 64 bits, so a sum keeps its low word, and its high word with some bits of
        the fraction. Those absorb the lost carries, as the result is known to be an integer."""
        inverse, fraction = pow(modulus, -1, 1 << WORD_BITS), SIGN_BIT - modulus.bit_length()
        if len(terms) == 1:
            a, b = terms[0]()
            high, multiple = (
                self.typed(VMULH, "s", a, b),
                self.scale(self.low_product(a, b), inverse),
            )
            cancelling = self.typed(VMULH, "s", multiple, self._vector(self.scalar(modulus)))
            return self.subtract(high, cancelling)
        require("the lost carries", len(terms) + 1, (1 << fraction - 1) - 1)
        require("a scaled modulus", modulus << fraction, WORD_LIMIT)
        sums: list[Register] = []
        for a, b in (term() for term in terms):
            parts = [
                self.low_product(a, b),
                self.typed(VMULH, "s", self.shift_left(a, fraction), b),
            ]
            sums = list(map(self.add, sums, parts)) or parts
        low, high = sums
        scaled_modulus = self.scalar(-modulus << fraction - 1)
        high = self.typed(helium.VQRDMLAH, "s", high, self.scale(low, inverse), scaled_modulus)
        return self.typed(helium.VRSHR, "s", high, fraction)

    def note_magnitude(self, a: Register) -> None:
        if not self._total:
            with self.code.hoisted():
                self._total = self.typed(helium.VMOV_IMMEDIATE, "i", 0)
        self.typed(helium.VMAXA, "s", self._total, a)

    def return_whether_reached(self, bound: str | int) -> None:
        code = self.code
        assert self._total
        largest = self.typed(helium.VMAXV, "u", code.literal(0), self._total)
        limit = self._arguments[bound] if isinstance(bound, str) else code.literal(bound)
        below = code(thumb.LSR, code(thumb.SUB, largest, limit), SIGN_BIT)
        code.put(thumb.EOR, code.function.arguments[0], below, 1)

    def count(self, a: Register) -> None:
        if not self._total:
            with self.code.hoisted():
                self._total = self.code.literal(0)
        self.typed(helium.VADDVA, "u", self._total, a)

    def return_count(self) -> None:
        assert self._total
        self.code.put(thumb.MOV, self.code.function.arguments[0], self._total)


def lower(name: str, kernel: LanewiseKernel, modulus: int) -> Function:
    lanes = HeliumLanewise(name, kernel.signature, modulus)
    kernel.write(lanes)
    return lanes.code.finish()
