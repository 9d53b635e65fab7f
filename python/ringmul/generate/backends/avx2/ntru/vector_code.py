"""`ntru.application.vector_code` in C with intrinsics."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ringmul.generate.backends.avx2 import intrinsics as avx2
from ringmul.generate.ctext.source import Intrinsic, Pointer, Source, Value
from ringmul.generate.kernels.ntru.application.vector_code import HALF_BYTES, Op, VectorCode
from ringmul.generate.signature import (
    Signature,
)

LANES = 16
ODD_LANES = 0b10101010
_OPS = {
    Op.ADD16: avx2.ADD[16],
    Op.SUB16: avx2.SUB[16],
    Op.MUL16: avx2.MULLO[16],
    Op.PAIR_SUMS16: Intrinsic("_mm256_hadd_epi16"),
    Op.ADD32: avx2.ADD[32],
    Op.MIN32: avx2.MIN[32],
    Op.MAX32: avx2.MAX[32],
    Op.AND: avx2.AND,
    Op.OR: avx2.OR,
    Op.XOR: avx2.XOR,
    Op.SHUFFLE8: avx2.SHUFFLE_BYTES,
}


class Avx2VectorCode(VectorCode[Value]):
    lanes = LANES
    registers = 16

    def __init__(self, file: Source, buffers: Sequence[Pointer]) -> None:
        self.file = file
        self._buffers = {pointer.name: pointer for pointer in buffers}
        self.unused = set(self._buffers)

    def at(self, buffer: str, offset: int) -> Pointer:
        self.unused.discard(buffer)
        return self._buffers[buffer] + offset

    def _put(self, value: Value, into: Value | None) -> Value:
        if into:
            self.file.assign(into, value)
        return value

    def __call__(self, op: Op, a: Value, b: Value, into: Value | None = None) -> Value:
        return self._put(self.file(_OPS[op], a, b), into)

    @contextmanager
    def loop(self, title: str, count: int, **strides: int) -> Iterator[None]:
        before = dict(self._buffers)
        if count > 1:
            self.file.comment(title)
        with self.file.loop(count) as turn:
            self._buffers |= {name: before[name] + turn * step for name, step in strides.items()}
            yield
            if count > 1:
                self.file.barrier()
        self._buffers = before

    def load(self, buffer: str, offset: int) -> Value:
        return self.file.load(self.at(buffer, offset))

    def store(self, buffer: str, offset: int, value: Value) -> None:
        self.file.store(self.at(buffer, offset), value)

    def load_halves(self, buffer: str, offset: int, stride: int) -> Value:
        low = self.file.load(self.at(buffer, offset), HALF_BYTES)
        if not stride:
            return self.file(avx2.BOTH_HALVES, low)
        high = self.file.load(self.at(buffer, offset + stride), HALF_BYTES)
        return self.file(avx2.JOIN_HALVES, low, high)

    def store_halves(self, buffer: str, offset: int, stride: int, value: Value, size: int) -> None:
        self.file.store(self.at(buffer, offset), self.file(avx2.LOW_HALF, value), size)
        self.file.store(self.at(buffer, offset + stride), self.file(avx2.HALF, value, 1), size)

    def constant(self, lanes: Sequence[int], bits: int = 16) -> Value:
        return self.file.constant(lanes, bits)

    def variable(self, first: Value) -> Value:
        return self.file.variable(first, "held")

    def shift_left(self, a: Value, bits: int) -> Value:
        return self.file(avx2.SHIFT_LEFT[16], a, bits)

    def shift_right(self, a: Value, bits: int) -> Value:
        return self.file(avx2.SHIFT_RIGHT[16], a, bits)

    def shift_right_each(self, a: Value, bits: Sequence[int]) -> Value:
        return self.file(avx2.MULHI_UNSIGNED, a, self.constant([1 << 16 - one for one in bits]))

    def multiply_high(self, a: Value, factor: int) -> Value:
        return self.file(avx2.MULHI_UNSIGNED, a, self.constant([factor]))

    def invert(self, a: Value) -> Value:
        return self(Op.XOR, a, self.constant([-1]))

    def sign_masks(self, a: Value) -> Value:
        return self.file(avx2.SHIFT_RIGHT_SIGNED[32], a, 31)

    def first_bit_mask(self, a: Value) -> Value:
        masks = self.sign_masks(self.file(avx2.SHIFT_LEFT[32], a, 31))
        return self.file(Intrinsic("_mm256_broadcastd_epi32"), self.file(avx2.LOW_HALF, masks))

    def rotate_words(self, a: Value, into: Value | None = None) -> Value:
        carries = self.file(avx2.SHIFT_LEFT[64], self.mirror(a, 2), 63)
        return self(Op.OR, self.file(avx2.SHIFT_RIGHT[64], a, 1), carries, into)

    def trade(self, a: Value, b: Value, bit: int) -> tuple[Value, Value]:
        file = self.file
        if bit == 2:
            return file(avx2.PERMUTE_HALVES, a, b, 0x20), file(avx2.PERMUTE_HALVES, a, b, 0x31)
        if bit == 1:
            return file(avx2.UNPACK_LOW[64], a, b), file(avx2.UNPACK_HIGH[64], a, b)
        return (
            file(avx2.BLEND[32], a, file(avx2.SHIFT_LEFT[64], b, 32), ODD_LANES),
            file(avx2.BLEND[32], file(avx2.SHIFT_RIGHT[64], a, 32), b, ODD_LANES),
        )

    def mirror(self, a: Value, bits: int) -> Value:
        if bits < 4:
            return self.file(avx2.SHUFFLE_WORDS, a, sum((k ^ bits) << 2 * k for k in range(4)))
        return self.file(avx2.PERMUTE_WORDS, a, self.constant([k ^ bits for k in range(8)], 32))


class Avx2Writer:
    lanes = LANES

    def __init__(self, file: Source) -> None:
        self._file = file

    @contextmanager
    def function(self, name: str, signature: Signature) -> Iterator[Avx2VectorCode]:
        with self._file.function(name, signature) as pointers:
            yield (kernel := Avx2VectorCode(self._file, pointers))
            for buffer in sorted(kernel.unused):
                self._file.line(f"(void){buffer};")

    def result(self) -> Source:
        return self._file
