"""Kernels that other lowerings wrote, priced and made callable."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from ringmul.generate.ctext.source import Index, Source, Value
from ringmul.generate.ctext.standalone import CFile
from ringmul.generate.machine.allocate import OutOfRegistersError, place_shared
from ringmul.generate.machine.code import Function
from ringmul.generate.plan import PlanError
from ringmul.generate.planner.machine import Machine
from ringmul.generate.planner.program import Output, PricedKernel

INTRINSICS_PER_CYCLE = 3.3


def _cycles(machine: Machine, function: Function) -> float:
    """An estimate from the floor of each block, before it is scheduled."""
    assert machine.target
    totals: list[float] = []
    for block in function.blocks:
        floor = machine.target.timer(block, [])[1] if block.instructions else 0
        count = block.count if isinstance(block.count, int) else 1
        turn = machine.above_floor * floor + machine.branch_cycles * block.is_loop
        totals.append(count * turn + 4 * block.is_loop)
        if block.repeats_from:
            inside = totals[function.blocks.index(block.repeats_from) :]
            totals[-1] += (block.repeats - 1) * (sum(inside) + 2)
    return machine.call_cycles + sum(totals)


def _in_assembly(machine: Machine, name: str, function: Function) -> PricedKernel:
    assert machine.target
    try:
        place_shared(function, machine.target.supply(function))
    except OutOfRegistersError as error:
        raise PlanError("its pointers do not fit the registers") from error
    others = range(1, len(function.arguments))
    parameters = {"out": "void *"} | {f"in{k}": "const void *" for k in others}
    if function.signature:
        parameters = function.signature.types
    write = partial(Output.add, function=function, parameters=parameters)
    stack, cycles = machine.frame_bytes + function.frame_bytes, _cycles(machine, function)
    return PricedKernel(name, parameters, cycles, stack, write, function.signature)


def adopt(
    machine: Machine, prefix: str, lower: Callable[[Any], Any], only: Container[str] | None = None
) -> dict[str, PricedKernel]:
    """By name, without the prefix. `lower` takes the prefix and returns functions, or on a
    machine without assembly it writes them to a C file."""
    if not machine.target:
        return _in_c(machine, prefix, lower)
    named = {function.name.removeprefix(f"{prefix}_"): function for function in lower(prefix)}
    return {
        name: _in_assembly(machine, name, function)
        for name, function in named.items()
        if only is None or name in only
    }


class _CountingFile(CFile):
    """Counts the intrinsics that each function runs."""

    def __init__(self, prefix: str) -> None:
        super().__init__(prefix)
        self.parameters: dict[str, dict[str, str]] = {}
        self.counts = Counter[str]()
        self._name, self._times = "", 1

    def line(self, text: str) -> None:
        self.counts[self._name] += self._times * text.count("_mm")

    @contextmanager
    def loop(self, count: int | Value, name: str = "") -> Iterator[Index]:
        outside, self._times = self._times, self._times * (count if isinstance(count, int) else 1)
        with super().loop(count, name) as counter:
            yield counter
        self._times = outside

    @contextmanager
    def _definition(
        self, name: str, summary: str, result: str, types: Mapping[str, str], static: bool
    ) -> Iterator[None]:
        self._name, self.parameters[name] = name, dict(types)
        yield


def _in_c(
    machine: Machine, prefix: str, lower: Callable[[Source], None]
) -> dict[str, PricedKernel]:
    """The functions are written together."""
    lower(counted := _CountingFile(prefix))

    def write(output: Output) -> None:
        if lower not in output.lowered:
            output.lowered.append(lower)
            lower(output.c)

    return {
        name: PricedKernel(
            name,
            parameters,
            machine.call_cycles + counted.counts[name] / INTRINSICS_PER_CYCLE,
            machine.frame_bytes,
            write,
            counted.signatures.get(counted.symbol(name)),
        )
        for name, parameters in counted.parameters.items()
    }
