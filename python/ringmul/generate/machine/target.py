"""What the shared passes need to know about a CPU."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

from ringmul.generate.machine.allocate import Supply
from ringmul.generate.machine.code import Block, Function, Instruction, Numbering, Table
from ringmul.generate.machine.dependencies import Edge

FIRST_VIRTUAL = 100  # a model sees values as registers from this number on, above all named ones
Timer = Callable[[Sequence[int]], int]  # cycles for these instructions of a block, in this order


class Target(Protocol):
    branch_cycles: int  # that going round a loop adds to what `timer` counts

    def supply(self, function: Function) -> Supply:
        """The registers that the allocator may hand out."""

    def timer(self, block: Block, edges: Sequence[Edge]) -> tuple[Timer, int]:
        """A timer for the block, and a number of cycles that no order can beat."""

    def loop(
        self, block: Block, count: int, numbers: Numbering, body: Sequence[str]
    ) -> Sequence[str]:
        """The lines of a loop over `body`. `count` applies unless a register counts."""

    def line(self, instruction: Instruction, numbers: Numbering, correction: int) -> str:
        """An instruction as it is emitted, with `correction` added to its offset."""

    def branch(self, condition: str, label: str) -> str:
        """A conditional jump."""

    def function(self, function: Function, numbers: Numbering, body: Sequence[str]) -> list[str]:
        """The lines of a function, with its symbol, prologue and epilogue."""

    def table(self, table: Table, rows: Iterator[str]) -> list[str]:
        """The lines of read-only data, with its symbol."""

    def file_ends(self, functions: Sequence[Function]) -> tuple[list[str], list[str]]:
        """The lines that open and close a file of these functions."""
