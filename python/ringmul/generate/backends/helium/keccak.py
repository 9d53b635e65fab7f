"""Keccak-f[1600] for one bit-interleaved state, on the vector and scalar units together.

A vector holds one lane from each of two rows, so five vectors give chi for both rows; that is done
twice. Row 0 goes through the core registers, and fills the slots that the vector pipes leave.
Each word has its own rotation, which a multiplication by a power of two does: the low and the high
half of the product are the two pieces. That moves most of rho off the integer pipe, which chi and
theta keep busy.

A round reads one copy of the state and writes the other, both in natural order. Gathers and
scatters move the two words of a lane together, so they never wait for a memory bank.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from ringmul.algebra.keccak import ROUND_CONSTANTS, ROUNDS, SIDE, Source, interleaved, source_of
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import Address, Function, Half, Pointer, Register, Shifted
from ringmul.isa import helium, thumb
from ringmul.isa.helium import VECTOR_BYTES, VEOR, VLDRW, VSTRW
from ringmul.isa.thumb import BIC, EOR, LDRD, STRD

WORD, LANE = 4, 8
ROW = SIDE * LANE
STATE, THETA, COPY = 0, SIDE * ROW, (SIDE + 1) * ROW  # where they lie in the caller's array

Lane = Sequence[Register]  # its two words
Vector = tuple[int, ...]


class Row(NamedTuple):
    """A row in one half of five vectors. Chi does not mind if all its lanes are `exchanged`."""

    y: int
    exchanged: int

    def sources(self, x: int) -> list[Source]:
        return [source_of(x, self.y, half ^ self.exchanged) for half in (0, 1)]


def _source_offsets(rows: Sequence[Row], x: int) -> Vector:
    """Where the four words of vector x lie within their source row, which is row x."""
    return tuple(s.x * LANE + s.half * WORD for row in rows for s in row.sources(x))


def _is_plain(offsets: Vector, flip: int = 0) -> bool:
    """Tell whether a plain load fetches them, with the halves of both lanes exchanged if `flip`."""
    return offsets == tuple(min(offsets) + (k ^ flip) * WORD for k in range(4))


def _pairs_of_rows() -> list[Sequence[Row]]:
    """Pair rows 1 to 4 so that the fewest vectors need a gather, then the fewest an exchange."""

    def cost(rows: Sequence[Row]) -> tuple[int, int]:
        offsets = [_source_offsets(rows[k : k + 2], x) for k in (0, 2) for x in range(SIDE)]
        irregular = [o for o in offsets if not _is_plain(o)]
        return len(irregular), sum(not _is_plain(o, 1) for o in irregular)

    choices = (
        [Row(*row) for row in zip(order, exchanges, strict=True)]
        for order in itertools.permutations(range(1, SIDE))
        for exchanges in itertools.product((0, 1), repeat=SIDE - 1)
    )
    best = min(choices, key=cost)
    return [best[:2], best[2:]]


class _Rounds:
    """Keeps its constants in the frame, which saves row 0 a register for a table pointer."""

    def __init__(self, code: Code, state: Pointer) -> None:
        self.code, self.state = code, state
        self.next_constant = code.frame_slot(LANE)  # a pointer; the rest keeps vectors aligned
        self.slots: dict[tuple[Vector, bool], Address] = {}

    def constant(self, lanes: Vector, is_address: bool = False) -> Register:
        if (lanes, is_address) not in self.slots:
            self.slots[lanes, is_address] = self.code.frame_slot(VECTOR_BYTES)
        return self.code(VLDRW, self.slots[lanes, is_address])

    def fill_frame(self) -> None:
        """Offsets become addresses in the state."""
        code = self.code
        table = code.table("vectors", (lane for lanes, _ in self.slots for lane in lanes))
        for index, ((_, is_address), slot) in enumerate(self.slots.items()):
            vector = code(VLDRW, table.at(index * VECTOR_BYTES))
            if is_address:
                vector = code(helium.VADD["i32"], vector, self.state.register)
            code(VSTRW, vector, slot)
        words = (word for constant in ROUND_CONSTANTS for word in interleaved(constant))
        code(thumb.STR, code.table("round_constants", words).register, self.next_constant)

    def round(self, source: int, target: int) -> None:
        theta = self.theta(source)
        first, second = _pairs_of_rows()
        row = self.scalar_rho(theta, source)
        self.vector_rows(first, source, target)
        self.scalar_chi(row, target)
        self.vector_rows(second, source, target)

    def theta(self, source: int) -> dict[int, Lane]:
        """Return what theta adds to each column, and store it for the vectors."""
        code, state = self.code, self.state
        parities: dict[int, Lane] = {}
        for first, columns in ((0, (0, 1)), (2, (2, 3)), (3, (4,))):
            total = code(VLDRW, state.at(source + first * LANE))
            for y in range(1, SIDE):
                total = code(VEOR, total, code(VLDRW, state.at(source + y * ROW + first * LANE)))
            for x in columns:
                parities[x] = code.pair(helium.VMOV_FROM_HALF, Half(total, x - first))
        effects: dict[int, Lane] = {}
        for x in (1, 3, 0, 2, 4):  # each frees a parity, so 12 registers are enough
            left, right = parities[(x - 1) % SIDE], parities[(x + 1) % SIDE]
            even = code(EOR, left[0], Shifted(right[1], "ror", 31))
            effects[x] = even, code(EOR, left[1], right[0])
            code(STRD, *effects[x], state.at(THETA + x * LANE))
        return effects

    def scalar_rho(self, theta: dict[int, Lane], source: int) -> list[list[Shifted]]:
        """Return chi's input for row 0 by half, with most rotations left to later operands."""
        code = self.code
        row: list[list[Shifted]] = [[], []]
        for x in range(SIDE):
            lane = code.pair(LDRD, self.state.at(source + x * ROW + x * LANE))
            for half, words in enumerate(row):
                _, _, old_half, rotation = source_of(x, 0, half)
                word, right = code(EOR, lane[old_half], theta[x][old_half]), -rotation % 32
                # Output x is aligned if input x or x + 2 is; input 0 has no rotation.
                if x in (3, 4):
                    word, right = code(thumb.ROR, word, right), 0
                words.append(Shifted(word, "ror", right))
        return row

    def scalar_chi(self, row: list[list[Shifted]], target: int) -> None:
        code = self.code

        def output(words: list[Shifted], x: int) -> Register:
            a, b, c = (words[(x + k) % SIDE] for k in range(3))
            mask = code(BIC, c.register, b._replace(amount=(b.amount - c.amount) % 32))
            if a.amount:
                return code(EOR, mask, a)
            return code(EOR, a.register, c._replace(register=mask))

        for x in (2, 3, 4, 1, 0):
            lane = [output(words, x) for words in row]
            if x == 0:
                table = Pointer(code(thumb.LDR, self.next_constant), "round_constants")
                constant = code.pair(LDRD, table.at(step=LANE))
                code(thumb.STR, table.register, self.next_constant)
                lane = [code(EOR, *words) for words in zip(lane, constant, strict=True)]
            code(STRD, *lane, self.state.at(target + x * LANE))

    def vector_rho(self, rows: Sequence[Row], x: int, source: int) -> Register:
        code, state, offsets = self.code, self.state, _source_offsets(rows, x)
        places = source + x * ROW, THETA
        if _is_plain(offsets) or _is_plain(offsets, 1):
            words = code(VEOR, *(code(VLDRW, state.at(place + min(offsets))) for place in places))
            words = words if _is_plain(offsets) else code(helium.VREV64["32"], words)
        else:
            addresses = self.constant(offsets, is_address=True)
            loads = (state.through(addresses, offsets, place) for place in places)
            words = code(VEOR, *(code(helium.GATHER_AT, address) for address in loads))
        powers = self.constant(tuple(1 << s.rotation for row in rows for s in row.sources(x)))
        low, high = (
            code(helium.VMUL["i32"], words, powers),
            code(helium.VMULH["u32"], words, powers),
        )
        return code(helium.VORR, low, high)

    def vector_rows(self, rows: Sequence[Row], source: int, target: int) -> None:
        code = self.code
        inputs = [self.vector_rho(rows, x, source) for x in range(SIDE)]
        offsets = tuple(
            y * ROW + (half ^ exchanged) * WORD for y, exchanged in rows for half in (0, 1)
        )
        addresses = self.constant(offsets, is_address=True)
        for x in range(SIDE):
            a, b, c = (inputs[(x + k) % SIDE] for k in range(3))
            output = code(VEOR, a, code(helium.VBIC, c, b))
            code(
                helium.SCATTER_AT, output, self.state.through(addresses, offsets, target + x * LANE)
            )


def permute(name: str) -> Function:
    code = Code(
        name,
        f"{name}(uint64_t state[55])\nLanes 0 to 24 are the state, each as its even bits and then "
        "its odd bits. The other 30 are scratch. The frame holds nothing secret.",
    )
    rounds = _Rounds(code, code.pointer_argument("state"))
    with code.loop("two rounds", ROUNDS // 2, pipelined=False):
        rounds.round(STATE, COPY)
        rounds.round(COPY, STATE)
        with code.hoisted():
            rounds.fill_frame()
    return code.finish()
