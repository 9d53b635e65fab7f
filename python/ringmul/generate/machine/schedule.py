"""Instruction scheduling and loop pipelining, by simulated annealing.

A schedule is an order, and for a pipelined loop the set of instructions that run one iteration
early. A move carries one instruction, with whatever depends on it, past its neighbours. Its cost
is the change in cycles plus a fine for each register too many; a schedule is kept only if the
allocator can colour it. With eight vector registers, list scheduling runs into dead ends that
this search walks out of.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ringmul.generate.machine.allocate import OutOfRegistersError, Supply, place_local
from ringmul.generate.machine.code import Block, Register
from ringmul.generate.machine.dependencies import edges
from ringmul.generate.machine.target import Target

CONTEXT = 7  # instructions either side of a move that can feel it; no latency is longer
FINE = 0.7  # cycles, for one register too many at one instruction
HOT, COLD = 0.30, 0.08
FIRST_EFFORT = 300  # moves for each instruction of a block that has no schedule yet
SWEEP = 100  # moves between turns of a pipelined loop


class Schedule(NamedTuple):
    order: tuple[int, ...]
    early: frozenset[int] = frozenset()


class Scheduler:
    """Judges and improves the schedules of one block."""

    def __init__(
        self, block: Block, target: Target, shared: Mapping[Register, int], supply: Supply
    ) -> None:
        self.block, self.shared, self.supply = block, shared, supply
        self.edges = edges(block)
        self.time, self.floor = target.timer(block, self.edges)
        self.branch_cycles = target.branch_cycles
        local = [register for register in block.registers() if register not in shared]
        bit = {register: 1 << index for index, register in enumerate(local)}

        def mask(registers: Sequence[Register]) -> int:
            return sum(bit.get(register, 0) for register in set(registers))

        self.reads = [mask(one.reads) for one in block.instructions]
        self.writes = [mask(one.writes) for one in block.instructions]
        self.holds = [mask(one.writes + one.reads * one.form.fresh) for one in block.instructions]
        banks = ((mask([r for r in local if r.bank is bank]), len(supply[bank])) for bank in supply)
        self.banks = [(members, size) for members, size in banks if members.bit_count() > size]

    def as_written(self) -> Schedule:
        return Schedule(tuple(range(len(self.block.instructions))))

    def cycles(self, order: Sequence[int]) -> int:
        """Of one pass; for a loop, of an iteration in the steady state."""
        if not self.block.is_loop:
            return self.time(order)
        lead = list(order[-2 * CONTEXT :])
        return self.time(lead + list(order)) - self.time(lead)

    def estimate(self, schedule: Schedule) -> int:
        """The cycles to report."""
        return self.cycles(schedule.order)

    def total(self, schedule: Schedule) -> float:
        """Of the whole block. A loop whose count is not known runs once."""
        order, early = schedule
        count = self.block.count if isinstance(self.block.count, int) else 1
        more_turns = count - bool(early) - 1
        return self._with_ends(schedule) + more_turns * (self.cycles(order) + self.branch_cycles)

    def _with_ends(self, schedule: Schedule) -> int:
        """Of one turn, with what a pipelined loop runs before its first and after its last."""
        order, early = schedule
        first = [node for node in order if node in early]
        last = [node for node in order if early and node not in early]
        return self.time([*first, *order, *last])

    def fits(self, schedule: Schedule) -> bool:
        return self.is_legal(schedule) and self.allocate(schedule) is not None

    def is_legal(self, schedule: Schedule) -> bool:
        if sorted(schedule.order) != list(range(len(self.block.instructions))):
            return False
        place = {node: index for index, node in enumerate(schedule.order)}
        early = schedule.early
        return (self.block.pipelined or not early) and all(
            (-(before in early), place[before]) < (distance - (after in early), place[after])
            for before, after, distance, _ in self.edges
        )

    def allocate(self, schedule: Schedule) -> dict[Register, int] | None:
        return place_local(self.block, schedule.order, self.shared, self.supply)

    def search(self, known: Schedule | None, effort: int, seed: int) -> Schedule:
        """Improve on a usable schedule, or find one. `effort` counts moves for each instruction."""
        schedule = known or self.as_written()
        effort = effort if known else max(effort, FIRST_EFFORT)
        if not self.block.is_loop and len(schedule.order) < 100:
            effort = min(effort, FIRST_EFFORT)
        return self.improve(schedule, effort * len(schedule.order), seed) if effort else schedule

    def improve(self, start: Schedule, moves: int, seed: int) -> Schedule:
        """Return the fastest schedule that `moves` moves visit and that can be allocated."""
        best = start if self.allocate(start) is not None else None
        best_cycles = self.cycles(start.order) if best else math.inf
        walk = Walk(self, start, random.Random(seed).random)
        patience = 0  # a failed allocation is slow, so walk on before the next
        for move in range(moves):
            if best_cycles <= self.floor:
                break
            if self.block.pipelined and move % SWEEP == 0:
                walk.turn()
            walk.step(HOT * (COLD / HOT) ** (move / moves))
            if walk.cycles < best_cycles and not walk.excess and move >= patience:
                walk.cycles = self.cycles(walk.order)
                if walk.cycles < best_cycles:
                    if self.allocate(walk.schedule()) is not None:
                        best, best_cycles = walk.schedule(), walk.cycles
                    else:
                        patience = move + 10 * len(walk.order)
        if best is None:
            raise OutOfRegistersError(f"no order of '{self.block.title}' fits the registers")
        return self._cheapest_turn(best) if self.block.pipelined else best

    def _cheapest_turn(self, schedule: Schedule) -> Schedule:
        """Cut the steady state where its first and last iterations stall least."""
        turns = [schedule]
        for forward in (True, False):
            turned: Schedule | None = schedule
            for _ in schedule.order:
                if turned := turned and _turned(turned, forward):
                    turns.append(turned)

        def with_ends(turn: Schedule) -> int:
            first = [node for node in turn.order if node in turn.early]
            last = [node for node in turn.order if node not in turn.early]
            return self.time([*first, *turn.order, *last])

        ranked = sorted(turns, key=lambda turn: (with_ends(turn), len(turn.early)))
        return next(turn for turn in ranked if self.allocate(turn) is not None)


def _turned(schedule: Schedule, forward: bool) -> Schedule | None:
    """The same steady state, cut one instruction later or earlier; None if that needs 3 stages."""
    order, early = schedule
    everything = frozenset(order)
    if forward:
        if order[0] in early:
            return None
        early |= {order[0]}
        return Schedule(order[1:] + order[:1], frozenset() if early == everything else early)
    early = early or everything
    if order[-1] not in early:
        return None
    return Schedule(order[-1:] + order[:-1], early - {order[-1]})


class Walk:
    """An order that is being changed, and what is live at each place in it."""

    def __init__(self, scheduler: Scheduler, start: Schedule, uniform: Callable[[], float]) -> None:
        self.scheduler, self.uniform = scheduler, uniform
        self._adopt(start)

    def schedule(self) -> Schedule:
        return Schedule(tuple(self.order), self.early)

    def _adopt(self, schedule: Schedule) -> None:
        scheduler = self.scheduler
        self.order, self.early = list(schedule.order), schedule.early
        self.followers = [0] * len(self.order)
        self.leaders = [0] * len(self.order)
        for before, after, distance, _ in scheduler.edges:
            if (after in self.early) - (before in self.early) == distance:
                self.followers[before] |= 1 << after
                self.leaders[after] |= 1 << before
        carried = 0
        if scheduler.block.pipelined:
            for node in reversed(self.order):
                carried = carried & ~scheduler.writes[node] | scheduler.reads[node]
        self.live_after, self.over = self._pressure(self.order, carried)
        self.excess = sum(self.over)
        self.cycles = scheduler.cycles(self.order)

    def _pressure(self, nodes: list[int], live: int, spare: int = 0) -> tuple[list[int], list[int]]:
        """Return, for each instruction, what is live after it and how many registers it lacks."""
        scheduler = self.scheduler
        live_after, over = [], []
        for node in reversed(nodes):
            held, lacking = live | scheduler.holds[node], 0
            for members, size in scheduler.banks:
                if (count := (held & members).bit_count() + spare) > size:
                    lacking += count - size
            live_after.append(live)
            over.append(lacking)
            live = live & ~scheduler.writes[node] | scheduler.reads[node]
        return live_after[::-1], over[::-1]

    def rearrange(self, start: int, stretch: list[int], spare: int = 0) -> bool:
        """Reorder a stretch, unless that leaves it shorter of registers, `spare` ones included."""
        end = start + len(stretch)
        live_after, over = self._pressure(stretch, self.live_after[end - 1], spare)
        if any(over):
            _, before = self._pressure(self.order[start:end], self.live_after[end - 1], spare)
            if sum(over) > sum(before) or max(over) > max(before):
                return False
        self.order[start:end], self.live_after[start:end] = stretch, live_after
        return True

    def restore(self, start: int, stretch: list[int]) -> None:
        """Undo `rearrange`."""
        end = start + len(stretch)
        live_after, _ = self._pressure(stretch, self.live_after[end - 1])
        self.order[start:end], self.live_after[start:end] = stretch, live_after

    def lift(self, source: int, place: int, spare: int) -> bool:
        return self.rearrange(place, [self.order[source], *self.order[place:source]], spare)

    def turn(self) -> None:
        """Move the cut of the loop, so that moves can cross where it was."""
        schedule, forward = self.schedule(), self.uniform() < 0.5
        for _ in range(1 + int(self.uniform() * 2 * CONTEXT)):
            schedule = _turned(schedule, forward) or schedule
        self._adopt(schedule)

    def propose(self) -> tuple[int, list[int]] | None:
        """Return where a rearranged stretch starts, and the stretch."""
        order, uniform = self.order, self.uniform
        position = int(uniform() * len(order))
        reach = 1 + int(uniform() * uniform() * (48 if uniform() < 0.1 else 10))
        forward = uniform() < 0.5
        if forward:
            start, links = position, self.followers
            passed = order[position + 1 : position + 1 + reach]
        else:
            start, links = max(0, position - reach), self.leaders
            passed = order[start:position][::-1]
        carried, tied, stayed = [order[position]], links[order[position]], []
        for node in passed:
            if tied >> node & 1:
                carried.append(node)
                tied |= links[node]
            else:
                stayed.append(node)
        if not stayed:
            return None
        return start, stayed + carried if forward else (stayed + carried)[::-1]

    def step(self, temperature: float) -> None:
        if not (proposal := self.propose()):
            return
        start, stretch = proposal
        scheduler, order, end = self.scheduler, self.order, start + len(stretch)
        allowance = -temperature * math.log(1.0 - self.uniform())
        live_after, over = self._pressure(stretch, self.live_after[end - 1])
        more_registers = sum(over) - sum(self.over[start:end])
        if FINE * more_registers > allowance + 2:
            return
        if len(order) < 3 * (len(stretch) + CONTEXT):
            more_cycles = scheduler.cycles(order[:start] + stretch + order[end:]) - self.cycles
        else:
            lead, tail = order[max(0, start - CONTEXT) : start], order[end : end + CONTEXT]
            if scheduler.block.is_loop:
                lead = order[len(order) + len(lead) - CONTEXT :] + lead
                tail += order[: CONTEXT - len(tail)]
            more_cycles = scheduler.time(lead + stretch + tail)
            more_cycles -= scheduler.time(lead + order[start:end] + tail)
        if more_cycles + FINE * more_registers <= allowance:
            order[start:end] = stretch
            self.live_after[start:end], self.over[start:end] = live_after, over
            self.cycles += more_cycles
            self.excess += more_registers
