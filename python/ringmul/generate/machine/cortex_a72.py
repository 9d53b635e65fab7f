"""The Cortex-A72 as a target."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ringmul.cpu import cortex_a72 as model
from ringmul.generate.machine.aarch64_file import COUNTER, AArch64File
from ringmul.generate.machine.aarch64_text import operand_text
from ringmul.generate.machine.allocate import Supply
from ringmul.generate.machine.code import Block, Function
from ringmul.generate.machine.dependencies import Edge
from ringmul.generate.machine.frame_pointer import FRAME_POINTER
from ringmul.generate.machine.target import FIRST_VIRTUAL, Timer
from ringmul.isa.forms import Bank


def micro_ops(block: Block) -> list[Sequence[model.Step]]:
    """Those of each instruction. The core renames registers, so their numbers do not matter."""
    numbers = {register: n for n, register in enumerate(block.registers(), FIRST_VIRTUAL)}
    return [
        model.decode(one.form.mnemonic, operand_text(one, numbers)) for one in block.instructions
    ]


def pipe_loads(steps: Sequence[Sequence[model.Step]]) -> Counter[tuple[int, ...]]:
    """Busy cycles, by the pipes that could take them."""
    loads = Counter[tuple[int, ...]]()
    for step in (step for one in steps for step in one):
        loads[step.op.pipes] += step.op.busy
    return loads


class CortexA72(AArch64File):
    branch_cycles = 0  # it runs beside the body

    def supply(self, function: Function) -> Supply:
        """v16 to v31 come first, which leaves the low ones to 16-bit lane operands."""
        counted = any(isinstance(b.count, int) and b.is_loop for b in function.blocks)
        core = [*range(COUNTER), *[COUNTER] * (not counted), 17, *range(19, FRAME_POINTER), 30]
        return {Bank.CORE: core, Bank.VECTOR: [*range(16, 32), *range(16)]}

    def timer(self, block: Block, edges: Sequence[Edge]) -> tuple[Timer, int]:
        steps = micro_ops(block)

        def time(order: Sequence[int]) -> int:
            pipeline = model.Pipeline()
            pipeline.run(step for node in order for step in steps[node])
            return pipeline.retired

        loads = pipe_loads(steps)
        floors = [sum(map(len, steps)) / model.WIDTH]
        floors += [sum(loads[p] for p in loads if {*p} <= {*pipes}) / len(pipes) for pipes in loads]
        return time, int(max(floors))
