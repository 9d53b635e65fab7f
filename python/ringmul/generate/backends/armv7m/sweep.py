"""The loops of one pass over a polynomial, and where its twiddles live meanwhile."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ringmul.generate.backends.armv7m.field import Field, Twiddle
from ringmul.generate.backends.armv7m.scalar_code import WORD
from ringmul.generate.machine.code import Address, Pointer, Register
from ringmul.isa.thumb import LDR, STR

REGISTERS = 14


class Cursor(NamedTuple):
    """A pointer into an array of elements. With `odd_start`, the odd ones are an array of their
    own, that many bytes on; `element_bytes` is then half of an element."""

    pointer: Pointer
    element_bytes: int
    odd_start: int = 0

    def at(self, element: int) -> Address:
        odd = element % 2 if self.odd_start else 0
        return self.pointer.at((element - odd) * self.element_bytes + odd * self.odd_start)


class Shape(NamedTuple):
    """Distances are in elements. Each group has its own twiddles, and visits each of `columns`
    in each of its steps."""

    groups: int
    group_distance: int
    steps: int
    step_distance: int
    columns: Sequence[int]


Body = Callable[[int, Sequence[Twiddle]], None]  # handles one column


def sweep(
    field: Field,
    title: str,
    shape: Shape,
    cursors: Sequence[Cursor],
    twiddles: Sequence[Sequence[tuple[int, ...]]],
    width: int,
    body: Body,
) -> None:
    """Run `body` over the shape. It holds `width` values, and `twiddles` has a row for each group.

    Twiddles stay in registers if they fit. Otherwise each column loads them again.
    """
    code, first = field.code, cursors[0]
    for cursor in cursors:
        code.seek(cursor.pointer, 0)
    starts = [sum(map(len, twiddles[0][:index])) for index in range(len(twiddles[0]))]
    row = [word for words in twiddles[0] for word in words]
    pointers = len(cursors) + (shape.groups > 1)
    resident = width + len(row) + field.own_registers + pointers <= REGISTERS
    code.section()
    table, slots = None, []
    if shape.groups > 1:
        words = (word for group in twiddles for words in group for word in words)
        table = code.table(f"roots{len(code.function.tables)}", words)
    elif not resident:
        slots = [code.frame_slot() for _ in row]
        for word, slot in zip(row, slots, strict=True):
            code(STR, code.literal(word), slot)

    def fetch(index: int) -> Register:
        if table:
            return code(LDR, table.at(index * WORD))
        return code(LDR, slots[index]) if slots else code.literal(row[index])

    def from_word(start: int) -> Twiddle:
        return Twiddle(lambda index: fetch(start + index))

    def group() -> None:
        kept = [from_word(start) for start in starts]
        if resident:
            for twiddle, words in zip(kept, twiddles[0], strict=True):
                twiddle.fetch_all(len(words))
        with code.walk(
            title, first.pointer, shape.step_distance * first.element_bytes, shape.steps
        ):
            for column in shape.columns:
                body(column, kept if resident else [from_word(start) for start in starts])
            for pointer, size, _ in cursors[1:] if shape.steps > 1 else ():
                code.advance(pointer, shape.step_distance * size)
        for pointer, size, _ in cursors[1:] if table else ():
            code.seek(pointer, shape.group_distance * size)
        if table:
            code.advance(table, len(row) * WORD)

    distance = shape.group_distance * first.element_bytes
    if table is None:
        group()
    elif shape.steps == 1:
        with code.walk(title, first.pointer, distance, shape.groups):
            group()
    else:
        others = [cursor.pointer for cursor in cursors[1:]]
        with code.outer_walk(first.pointer, distance, shape.groups, table, *others):
            group()
    code.section()
