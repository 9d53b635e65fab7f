"""Proves a routine that is one tail-predicated loop over its buffers, for every length.

The proof is an induction. Only the start of the loop can read the length, and nothing else can
read the count, so a run depends on the length only through its turns and their active bytes.
Each turn must leave the state that the one before it left, with the pointers moved on by 16 bytes.
The rest of a run then is that for 16 bytes fewer, in buffers that start 16 bytes later.
So the short lengths, which are executed, stand for all.
"""

from collections.abc import Sequence

from ringmul.check.safety.contracts.arguments import ANY_LENGTH, Arguments, Buffer
from ringmul.check.safety.core import Image
from ringmul.check.safety.helium import Helium
from ringmul.check.safety.values import Callers, Cell, Pointer, Span, Unsafe, Value

TURN_BYTES = 16
BASE_LENGTHS = range(4 * TURN_BYTES + 1)
LENGTH, COUNT = Callers("the length", 4), Callers("the count", 4)


def with_length(arguments: Arguments, length: int) -> Arguments:
    assert all(one[:2] == (ANY_LENGTH, 1) for one in arguments if isinstance(one, Buffer))
    return tuple(one._replace(size=length) if isinstance(one, Buffer) else one for one in arguments)


class AnyLength(Helium):
    def __init__(self, image: Image, arguments: Sequence[Value], length: int) -> None:
        super().__init__(image, arguments)
        self.buffers = [one.area for one in arguments if isinstance(one, Pointer)]
        self.left, self.turns, self.started = length, 0, False
        self.after_a_turn: object = None

    def step(self, mnemonic: str, operands: Sequence[str]) -> None:
        try:
            super().step(mnemonic, operands)
        except Unsafe as reason:
            if "secret" not in str(reason):
                raise
            raise Unsafe(f"{reason}, or on the length, which may only count its loop") from None

    def counter(self) -> int:
        if self.get("lr") != COUNT:
            raise Unsafe("has lost the count of its loop")
        return self.left

    def set_counter(self, count: Value) -> None:
        self.set("lr", COUNT)
        if isinstance(count, int):
            self.left = count

    def loop(self, mnemonic: str, operands: Sequence[str]) -> None:
        if self.started and mnemonic == "letp" and self.tail_element:
            site = self.next
            super().loop(mnemonic, operands)
            if self.tail_element:
                self.end_turn(site)
        elif not self.started and mnemonic == "wlstp.8" and self.get(operands[1]) == LENGTH:
            self.started = True
            super().loop(mnemonic, operands)
        else:
            raise Unsafe("is not part of one loop that is counted by the length itself")

    def end_turn(self, site: int) -> None:
        self.turns += 1
        assert self.stack.cells is not None
        state = (
            site,
            dict(self.flags),
            {name: self.rewound(value) for name, value in self.registers.items()},
            {number: list(map(self.rewound_cell, cells)) for number, cells in self.vectors.items()},
            {offset: self.rewound_cell(cell) for offset, cell in self.stack.cells.items()},
        )
        if self.turns > 1 and state != self.after_a_turn:
            raise Unsafe("ends a turn that differs from the one before by more than its pointers")
        self.after_a_turn = state

    def rewound(self, value: Value) -> Value:
        assert not isinstance(value, Span)  # only the cores for public data make those
        if isinstance(value, Pointer) and value.area in self.buffers:
            return Pointer(value.area, value.offset - TURN_BYTES * self.turns)
        return value

    def rewound_cell(self, cell: Cell) -> object:
        return (self.rewound(cell[0]), *cell[1:]) if isinstance(cell, tuple) else cell
