"""Short idioms that several Helium kernels use."""

from __future__ import annotations

from collections.abc import Sequence

from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import Address, Pointer, Register
from ringmul.isa.forms import Bank, Form
from ringmul.isa.helium import VDUP, VECTOR_BYTES, VLD4, VLDRW, VST4


def load_four_way(code: Code, pointer: Pointer, lane_bits: int) -> list[Register]:
    """Load 64 bytes, element 4i + k into lane i of vector k, and advance."""
    vectors = [Register(Bank.VECTOR) for _ in VLD4]
    _four_way(code, VLD4, vectors, pointer, lane_bits)
    return vectors


def store_four_way(
    code: Code, vectors: Sequence[Register], pointer: Pointer, lane_bits: int
) -> None:
    _four_way(code, VST4, vectors, pointer, lane_bits)


def _four_way(
    code: Code, parts: Sequence[Form], vectors: Sequence[Register], pointer: Pointer, lane_bits: int
) -> None:
    for part in parts:
        step = 4 * VECTOR_BYTES if part is parts[-1] else 0
        code.put(part[str(lane_bits)], *vectors, pointer.at(step=step))


def constant_vectors(code: Code, lane_bits: int, *vectors: Sequence[int]) -> list[Register]:
    """Load vectors of constants from a table."""
    lanes = [lane for vector in vectors for lane in vector]
    table = code.table(f"table{len(code.function.tables)}", lanes, lane_bits // 8)
    return [code(VLDRW, table.at(VECTOR_BYTES * index)) for index in range(len(vectors))]


def broadcast(code: Code, lane_bits: int, value: int) -> Register:
    return code(VDUP[str(lane_bits)], code.literal(value))


class Stream:
    """Parallel runs through one buffer, with as many pointers as `form`'s reach calls for.

    It moves `pointer` to the first of the rising `starts`.
    """

    def __init__(self, code: Code, pointer: Pointer, starts: Sequence[int], form: Form) -> None:
        assert form.access
        code.seek(pointer, starts[0])
        self.starts = starts
        self.pointers = []
        for start in starts:
            distance = start - pointer.position
            if distance and distance + 4 * VECTOR_BYTES not in form.access.offsets:
                pointer = code.offset_copy(pointer, start)
            self.pointers.append(pointer)

    def at(self, run: int, offset: int = 0, step: int = 0) -> Address:
        """To advance the stream, give `step` once for every run, at offset 0."""
        pointer = self.pointers[run]
        leads = self.pointers.index(pointer) == run
        return pointer.at(self.starts[run] + offset - pointer.position, step if leads else 0)
