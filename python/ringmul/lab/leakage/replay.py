"""Runs a routine for many inputs at once, along the path that Unicorn took for one of them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ringmul.cpu.trace import Instruction
from ringmul.lab.leakage.emulator import (
    RAM,
    STACK_BYTES,
    Array,
    Bytes,
    Routine,
    aligned_zeros,
    recorder,
    structure,
)
from ringmul.lab.leakage.operations import FIRST_CONSTANT, OPERATION, REGISTER_NAMES, Code
from ringmul.lab.leakage.thumb import describe, translate
from ringmul.lab.leakage.welch import Sums
from ringmul.lab.tools import LabError

LANES = 256
EVENT = np.dtype([("where", "u4"), ("kind", "u1"), ("size", "u1"), ("turns", "u1"), ("", "u1")])


@dataclass(frozen=True, eq=False)
class Route:
    """What a routine does for every input."""

    routine: Routine
    instructions: list[Instruction]  # those that run, by address
    path: Array  # for each step, its index in `instructions`
    starts: Array
    operations: Array
    constants: Array

    def event_counts(self) -> Array:
        """For each step, its accesses and writes to registers."""
        before = np.append(0, np.cumsum(self.operations["code"] <= Code.STORE))
        return np.diff(before[self.starts])[self.path]

    def describe(self, step: int) -> str:
        return describe(self.instructions[self.path[step]])

    def refusal(self, cause: str, step: int | None = None) -> LabError:
        place = "" if step is None else f", in {self.describe(step)}"
        return LabError(f"{self.routine.function} cannot be recorded: {cause}{place}")


class Replay:
    """The memory of one thread. Several may run at once, as replay.c runs without Python's lock."""

    def __init__(self, route: Route, input_bytes: int, stack_bytes: int = STACK_BYTES) -> None:
        self.route, self._input_bytes = route, input_bytes
        self._input_words = -(-input_bytes // 4)
        self._stack = slice((STACK_BYTES - stack_bytes) // 4, STACK_BYTES // 4)
        self._ram = aligned_zeros((self._stack.stop + self._input_words + 1, LANES), np.uint32)
        self._slots = aligned_zeros((FIRST_CONSTANT + len(route.constants), LANES), np.uint32)
        self._slots[FIRST_CONSTANT:] = route.constants[:, np.newaxis]

    def _run(self, rows: Bytes, *outputs: Array | int) -> None:
        route, routine = self.route, self.route.routine
        words = np.pad(rows, ((0, 0), (0, -self._input_bytes % 4))).view("<u4")
        self._ram[self._stack] = 0
        self._ram[self._stack.stop : -1, : len(rows)] = words.T
        self._slots[:FIRST_CONSTANT] = 0
        self._slots[: len(REGISTER_NAMES)] = routine.registers(self._input_bytes)[:, np.newaxis]
        flash = routine.firmware.flash
        code = len(route.path), route.path, route.starts, route.operations
        memory = flash, len(flash), self._ram, 4 * (len(self._ram) - 1), self._slots
        arguments = structure(*code, *memory, len(rows), *outputs)
        if failure := recorder().replay_run(arguments.ctypes.data):
            raise route.refusal(failure.decode(), int(arguments[0]))

    def record(self, rows: Bytes, sums: Sums) -> None:
        """Add the samples of up to LANES calls."""
        self._run(rows, sums.low_powers, sums.high_powers, 0, 0)
        sums.traces += len(rows)

    def observe(self, rows: Bytes) -> tuple[Array, Array, Bytes]:
        """Return the events; and for the first row, each step's digest and the RAM at the end."""
        events = np.empty(self.route.event_counts().sum(), EVENT)
        digests = np.empty(len(self.route.path), np.uint32)
        self._run(rows, 0, 0, events, digests)
        ram = self._ram[:, 0].astype("<u4").view(np.uint8)
        return events, digests, ram[: STACK_BYTES + self._input_bytes]


def route_of(routine: Routine, rows: Bytes) -> tuple[Route, Array]:
    """Return the route and its events. The rows should differ in everything that ever does."""
    survey = routine.survey(rows[0])
    addresses, path = np.unique(survey.path, return_inverse=True)
    by_address = {one.address: one for one in routine.firmware.instructions}
    instructions = [by_address[address] for address in addresses.tolist()]
    program = translate(instructions)
    route = Route(
        routine,
        instructions,
        path.astype(np.uint32),
        np.array(program.starts, np.uint32),
        np.array(program.operations, OPERATION),
        np.array(list(program.constants), np.uint32),
    )
    events, digests, ram = Replay(route, rows.shape[1]).observe(rows)
    if (wrong := digests != survey.digests).any():
        raise route.refusal("the replay's registers differ from Unicorn's", int(wrong.argmax()))
    if not np.array_equal(ram, survey.ram):
        raise route.refusal("the replay's memory differs from Unicorn's")
    return route, events


def stack_bytes(events: Array) -> int:
    """How much of the stack the events write."""
    stored = events["where"][events["kind"] == Code.STORE]
    return RAM + STACK_BYTES - int(stored.min(initial=RAM + STACK_BYTES))
