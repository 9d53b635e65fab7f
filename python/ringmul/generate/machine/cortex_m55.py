"""The Cortex-M55 as a target: its registers, low-overhead loops and dual-beat pipeline."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ringmul.cpu import cortex_m55 as model
from ringmul.cpu.trace import Instruction as Disassembled
from ringmul.generate.machine.allocate import Supply
from ringmul.generate.machine.code import (
    Block,
    ByteCount,
    Function,
    Instruction,
    Numbering,
    Register,
)
from ringmul.generate.machine.dependencies import Edge
from ringmul.generate.machine.target import Timer
from ringmul.generate.machine.text import operand_text, register_name
from ringmul.generate.machine.thumb_file import ThumbFile
from ringmul.isa import thumb
from ringmul.isa.forms import Bank

# The model does not follow data through memory. Leave a store the time to drain before its load.
STORE_TO_LOAD = 3


class _Cost(NamedTuple):
    """`model.Timing` over the block's own numbering of values."""

    reads: tuple[tuple[int, int], ...]
    writes: tuple[tuple[int, int], ...]
    pipe: int
    busy: int
    issue: int
    loads: bool
    stores: bool
    entangled: int  # mask of the instructions that cannot overlap it


def _timing(one: Instruction) -> tuple[model.Timing, dict[int, tuple[Register, int]]]:
    """Price it on stand-in registers. Also map each slot of the model to a register and beat."""
    numbers: dict[Register, int] = {}
    slots = {}
    for register, _ in one.slots():
        if register not in numbers:
            number = numbers[register] = sum(other.bank is register.bank for other in numbers)
            if register.bank is Bank.VECTOR:
                slots.update({model.D0 + 2 * number + beat: (register, beat) for beat in (0, 1)})
            else:
                slots[number] = register, 0
    text = operand_text(one, numbers)
    return model.timing(Disassembled(0, 4, one.form.mnemonic, text, "")), slots


def _costs(block: Block, edges: Sequence[Edge]) -> tuple[list[_Cost], int]:
    value = {register: index for index, register in enumerate(block.registers())}
    timings = [_timing(one) for one in block.instructions]

    def vectors(registers: list[Register]) -> set[Register]:
        return {register for register in registers if register.bank is Bank.VECTOR}

    named = [(vectors(one.reads), vectors(one.writes)) for one in block.instructions]
    costs = []
    for index, (one, (timing, slots)) in enumerate(zip(block.instructions, timings, strict=True)):
        reads = {
            (value[slots[slot][0]], time - slots[slot][1])
            for slot, time in timing.reads
            if slots[slot][0] in one.reads
        }
        writes = {(value[slots[slot][0]], time - slots[slot][1]) for slot, time in timing.writes}
        for edge in edges:
            if edge.through_memory and edge.after == index:
                reads.add((len(value) + edge.before, 0))
            if edge.through_memory and edge.before == index:
                writes.add((len(value) + index, STORE_TO_LOAD))
        entangled = sum(
            1 << other
            for other, (other_timing, _) in enumerate(timings)
            if timing.interleaves or other_timing.interleaves
            if named[index][0] & named[other][1] or named[index][1] & named[other][0]
        )
        memory = timing.loads is not None, timing.stores is not None
        ordered = tuple(sorted(reads)), tuple(sorted(writes))
        costs.append(_Cost(*ordered, timing.pipe, timing.busy, timing.issue, *memory, entangled))
    return costs, len(value) + len(costs)


class CortexM55(ThumbFile):
    branch_cycles = 0  # LE is free

    def supply(self, function: Function) -> Supply:
        return {Bank.CORE: [0, 1, 2, 3, 12, *range(4, 12)], Bank.VECTOR: range(8)}

    def timer(self, block: Block, edges: Sequence[Edge]) -> tuple[Timer, int]:
        costs, values = _costs(block, edges)

        def time(order: Sequence[int]) -> int:
            ready, free = [-9] * values, [0] * 4
            now, last_store, last_pipe, last_entangled = 0, -9, 0, 0
            for node in order:
                reads, writes, pipe, busy, issue, loads, stores, entangled = costs[node]
                if free[pipe] > now:
                    now = free[pipe]
                for value, needed in reads:
                    if ready[value] - needed > now:
                        now = ready[value] - needed
                if last_entangled >> node & 1 and free[last_pipe] > now:
                    now = free[last_pipe]
                # Aligned buffers share their banks, so this load always waits for the store.
                if loads and now == last_store + 2:
                    now += 1
                if stores:
                    last_store = now
                for value, latency in writes:
                    ready[value] = now + latency
                free[pipe] = now + busy
                now += issue
                last_pipe, last_entangled = pipe, entangled
            return now

        load = Counter[int]()
        for cost in costs:
            load[cost.pipe] += cost.busy
        busiest = max(load.values()) - (0 if block.is_loop else 1)
        return time, max(busiest, sum(cost.issue for cost in costs))

    def loop(
        self, block: Block, count: int, numbers: Numbering, body: Sequence[str]
    ) -> Sequence[str]:
        if isinstance(block.count, ByteCount):
            length = register_name(Bank.CORE, numbers[block.count.register])
            start, end = [f"wlstp.8 lr, {length}, 2f"], ["letp lr, 1b", "2:"]
        else:
            start, end = [f"mov lr, #{count}"], ["le lr, 1b"]
        return [*start, ".p2align 2", "1:", *body, *end]

    def loop_registers(self) -> set[int]:
        return {thumb.LR}

    def spelling(self, mnemonic: str, operands: str) -> str:
        """Given a plain MOV of 9 to 16 bits, clang would choose MOVW and GNU as MOV.W."""
        constant = operands.partition("#")[2] if mnemonic == "mov" else ""
        wide = bool(constant) and 0xFF < int(constant, 0) <= 0xFFFF
        return f"{mnemonic}{'.w' * wide} {operands}"
