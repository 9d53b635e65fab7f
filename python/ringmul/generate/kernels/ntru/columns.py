"""Walking through many rows of one buffer at once."""

from __future__ import annotations

from collections.abc import Iterable

from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import Address, Pointer
from ringmul.isa.forms import Form

LARGEST_ADDEND = 4092  # that an instruction can hold, in whole words


class Columns:
    """Pointers that reach the rows at `starts` with `form`, and move on by its size in each pass.

    A pointer rests on one of its rows if it can, as an access to that row then advances it.
    """

    def __init__(self, code: Code, base: Pointer, starts: Iterable[int], form: Form) -> None:
        assert form.access
        self.code, self.step = code, form.access.size
        below, above = -form.access.offsets[0] - self.step, form.access.offsets[-1]
        self._pointer_of: dict[int, Pointer] = {}
        self._homes: dict[Pointer, int] = {}
        left = sorted(starts)
        while left:
            home = max(start for start in left if start - left[0] <= below)
            if home == left[0] and len(left) > 1 and above < left[1] - home <= above + below:
                home = left[1] - above
            pointer = self._copy(base, home)
            self._homes[pointer] = home
            self._pointer_of |= {start: pointer for start in left if start - home <= above}
            left = [start for start in left if start not in self._pointer_of]

    def _copy(self, base: Pointer, position: int) -> Pointer:
        pointer = self.code.offset_copy(base, min(position, LARGEST_ADDEND))
        while pointer.position < position:
            self.code.advance(pointer, min(position - pointer.position, LARGEST_ADDEND))
        return pointer

    @property
    def pointers(self) -> list[Pointer]:
        return list(self._homes)

    def at(self, start: int) -> Address:
        pointer = self._pointer_of[start]
        rests_here = start == pointer.position == self._homes[pointer]
        return pointer.at(start - pointer.position, self.step * rests_here)

    def end_pass(self) -> None:
        for pointer, home in self._homes.items():
            self.code.seek(pointer, home + self.step)
