"""A round of Keccak-f[1600] on two states in 25 vectors, with or without the SHA-3 instructions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ringmul.algebra.keccak import LANES, SIDE, SOURCES
from ringmul.generate.machine.aarch64_builder import AArch64Code
from ringmul.generate.machine.code import Address, Register
from ringmul.isa.forms import Bank
from ringmul.isa.neon import ADD, BCAX, BIC, EOR, EOR3, LD1R, RAX1, SHL, USRA, XAR


class VectorState:
    def __init__(self, code: AArch64Code, sha3: bool) -> None:
        self.code, self.sha3 = code, sha3
        self.homes = [Register(Bank.VECTOR) for _ in range(LANES)]

    def round(self, constant: Address) -> None:
        if self.sha3:
            self._round_with_sha3()
        else:
            self._plain_round()
        self.code.put(EOR, self.homes[0], self.homes[0], self.code(LD1R["2d"], constant))

    def _moves(self, places: Sequence[Register]) -> Iterator[int]:
        """Order the moves of pi into `places`, so that none overwrites a lane that is unread."""
        unread = dict(enumerate(self.homes))
        waiting = list(range(LANES))
        while waiting:
            index = next(
                index
                for index in waiting
                if all(places[index] is not unread[k] or k == SOURCES[index][0] for k in unread)
            )
            waiting.remove(index)
            del unread[SOURCES[index][0]]
            yield index

    def _round_with_sha3(self) -> None:
        """Columns 0 and 1 reach chi one row too far down, so that it can write without a copy."""
        code, homes = self.code, self.homes
        parities = [code(EOR3, *homes[x : 3 * SIDE : SIDE]) for x in range(SIDE)]
        for x, parity in enumerate(parities):
            code.put(EOR3, parity, parity, *homes[x + 3 * SIDE :: SIDE])
        columns = [2 * step % SIDE for step in range(SIDE)]
        effects = {x: code(RAX1, parities[x - 1], parities[(x + 1) % SIDE]) for x in columns}
        below = [*homes[SIDE:], Register(Bank.VECTOR), Register(Bank.VECTOR)]
        places = [below[index] if index % SIDE < 2 else homes[index] for index in range(LANES)]
        for index in self._moves(places):
            source, rotation = SOURCES[index]
            code.put(XAR, places[index], homes[source], effects[source % SIDE], -rotation % 64)
        for index, home in enumerate(homes):
            y, x = divmod(index, SIDE)
            code.put(BCAX, home, *(places[SIDE * y + (x + k) % SIDE] for k in (0, 2, 1)))

    def _rotated(self, value: Register, rotation: int) -> Register:
        """On the Cortex-A72, USRA takes half as long as SRI."""
        code = self.code
        high = code(ADD["2d"], value, value) if rotation == 1 else code(SHL["2d"], value, rotation)
        return code(USRA["2d"], high, value, 64 - rotation)

    def _plain_round(self) -> None:
        """Theta also does pi. Then one pipe rotates a row while the other does chi on the last."""
        code, homes = self.code, self.homes
        parities = [code(EOR, homes[x], homes[x + SIDE]) for x in range(SIDE)]
        for index in range(2 * SIDE, LANES):
            code.put(EOR, parities[index % SIDE], parities[index % SIDE], homes[index])
        effects = {
            x: code(EOR, self._rotated(parities[(x + 1) % SIDE], 1), parities[x - 1])
            for x in (2 * step % SIDE for step in range(SIDE))
        }
        places = [homes[0], Register(Bank.VECTOR), *homes[2:]]
        moves = [index for index in self._moves(places) if index]
        for index in moves:
            source = SOURCES[index][0]
            code.put(EOR, places[index], homes[source], effects[source % SIDE])
        rotated = [code(EOR, homes[0], effects[0])]

        def rho(count: int) -> None:
            for index in range(len(rotated), min(len(rotated) + count, LANES)):
                rotated.append(self._rotated(places[index], SOURCES[index][1]))

        rho(SIDE - 1)
        for start in range(0, LANES, SIDE):
            row, results = rotated[start : start + SIDE], homes[start : start + SIDE]
            for x in range(SIDE):
                code.put(BIC, results[x], row[(x + 2) % SIDE], row[(x + 1) % SIDE])
                code.put(EOR, results[x], results[x], row[x])
                rho(1)
