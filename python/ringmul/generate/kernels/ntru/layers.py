"""The kernels that split and join the nodes of src/ring/ntru/tmvp.h, a column at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from ringmul.algebra.striding import Lanes
from ringmul.algebra.toeplitz import NODE_BLOCKS, VECTOR_BLOCK, Layers, Split
from ringmul.generate.kernels.ntru.columns import Columns
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import Function, Pointer, Register
from ringmul.generate.plan import PlanError
from ringmul.generate.signature import (
    UINT16,
    Buffer,
    Scalar,
    Signature,
    reads,
    updates,
    writes,
)
from ringmul.isa.forms import Form

COEFFICIENT = 2  # bytes


class NodeLowering(Protocol):
    """What differs between instruction sets."""

    load: Form
    store: Form
    column: int  # coefficients in a register
    one_loop_splits: bool  # whether its pointers reach the diagonals and the vector at once

    def lanes(self, code: Code) -> Lanes[Register]: ...

    def loop(
        self, code: Code, title: str, count: int, pointer: Pointer
    ) -> AbstractContextManager[None]:
        """A loop whose body advances `pointer` by one column."""

    def leaves(self, name: str, signature: Signature, size: int, count: int) -> Function:
        """A function that solves `count` neighbouring nodes."""

    def unscale(self, name: str, signature: Signature, factor: int, shift: int) -> Function:
        """A function that multiplies coefficients, shifts them right and masks them."""


def _by_column(machine: NodeLowering, buffer: Buffer) -> Buffer:
    return buffer.aligned(machine.column * COEFFICIENT)


class _Pass(NamedTuple):
    """A program, with the blocks that it reads and writes."""

    program: Callable[[Lanes[Register], Sequence[Register]], Iterator[tuple[int, Register]]]
    sources: Sequence[int]
    results: Sequence[int]


@dataclass(frozen=True)
class _Layer:
    machine: NodeLowering
    split: Split
    size: int  # of a child

    def _children(self, *blocks: int) -> list[int]:
        points = range(self.split.points)
        return [NODE_BLOCKS * point + block for point in points for block in blocks]

    def _kernel(self, name: str, out: str, source: str, *loops: Sequence[_Pass]) -> Function:
        summary = f"{self.split.name}, with children of size {self.size}."
        child = NODE_BLOCKS * self.size
        counts = {"node": self.split.ways * child, "children": self.split.points * child}
        buffers = writes(out, UINT16, counts[out]), reads(source, UINT16, counts[source])
        code = Code(name, Signature(summary, *(_by_column(self.machine, one) for one in buffers)))
        pointers = code.pointer_argument(out), code.pointer_argument(source)
        for passes in loops:
            self._loop(code, *pointers, passes)
        return code.finish()

    def _loop(self, code: Code, out: Pointer, source: Pointer, passes: Sequence[_Pass]) -> None:
        machine, row = self.machine, self.size * COEFFICIENT
        loads = Columns(
            code, source, (row * k for one in passes for k in one.sources), machine.load
        )
        stores = Columns(code, out, (row * k for one in passes for k in one.results), machine.store)
        with machine.loop(code, "a column", self.size // machine.column, stores.pointers[0]):
            lanes = machine.lanes(code)
            for one in passes:
                blocks = [code(machine.load, loads.at(row * k)) for k in one.sources]
                for k, value in one.program(lanes, blocks):
                    code(machine.store, value, stores.at(row * k))
            loads.end_pass()
            stores.end_pass()

    def splitter(self, name: str) -> Function:
        split, ways = self.split, self.split.ways
        passes = [
            _Pass(split.diagonals, range(2 * ways), self._children(0, 1)),
            _Pass(split.vectors, range(2 * ways, 3 * ways), self._children(VECTOR_BLOCK)),
        ]
        loops = [passes] if self.machine.one_loop_splits else [[one] for one in passes]
        return self._kernel(name, "children", "node", *loops)

    def joiner(self, name: str) -> Function:
        join = _Pass(self.split.join, self._children(0), range(self.split.ways))
        return self._kernel(name, "node", "children", [join])


def product_kernels(machine: NodeLowering, plan: Layers, prefix: str) -> list[Function]:
    if not plan.splits or plan.leaf % machine.column:
        raise PlanError(f"a product needs a split, and leaves of a multiple of {machine.column}")
    name, count = f"{prefix}{plan.size()}", plan.splits[-1].points
    children = _by_column(machine, updates("children", UINT16, count * NODE_BLOCKS * plan.leaf))
    solves = Signature(f"Solves {count} nodes of size {plan.leaf}.", children)
    kernels = [machine.leaves(f"{name}_leaves", solves, plan.leaf, count)]
    for depth, split in enumerate(plan.splits):
        layer = _Layer(machine, split, plan.size(depth + 1))
        kernels += [layer.splitter(f"{name}_split{depth}"), layer.joiner(f"{name}_join{depth}")]
    factor, shift = plan.unscaling(8 * COEFFICIENT)
    unscales = Signature(
        f"r = ((root * {factor} mod 2^16) >> {shift}) & mask, for a multiple of 16 bytes. "
        "Both halves of `masks` hold the mask.",
        writes("r", UINT16, "bytes / 2"),
        reads("root", UINT16, "bytes / 2"),
        Scalar("bytes"),
        Scalar("masks", "uint32_t"),
    )
    return [*kernels, machine.unscale(f"{name}_unscale", unscales, factor, shift)]
