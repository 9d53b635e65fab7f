"""A round of Keccak-f[1600] in AArch64's core registers.

The Cortex-A72 has two plain integer pipes, and a third for shifted operands. Rotating every lane
first would leave the third idle, and folding every rotation into an operand would leave the other
two. So two lanes of a row keep their rotation pending through chi, which gives all three work.

Of 29 registers, 22 hold lanes, 5 the columns' parities and 2 scratch. Three lanes of row 0 wait
on the stack.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ringmul.algebra.keccak import LANES, SIDE, SOURCES
from ringmul.generate.machine.aarch64_builder import AArch64Code
from ringmul.generate.machine.code import Address, Register, Shifted
from ringmul.isa.aarch64 import BIC, EOR, LDP, LDR, MOV, ORR, ROR, STP, STR
from ringmul.isa.forms import Bank

CUTS = (2, 3)  # the lanes on the stack, besides lane 0
LAZY = (3, 4)  # the lanes of a row that chi rotates

Place = Callable[[int], Address]  # of a lane in the caller's state


class Pending(NamedTuple):
    """A value that is still to be rotated left."""

    register: Register
    rotation: int = 0

    def beside(self, other: Pending) -> Shifted:
        """The operand that lines it up with another."""
        return Shifted(self.register, "ror", (other.rotation - self.rotation) % 64)


class ScalarState:
    """`shifter_share` of the rotations that are not left pending take the third pipe too."""

    def __init__(self, code: AArch64Code, shifter_share: float) -> None:
        self.code, self.shifter_share = code, shifter_share
        self.slots = {index: code.frame_slot(8) for index in (0, *CUTS)}
        self.parities = [Register(Bank.CORE) for _ in range(SIDE)]
        self.scratch = Register(Bank.CORE), Register(Bank.CORE)
        # Chi's result for a lane on the stack starts its column's parity.
        self.homes = [
            self.parities[index] if index in self.slots else Register(Bank.CORE)
            for index in range(LANES)
        ]

    def _transfer(self, place: Place, stores: bool) -> None:
        index = 0
        while index < LANES:
            paired = index + 1 < LANES and place(index + 1).offset == place(index).offset + 8
            form = ((LDR, STR), (LDP, STP))[paired][stores]
            self.code.put(form, *self.homes[index : index + 1 + paired], place(index))
            index += 1 + paired

    def load(self, place: Place) -> None:
        self._transfer(place, stores=False)
        for index, slot in self.slots.items():
            self.code.put(STR, self.homes[index], slot)
        for index in range(SIDE, LANES):
            self._add_to_parity(index)

    def store(self, place: Place) -> None:
        for index, slot in self.slots.items():
            self.code.put(LDR, self.homes[index], slot)
        self._transfer(place, stores=True)
        # A dynamic linker may save these on the stack. The pipes are idle during the stores.
        for register in dict.fromkeys((*self.homes, *self.parities, *self.scratch)):
            self.code.put(MOV, register, 0)

    def _add_to_parity(self, index: int) -> None:
        parity = self.parities[index % SIDE]
        so_far = self.homes[index - SIDE] if index < 2 * SIDE else parity
        self.code.put(EOR, parity, so_far, self.homes[index])

    def _theta_effects(self) -> dict[int, Register]:
        """Each takes the place of a parity that is done with. That of CUTS[0] ends up free."""
        effects = {}
        for step in range(SIDE):
            x = (CUTS[0] + 1 + 2 * step) % SIDE
            effects[x] = self.parities[x - 1] if step else self.scratch[0]
            right = Shifted(self.parities[(x + 1) % SIDE], "ror", 63)
            self.code.put(EOR, effects[x], self.parities[x - 1], right)
        return effects

    def _chain(self, index: int) -> Iterator[int]:
        """Pi is one cycle, so each lane can move to the register that the last one left."""
        yield index
        while (index := SOURCES[index][0]) not in self.slots:
            yield index

    def _theta_rho_pi(self) -> list[Pending]:
        code, effects = self.code, self._theta_effects()
        moved = [Pending(home) for home in self.homes]
        moved[CUTS[1]] = Pending(self.scratch[1])
        turns = itertools.zip_longest(*map(self._chain, CUTS))
        owed = 0.0
        for index in [*(index for turn in turns for index in turn if index), 0]:
            (source, rotation), target = SOURCES[index], moved[index].register
            lane = self.homes[source]
            if source in self.slots:
                code.put(LDR, lane := target, self.slots[source])
            code.put(EOR, target, lane, effects[source % SIDE])
            if index % SIDE in LAZY:
                moved[index] = Pending(target, rotation)
            elif rotation and (owed := owed + self.shifter_share) >= 1:
                code.put(ORR, target, code.zero, Shifted(target, "ror", 64 - rotation))
                owed -= 1
            elif rotation:
                code.put(ROR, target, target, 64 - rotation)
        return moved

    def _chi(self, row: list[Pending], y: int, scratch: Sequence[Register]) -> None:
        """In place. ~b[x+1] & b[x+2] is the same once b[x+1] is replaced by its result, so in
        this order only one product has to be put aside."""

        def product(x: int, into: Register) -> Pending:
            inverted, plain = row[(x + 1) % SIDE], row[(x + 2) % SIDE]
            self.code.put(BIC, into, plain.register, inverted.beside(plain))
            return Pending(into, plain.rotation)

        order = [(LAZY[1] + 2 * step) % SIDE for step in range(SIDE)]
        aside = product(order[-1], scratch[0])
        for x in order:
            terms = row[x], aside if x == order[-1] else product(x, scratch[1])
            level, other = sorted(terms, key=lambda term: term.rotation)
            assert not level.rotation
            row[x] = Pending(self.homes[x + SIDE * y])
            self.code.put(EOR, row[x].register, level.register, other.beside(level))

    def round(self, load_constant: Callable[[Register], None]) -> None:
        moved = self._theta_rho_pi()
        unstarted = [self.parities[x] for x in range(SIDE) if x not in self.slots]
        self._chi(moved[:SIDE], 0, unstarted)
        load_constant(self.scratch[0])
        self.code.put(EOR, self.homes[0], self.homes[0], self.scratch[0])
        for index, slot in self.slots.items():
            self.code.put(STR, self.homes[index], slot)
        for y in range(1, SIDE):
            self._chi(moved[SIDE * y : SIDE * (y + 1)], y, self.scratch)
            for step in range(SIDE):
                self._add_to_parity((LAZY[1] + 2 * step) % SIDE + SIDE * y)
