"""A name for a block, and numbers for its instructions, that do not depend on the written order.

Each instruction starts with a colour for its mnemonic. It then takes in the colours of its
registers and of the instructions that it must follow or precede, until no colour splits further.
Constants play no part, so a schedule also serves the same code with another modulus.
"""

from __future__ import annotations

import hashlib
import zlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ringmul.generate.machine.code import Block
from ringmul.generate.machine.dependencies import Edge

PRIME = (1 << 61) - 1
# What a neighbour's colour is multiplied by, so that each kind of link counts differently.
LEADER, FOLLOWER, LAST_ITERATION, NEXT_ITERATION, FIRST_SLOT = 3, 5, 7, 11, 13


class Dataflow(NamedTuple):
    digest: str
    nodes: tuple[int, ...]  # for each lasting number, the instruction's place as written


def _mix(colour: int) -> int:
    """Stored schedules depend on this, so it cannot be `hash`, which differs between Pythons."""
    return pow(colour + 0x9E3779B97F4A7C15, 5, PRIME)


class _Graph:
    def __init__(self, block: Block, edges: Sequence[Edge]) -> None:
        number = {register: index for index, register in enumerate(block.registers())}
        self.registers = len(number)
        self.operands = [
            (node, number[register], weight)
            for node, one in enumerate(block.instructions)
            for weight, (register, _) in enumerate(one.slots(), FIRST_SLOT)
        ]
        self.carried = [edge for edge in edges if edge.distance]
        self.leaders: list[list[int]] = [[] for _ in block.instructions]
        self.followers: list[list[int]] = [[] for _ in block.instructions]
        for before, after, distance, _ in edges:
            if not distance:
                self.leaders[after].append(before)
                self.followers[before].append(after)

    def _spread(self, colours: list[int]) -> list[int]:
        """A leader is always written before its follower, so one pass each way crosses a block."""
        registers = [0] * self.registers
        for node, register, weight in self.operands:
            registers[register] += weight * colours[node]
        registers = list(map(_mix, registers))
        new = list(colours)
        for node, register, weight in self.operands:
            new[node] += weight * registers[register]
        for before, after, _, _ in self.carried:
            new[after] += LAST_ITERATION * colours[before]
            new[before] += NEXT_ITERATION * colours[after]
        for node, leaders in enumerate(self.leaders):
            new[node] = _mix(new[node] + LEADER * sum(new[other] for other in leaders))
        for node, followers in reversed(list(enumerate(self.followers))):
            new[node] = _mix(new[node] + FOLLOWER * sum(new[other] for other in followers))
        return new

    def refined(self, colours: list[int]) -> list[int]:
        while True:
            kinds, colours = len(set(colours)), self._spread(colours)
            if len(set(colours)) in (kinds, len(colours)):
                return colours


def dataflow(block: Block, edges: Sequence[Edge]) -> Dataflow:
    graph = _Graph(block, edges)
    mnemonics = [_mix(zlib.crc32(one.form.mnemonic.encode())) for one in block.instructions]
    colours = graph.refined(mnemonics)
    described = repr((sorted(colours), block.is_loop, block.pipelined))
    # Instructions that still share a colour are alike, as in two copies of one butterfly. Marking
    # any one of them tells its whole copy from the others.
    while shared := [colour for colour, count in Counter(colours).items() if count > 1]:
        colours[colours.index(min(shared))] += 1
        colours = graph.refined(colours)
    nodes = sorted(range(len(colours)), key=colours.__getitem__)
    return Dataflow(hashlib.sha256(described.encode()).hexdigest()[:12], tuple(nodes))
