"""The meaning of each sample of a routine."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ringmul.lab.leakage.emulator import Array, Bytes, Routine
from ringmul.lab.leakage.operations import REGISTER_NAMES, Code
from ringmul.lab.leakage.replay import Route, route_of

REGISTER, LOAD, STORE = Code.REGISTER, Code.LOAD, Code.STORE
NOBODY = -1


class Channel(IntEnum):
    """The samples of one event, in the order of replay.c."""

    VALUE = 0  # its Hamming weight; the others are Hamming distances
    TRANSITION = 1  # from what its register, or its direction of the bus, held
    TURN = 2  # from the access before, if that went the other way
    CELL = 3  # from the memory that a store replaces


class Stretch(NamedTuple):
    """Steps from `start` on, up to the next stretch, run in the last of these nested calls."""

    start: int
    calls: tuple[str, ...]


def _previous(keys: Array) -> Array:
    """For each element, the index of the last one before it with the same key."""
    order = np.argsort(keys, kind="stable")
    result = np.full(len(keys), NOBODY, np.int32)
    same = keys[order[1:]] == keys[order[:-1]]
    result[order[1:][same]] = order[:-1][same]
    return result


def _previous_store(events: Array) -> Array:
    """For each store, the latest earlier one to any of its bytes."""
    stores = np.flatnonzero(events["kind"] == STORE)
    within = np.arange(4) < events["size"][stores, np.newaxis]
    cells = (events["where"][stores, np.newaxis] + np.arange(4, dtype=np.uint32))[within]
    owners = stores[np.nonzero(within)[0]]
    earlier = np.append(owners, NOBODY)[_previous(cells)]
    result = np.full(len(events), NOBODY, np.int32)
    np.maximum.at(result, owners, earlier.astype(np.int32))
    return result


def _stretches(route: Route) -> list[Stretch]:
    """Entering a function at its start is a call, and anywhere else a return."""
    instructions = route.routine.firmware.instructions
    addresses = [one.address for one in route.instructions]
    places = np.searchsorted([one.address for one in instructions], addresses)[route.path]
    starts = [
        k
        for k, one in enumerate(instructions)
        if k == 0 or one.symbol != instructions[k - 1].symbol
    ]
    owners = np.searchsorted(starts, places, side="right") - 1
    calls: tuple[str, ...] = ()
    stretches = []
    for step in (0, *np.flatnonzero(np.diff(owners)) + 1):
        name = instructions[places[step]].symbol.partition(".")[0]  # GCC marks its clones
        if name in calls and places[step] != starts[owners[step]]:
            calls = calls[: calls.index(name)]
        calls = (*calls, name)
        stretches.append(Stretch(int(step), calls))
    return stretches


@dataclass(frozen=True, eq=False)
class Script:
    route: Route
    events: Array
    stretches: Sequence[Stretch]
    # For each sample:
    event: Array
    channel: Array
    step: Array
    earlier_step: Array  # that wrote what a transition starts from, or NOBODY

    def __len__(self) -> int:
        return len(self.step)

    @property
    def steps(self) -> int:
        return len(self.route.path)

    @functools.cached_property
    def values(self) -> Array:
        """The samples that are the weight of a single value: one for each event."""
        return np.flatnonzero(self.channel == Channel.VALUE)

    def touching(self, chosen: Callable[[tuple[str, ...]], bool]) -> Array:
        """Mark the samples of the chosen calls, and the transitions away from their values."""
        lengths = np.diff([*(one.start for one in self.stretches), self.steps])
        verdicts = {calls: chosen(calls) for calls in {one.calls for one in self.stretches}}
        steps = np.repeat([verdicts[one.calls] for one in self.stretches], lengths)
        marked: Array = steps[self.step] | np.append(steps, False)[self.earlier_step]
        return marked

    def source(self, sample: int) -> str:
        """What a sample measures."""
        event, channel = self.events[self.event[sample]], Channel(self.channel[sample])
        if channel is Channel.TURN:
            return "transition between the read and the write bus"
        if channel is Channel.CELL:
            return "transition in memory"
        if event["kind"] == REGISTER:
            return f"{channel.name.lower()} in {REGISTER_NAMES[event['where']]}"
        return f"{channel.name.lower()} on the {'read' if event['kind'] == LOAD else 'write'} bus"


def script_of(routine: Routine, rows: Bytes) -> Script:
    route, events = route_of(routine, rows)
    steps = np.repeat(np.arange(len(route.path), dtype=np.int32), route.event_counts())
    kind = events["kind"]
    wires = np.where(kind == REGISTER, events["where"], len(REGISTER_NAMES) + kind).astype(np.uint8)
    earlier = np.full((len(events), len(Channel)), NOBODY, np.int32)
    earlier[:, Channel.TRANSITION] = _previous(wires)
    earlier[:, Channel.TURN] = _previous(kind == REGISTER)
    earlier[:, Channel.CELL] = _previous_store(events)
    present = np.ones(earlier.shape, bool)
    present[:, Channel.TURN], present[:, Channel.CELL] = events["turns"], kind == STORE
    event, channel = np.nonzero(present)
    return Script(
        route,
        events,
        _stretches(route),
        event.astype(np.int32),
        channel.astype(np.uint8),
        steps[event],
        np.append(steps, np.int32(NOBODY))[earlier[present]],
    )
