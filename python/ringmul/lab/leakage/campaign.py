"""Welch's t-tests of a target: its experiments, and the two controls.

As in Abdulrahman et al., one fixed class is held against each other class. Its two halves are also
held against each other.
"""

from __future__ import annotations

import functools
import math
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Generic, NamedTuple

import numpy as np

from ringmul.lab.leakage.emulator import Array, Bytes, Firmware
from ringmul.lab.leakage.experiments import FEWEST_TRACES, Experiment, Inputs, Set, Target
from ringmul.lab.leakage.replay import LANES, Replay, stack_bytes
from ringmul.lab.leakage.script import NOBODY, REGISTER, Script, script_of
from ringmul.lab.leakage.welch import Statistic, Sums, welch

FALSE_ALARM = 1e-5  # the chance that a test of code that does not leak fails
FIXED = None  # the class that is no experiment
Class = Experiment | None


def threshold(samples: int, traces: int) -> float:
    """The |t| that FALSE_ALARM allows among so many samples, with Student's heavier tails."""
    z = -NormalDist().inv_cdf(FALSE_ALARM / (2 * samples))
    freedom = traces - 2
    return math.sqrt(freedom * math.expm1(z * z * (freedom - 1.5) / (freedom - 1) ** 2))


class Leak(NamedTuple):
    t: float
    source: str
    instruction: str
    earlier: str  # the instruction that a transition starts from


@dataclass(frozen=True, eq=False)
class Test:
    title: str
    statistic: Statistic
    must_leak: bool
    traces: int  # in both classes together
    script: Script
    t: Array  # its size, for each sample; 0 where the statistic does not apply
    public: Array  # the samples that are not judged

    @property
    def threshold(self) -> float:
        tested = self.script if self.statistic is Statistic.MEAN else self.script.values
        return threshold(len(tested), self.traces)

    @functools.cached_property
    def peak(self) -> float:
        return float(self.t.max(initial=0, where=~self.public))

    @property
    def passed(self) -> bool:
        return (self.peak > self.threshold) == self.must_leak

    def leaks(self) -> list[Leak]:
        """The worst sample of each instruction and source, worst first."""
        script, found = self.script, []
        over = np.flatnonzero((self.t > self.threshold) & ~self.public)
        over = over[np.argsort(-self.t[over], kind="stable")]
        is_register = script.events["kind"][script.event[over]] == REGISTER
        keys = np.stack([script.route.path[script.step[over]], script.channel[over], is_register])
        for sample in over[np.sort(np.unique(keys, axis=1, return_index=True)[1])]:
            steps = script.step[sample], script.earlier_step[sample]
            found.append(
                Leak(float(self.t[sample]), script.source(sample), *map(self._name, steps))
            )
        return found

    def _name(self, step: int) -> str:
        return "" if step == NOBODY else self.script.route.describe(step)


class Campaign(Generic[Set]):
    def __init__(self, target: Target[Set], scheme: Set, firmware: Firmware, seed: int = 0) -> None:
        self.target, self.scheme, self.firmware = target, scheme, firmware
        self.generator = np.random.default_rng(seed)
        every_kind = [
            self._rows(Inputs(self.generator, 2, one, masks_on))
            for masks_on in (True, False)
            for one in (*target.experiments, FIXED)
        ]
        self.script = script_of(target.routine(firmware), np.vstack(every_kind))
        self._public = {one: self._public_samples(one) for one in (*target.experiments, FIXED)}

    def _rows(self, inputs: Inputs) -> Bytes:
        return self.target.rows(inputs, self.scheme, self.firmware)

    def _public_samples(self, experiment: Class) -> Array:
        rules = [one for one in self.target.public if experiment in one.experiments]
        return self.script.touching(lambda calls: any(rule.covers(calls) for rule in rules))

    def _record(
        self, groups: list[tuple[Class, int]], masks_on: bool, advance: Callable[[int], None]
    ) -> list[Sums]:
        """Each group, of a class and so many traces, has its own generator, memory and thread."""
        script = self.script
        length, depth = (
            self._rows(Inputs(self.generator, 1, FIXED)).size,
            stack_bytes(script.events),
        )
        generators = self.generator.spawn(len(groups))
        replays = [Replay(script.route, length, depth) for _ in groups]
        sums = [Sums.empty(len(script), len(script.values)) for _ in groups]

        def record_batch(index: int) -> int:
            experiment, traces = groups[index]
            if count := min(LANES, traces - sums[index].traces):
                inputs = Inputs(generators[index], count, experiment, masks_on)
                replays[index].record(self._rows(inputs), sums[index])
            return count

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            while done := sum(pool.map(record_batch, range(len(groups)))):
                advance(done)
        return sums

    def _test(self, statistic: Statistic, sums: tuple[Sums, Sums], *classes: Class) -> Test:
        script = self.script
        if statistic is Statistic.MEAN:
            t = welch(*(one.mean() for one in sums))
        else:
            t = np.zeros(len(script), np.float32)
            t[script.values] = welch(*(one.variance(script.values) for one in sums))
        title = " against ".join(one.value if one else "fixed" for one in classes)
        public = self._public[classes[0]] | self._public[classes[1]]
        return Test(title, statistic, False, sum(one.traces for one in sums), script, t, public)

    def _masks_off(self, advance: Callable[[int], None]) -> list[Test]:
        experiments = self.target.experiments
        groups = [(one, FEWEST_TRACES // 2) for one in (FIXED, *experiments)]
        fixed, *others = self._record(groups, False, advance)
        tests = (
            self._test(Statistic.MEAN, (fixed, other), FIXED, experiment)
            for experiment, other in zip(experiments, others, strict=True)
        )
        return [replace(test, title=f"{test.title}, masks off", must_leak=True) for test in tests]

    def recordings(self, traces: int) -> int:
        return (traces // 2 + FEWEST_TRACES // 2) * (1 + len(self.target.experiments))

    def run(self, traces: int, advance: Callable[[int], None] = lambda _: None) -> list[Test]:
        """Each experiment has `traces`, half of them fixed. `advance` is told of each batch."""
        masks_off = self._masks_off(advance)
        experiments, half = self.target.experiments, traces // 2
        groups = [(FIXED, half // 2), (FIXED, half - half // 2)]
        fixed, rest, *others = self._record(
            [*groups, *((one, half) for one in experiments)], True, advance
        )
        control = [self._test(statistic, (fixed, rest), FIXED, FIXED) for statistic in Statistic]
        fixed.absorb(rest)
        sums: dict[Class, Sums] = {FIXED: fixed, **dict(zip(experiments, others, strict=True))}
        pairs: list[tuple[Class, Class]] = [(FIXED, one) for one in experiments]
        if Experiment.NEARLY_VALID in experiments:
            # Both are rejected, so this is the attacker's question: did decryption fail?
            pairs.append((Experiment.NEARLY_VALID, Experiment.CIPHERTEXT))
        tests = [
            self._test(statistic, (sums[one], sums[other]), one, other)
            for one, other in pairs
            for statistic in Statistic
        ]
        return [*tests, *masks_off, *control]
