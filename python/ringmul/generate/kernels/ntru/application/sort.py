"""The kernels of src/ring/ntru/application/sort.c: a bitonic network on blocks of 64 keys."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Generic

from ringmul.generate.kernels.ntru.application.vector_code import Op, V, VectorCode, Writer
from ringmul.generate.signature import (
    INT32,
    Buffer,
    Signature,
    updates,
)

BLOCK_BITS = 6
BLOCK = 1 << BLOCK_BITS


class _Block(Generic[V]):
    """Keys in registers. Each bit of a key's index is a bit of its lane's or of its register's.

    Comparisons run between registers, so a bit that they need is traded out of the lanes, for the
    one that is needed last.
    """

    def __init__(self, kernel: VectorCode[V], in_order: bool) -> None:
        self.kernel, self.width = kernel, kernel.lanes // 2
        self.rows = [kernel.load("keys", start) for start in range(0, BLOCK, self.width)]
        bits, lane_bits = list(range(BLOCK_BITS)), self.width.bit_length() - 1
        if not in_order:  # any numbering will do, so the lanes take the bits of the last levels
            bits.reverse()
        self.lane_bits, self.row_bits = bits[:lane_bits], bits[lane_bits:]

    def _pairs(self, bit: int) -> list[tuple[int, int]]:
        step = 1 << self.row_bits.index(bit)
        return [(row, row + step) for row in range(len(self.rows)) if not row & step]

    def _trade(self, place: int, bit: int) -> None:
        for low, high in self._pairs(bit):
            traded = self.kernel.trade(self.rows[low], self.rows[high], place)
            self.rows[low], self.rows[high] = traded
        self.row_bits[self.row_bits.index(bit)], self.lane_bits[place] = self.lane_bits[place], bit

    def _reverse_upper_halves(self, bit: int) -> None:
        lanes, rows = (
            sum(1 << place for place, one in enumerate(bits) if one < bit)
            for bits in (self.lane_bits, self.row_bits)
        )
        before = list(self.rows)
        for _, high in self._pairs(bit):
            source = before[high ^ rows]
            self.rows[high] = self.kernel.mirror(source, lanes) if lanes else source

    def compare(self, levels: Sequence[tuple[int, bool]]) -> None:
        """Order keys that differ in each bit in turn, first reversing the upper ones if asked."""
        for done, (bit, reverse) in enumerate(levels):
            if bit in self.lane_bits:
                place = self.lane_bits.index(bit)
                spare = [one for one in reversed(range(BLOCK_BITS)) if one != place]
                needs = [one for one, _ in levels[done:]] + spare + [place]
                self._trade(place, max(self.row_bits, key=needs.index))
            if reverse:
                self._reverse_upper_halves(bit)
            for low, high in self._pairs(bit):
                pair = self.rows[low], self.rows[high]
                self.rows[low] = self.kernel(Op.MIN32, *pair)
                self.rows[high] = self.kernel(Op.MAX32, *pair)

    def store(self) -> None:
        places = range(len(self.lane_bits))
        while wrong := [place for place in places if self.lane_bits[place] != place]:
            if ready := [place for place in wrong if place in self.row_bits]:
                self._trade(ready[0], ready[0])
            else:
                self._trade(wrong[0], self.row_bits[0])
        for row, value in enumerate(self.rows):
            start = sum((row >> place & 1) << bit for place, bit in enumerate(self.row_bits))
            self.kernel.store("keys", start, value)


def _exchange(kernel: VectorCode[V], mirrored: bool) -> None:
    width = kernel.lanes // 2

    def facing(value: V) -> V:
        return kernel.mirror(value, width - 1) if mirrored else value

    for start in range(0, BLOCK, width):
        other = BLOCK - width - start if mirrored else start
        pair = kernel.load("low", start), facing(kernel.load("high", other))
        kernel.store("low", start, kernel(Op.MIN32, *pair))
        kernel.store("high", other, facing(kernel(Op.MAX32, *pair)))


def _block(name: str) -> Buffer:
    return updates(name, INT32, BLOCK).aligned(4)


def write_sort(writer: Writer[V]) -> None:
    def merge(top: int, reverse: bool) -> list[tuple[int, bool]]:
        return [(bit, reverse and bit == top) for bit in range(top, -1, -1)]

    with writer.function("block_sort", Signature("Sorts.", _block("keys"))) as kernel:
        block = _Block(kernel, in_order=False)
        block.compare([level for top in range(BLOCK_BITS) for level in merge(top, True)])
        block.store()
    with writer.function(
        "block_merge", Signature("Sorts keys that are bitonic.", _block("keys"))
    ) as kernel:
        block = _Block(kernel, in_order=True)
        block.compare(merge(BLOCK_BITS - 1, False))
        block.store()
    for name, other in ("block_exchange", "i"), ("block_exchange_mirrored", f"{BLOCK - 1} - i"):
        summary = f"Orders low[i] and high[{other}]."
        with writer.function(name, Signature(summary, _block("low"), _block("high"))) as kernel:
            _exchange(kernel, mirrored=other != "i")
