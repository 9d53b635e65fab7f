"""Lane-wise kernels on AVX2's eight words."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import reduce

from ringmul.generate.backends.avx2 import codec
from ringmul.generate.backends.avx2 import intrinsics as x86
from ringmul.generate.backends.avx2.modular import ODD_LANES, OnePrime
from ringmul.generate.ctext.source import Index, Intrinsic, Pointer, Source, Value
from ringmul.generate.kernels import bit_fields
from ringmul.generate.kernels.bit_fields import WINDOW_BYTES
from ringmul.generate.kernels.lanewise import (
    COUNTED_GROUP,
    SIGN_BIT,
    WORD_BITS,
    WORD_BYTES,
    Lanewise,
    LanewiseKernel,
)
from ringmul.generate.machine.builder import chunks
from ringmul.generate.signature import Signature

UNROLL = 4  # vectors in a turn, whose bytes fill one
SWAP_HALVES, SWAP_PAIRS, SWAP_WORDS = 1, 0x4E, 0xB1
QUARTERS_IN_ORDER = 0xD8  # after a pack


class Avx2Lanewise(Lanewise[Value], OnePrime):
    def __init__(self, file: Source, signature: Signature) -> None:
        self.file, self.bits, self.width, self.signature = file, WORD_BITS, 8, signature
        self._narrowed: dict[str, list[Value]] = {}
        self._start = Index()
        if signature.result != "void":
            self._total = file.variable(file(x86.ZERO), "total")

    def sweep(self, count: int) -> Iterator[int]:
        """With many rows, GCC would spill what it loads for several vectors."""
        rows = sum(int(one.count) // count for one in self.signature.buffers)
        turn = self.width * (UNROLL if rows <= UNROLL else 1)
        with self.file.loop(count // turn) as counter:
            self._start = turn * counter
            yield from range(0, turn, self.width)

    def load(self, buffer: str, at: int) -> Value:
        address = Pointer(buffer) + self._start + at
        if self.buffer(buffer).element.bits == WORD_BITS:
            return self.file.load(address)
        return self.file(x86.WORDS_FROM_BYTES, self.file.load(address, self.width))

    def store(self, buffer: str, at: int, value: Value) -> None:
        file, start = self.file, Pointer(buffer) + self._start
        if self.buffer(buffer).element.bits == WORD_BITS:
            file.store(start + at, value)
            return
        waiting = self._narrowed.setdefault(buffer, [])
        waiting.append(value)
        if len(waiting) == UNROLL:
            halves = [file(x86.PACK_SIGNED[32], *two) for two in chunks(waiting, 2)]
            order = file.constant([0, 4, 1, 5, 2, 6, 3, 7], WORD_BITS)
            file.store(start, file(x86.PERMUTE_WORDS, file(x86.PACK_SIGNED[16], *halves), order))

    def unpack(self, bits: int, convert: Callable[[Value], Value]) -> None:
        file, (words, packed) = self.file, self.signature.buffers
        turns: int | Value
        if isinstance(words.count, int):
            fields = bit_fields.fields_for_windows(bits)
            turns = words.count // fields
        else:
            fields, turns = COUNTED_GROUP, Value(f"{words.count} / {COUNTED_GROUP}")
        with file.loop(turns) as turn:
            source = Pointer(packed.name) + fields * bits // 8 * turn
            for k, (low, high) in enumerate(chunks(bit_fields.windows(bits, fields), 2)):
                starts = sorted({low.start, high.start})
                halves = [file.load(source + start, WINDOW_BYTES) for start in starts]
                window = file(x86.JOIN_HALVES if halves[1:] else x86.BOTH_HALVES, *halves)
                field = file(
                    x86.SHUFFLE_BYTES, window, file.constant(low.indices + high.indices, 8)
                )
                if bits % 8:
                    shifts = file.constant(low.shifts + high.shifts, WORD_BITS)
                    field = file(x86.SHIFT_RIGHT_EACH[32], field, shifts)
                    field = self.masked(field, self.constant((1 << bits) - 1))
                file.store(Pointer(words.name) + fields * turn + self.width * k, convert(field))

    def pack(self, bits: int, convert: Callable[[Value], Value]) -> None:
        """Short fields are narrowed first. A long one counts as a pair of half its width."""
        file, (packed, source) = self.file, self.signature.buffers
        out, count = Pointer(packed.name), source.size // WORD_BYTES
        step = WORD_BITS // source.element.bits

        def words(at: Index) -> Value:
            return convert(file.load(Pointer(source.name) + step * at))

        def narrowed(at: Index) -> Value:
            both = file(x86.PACK_SIGNED[32], words(at), words(at + self.width))
            return file(x86.PERMUTE_QUARTERS, both, QUARTERS_IN_ORDER)

        if bits <= bit_fields.WIDEST:
            codec.write_fields(file, out, count, bits, narrowed)
        else:
            codec.write_pairs(file, out, 2 * count, bits // 2, lambda row: words(self.width * row))

    def constant(self, value: int) -> Value:
        return self.file.constant(value, WORD_BITS)

    def argument(self, name: str) -> Value:
        return self.file(x86.BROADCAST[32], Value(name))

    def scale(self, a: Value, factor: int) -> Value:
        if factor.bit_count() == 1:
            return self.shift_left(a, factor.bit_length() - 1)
        return self.low_product(a, self.file.opaque(self.constant(factor)))

    def shift_left(self, a: Value, count: int) -> Value:
        return self.file(x86.SHIFT_LEFT[32], a, count)

    def shift_right(self, a: Value, count: int, signed: bool = True) -> Value:
        return self.file((x86.SHIFT_RIGHT_SIGNED if signed else x86.SHIFT_RIGHT)[32], a, count)

    def masked(self, a: Value, mask: Value) -> Value:
        return self.file(x86.AND, a, mask)

    def cleared(self, a: Value, mask: Value) -> Value:
        return self.file(x86.AND_NOT, mask, a)

    def magnitude(self, a: Value) -> Value:
        return self.file(x86.ABS[32], a)

    def above(self, a: Value, limit: Value) -> Value:
        return self.file(x86.GREATER[32], a, limit)

    def raised(self, a: Value, modulus: int) -> Value:
        return self.file(x86.MIN_UNSIGNED[32], a, self.add(a, self.constant(modulus)))

    def montgomery(self, terms: Sequence[Callable[[], tuple[Value, Value]]], modulus: int) -> Value:
        file, sums = self.file, list[Value]()
        for term in terms:
            even = [file.opaque(one) for one in term()]
            products = [file(x86.MUL_EVEN_WORDS, *two) for two in (even, map(self.odd_words, even))]
            totals = (file(x86.ADD[64], *two) for two in zip(sums, products, strict=False))
            sums = list(map(file.opaque, totals)) or products
        for k, total in enumerate(sums):
            multiple = file(x86.MUL_EVEN_WORDS, total, self.constant(pow(modulus, -1, 1 << 32)))
            sums[k] = self.subtract(
                total, file(x86.MUL_EVEN_WORDS, multiple, self.constant(modulus))
            )
        return file(x86.BLEND[32], self.odd_words(sums[0]), sums[1], ODD_LANES)

    def _across(self, combine: Intrinsic) -> Value:
        """The total of all lanes, in each."""
        file, total = self.file, self._total
        total = file(combine, total, file(x86.PERMUTE_HALVES, total, total, SWAP_HALVES))
        return reduce(
            lambda one, order: file(combine, one, file(x86.SHUFFLE_WORDS, one, order)),
            (SWAP_PAIRS, SWAP_WORDS),
            total,
        )

    def _return(self, value: Value) -> None:
        self.file.line(f"return (uint32_t){self.file(x86.FIRST_WORD, value)};")

    def note_magnitude(self, a: Value) -> None:
        self.file.assign(self._total, self.file(x86.MAX[32], self._total, self.magnitude(a)))

    def return_whether_reached(self, bound: str | int) -> None:
        reached = self.above(self._across(x86.MAX[32]), self.argument(f"{bound} - 1"))
        self._return(self.shift_right(reached, SIGN_BIT, signed=False))

    def count(self, a: Value) -> None:
        self.file.assign(self._total, self.add(self._total, a))

    def return_count(self) -> None:
        self._return(self._across(x86.ADD[32]))


def lower(file: Source, name: str, kernel: LanewiseKernel) -> None:
    with file.function(name, kernel.signature):
        kernel.write(Avx2Lanewise(file, kernel.signature))
