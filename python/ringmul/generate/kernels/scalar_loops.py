"""The loops of one pass over a polynomial, and where its twiddles live meanwhile."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ringmul.generate.kernels.lanes import Words
from ringmul.generate.kernels.reducers import Factor
from ringmul.generate.kernels.scalar_lanes import WORD, ScalarLanes
from ringmul.generate.machine.code import Address, Pointer, Register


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
    held: int  # values that a column keeps in registers


def run_pass(
    lanes: ScalarLanes,
    title: str,
    shape: Shape,
    cursors: Sequence[Cursor],
    factors: Sequence[Factor],
    body: Callable[[int], None],
    plain: bool = False,
) -> None:
    """Run `body` for each column. Its factors have a value for each group; `plain` stores just
    that, in place of the reducer's words.

    Factors stay in registers if they fit. Otherwise each column loads them again.
    """
    code, first = lanes.code, cursors[0]
    words_of = Factor.row if plain else lanes.reducer.words
    twiddles = [[words_of(factor, group) for factor in factors] for group in range(shape.groups)]
    for cursor in cursors:
        code.seek(cursor.pointer, 0)
    starts = [sum(map(len, twiddles[0][:index])) for index in range(len(twiddles[0]))]
    row = [word for words in twiddles[0] for word in words]
    pointers = len(cursors) + (shape.groups > 1)
    resident = shape.held + len(row) + lanes.own_registers + pointers <= code.registers
    code.section()
    table, slots = None, []
    if shape.groups > 1:
        words = (word for group in twiddles for words in group for word in words)
        table = code.table(f"roots{len(code.function.tables)}", words)
    elif not resident:
        slots = [code.frame_slot() for _ in row]
        for word, slot in zip(row, slots, strict=True):
            code.store_word(code.literal(word), slot)

    def fetch(index: int) -> Register:
        if table:
            return code.load_word(table.at(index * WORD))
        return code.load_word(slots[index]) if slots else code.literal(row[index])

    def from_word(start: int) -> Words[Register]:
        return Words(lambda index: fetch(start + index))

    def unfetched() -> dict[Factor, Words[Register]]:
        return {factor: from_word(start) for factor, start in zip(factors, starts, strict=True)}

    def group() -> None:
        kept = unfetched()
        if resident:
            for factor, words in zip(factors, twiddles[0], strict=True):
                kept[factor].fetch_all(len(words))
        with code.walk(
            title, first.pointer, shape.step_distance * first.element_bytes, shape.steps
        ):
            for column in shape.columns:
                lanes.twiddles = kept if resident else unfetched()
                body(column)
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
    lanes.twiddles = {}
    code.section()
