"""Welch's t-test of means and of variances, from sums of powers (after Schneider and Moradi,
"Leakage assessment methodology", CHES 2015). The sums are integers, so they are exact."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import numpy as np

from ringmul.lab.leakage.emulator import Array

# Above the rounding of a fourth moment. A sample with two equally common values has no spread.
LEAST_SPREAD = 1e-8


class Statistic(Enum):
    MEAN = "mean"  # of every sample
    VARIANCE = "variance"  # of the weight of single values


class Estimate(NamedTuple):
    """A statistic of each sample, and the square of its standard error."""

    value: Array
    error: Array


@dataclass
class Sums:
    """Over the traces of one class."""

    traces: int
    low_powers: Array  # 1 and 2, of each sample
    high_powers: Array  # 3 and 4, of each sample that is the weight of a value

    @classmethod
    def empty(cls, samples: int, values: int) -> Sums:
        return cls(0, np.zeros((samples, 2), np.int64), np.zeros((values, 2), np.int64))

    def absorb(self, other: Sums) -> None:
        self.traces += other.traces
        self.low_powers += other.low_powers
        self.high_powers += other.high_powers

    def mean(self) -> Estimate:
        first, second = (power / self.traces for power in self.low_powers.T)
        return Estimate(first, (second - first * first) / self.traces)

    def variance(self, values: Array) -> Estimate:
        """`values` are the numbers of the samples that have high powers."""
        powers = *self.low_powers[values].T, *self.high_powers.T
        mean, second, third, fourth = (power / self.traces for power in powers)
        square = mean * mean
        variance = second - square
        central_fourth = fourth - 4 * mean * third + square * (6 * second - 3 * square)
        spread = np.maximum(central_fourth - variance * variance, LEAST_SPREAD)
        return Estimate(variance, spread / self.traces)


def welch(one: Estimate, other: Estimate) -> Array:
    """|t|. A sample that is constant in each class gives 0, or infinity if the two differ."""
    difference = abs(one.value - other.value)
    with np.errstate(divide="ignore"):
        error = np.sqrt(one.error + other.error)
        t = np.divide(difference, error, out=difference, where=difference > 0)
    return np.asarray(t, np.float32)
