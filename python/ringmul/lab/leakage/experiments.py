"""The classes of inputs that the lab compares, and the description of a routine to test."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from fnmatch import fnmatchcase
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ringmul.lab.leakage.emulator import Array, Bytes, Firmware, Routine
from ringmul.lab.schemes import Scheme

FEWEST_TRACES = 100  # and as many make the control with masks off
Set = TypeVar("Set", bound=Scheme)


class Experiment(Enum):
    """How a class differs from the fixed one, whose key accepts its ciphertext."""

    CIPHERTEXT = "random ciphertext"
    NEARLY_VALID = "nearly valid ciphertext"
    KEY = "random key"


CIPHERTEXT, KEY = (Experiment.CIPHERTEXT,), (Experiment.KEY,)
BOTH, ALL = CIPHERTEXT + KEY, tuple(Experiment)
OTHER_CIPHERTEXTS = Experiment.CIPHERTEXT, Experiment.NEARLY_VALID


@dataclass(frozen=True)
class Inputs:
    """Makes `count` rows of one class: the fixed one if `experiment` is None."""

    generator: np.random.Generator
    count: int
    experiment: Experiment | None
    masks_on: bool = True

    def value(self, fixed: Array, follows: Sequence[Experiment], limit: int) -> Array:
        """Something that depends on the ciphertext, the key or both."""
        if self.experiment in follows:
            return self.generator.integers(limit, size=(self.count, len(fixed)), dtype=fixed.dtype)
        return np.tile(fixed, (self.count, 1))

    def zeros(self, length: int, follows: Sequence[Experiment], limit: int = 256) -> Array:
        """A fixed value of zero is the furthest in weight from a random one."""
        return self.value(np.zeros(length, np.uint8 if limit == 256 else "<u2"), follows, limit)

    def ciphertext(self, valid: Array, lowest_bits: Array, limit: int = 256) -> Array:
        """A nearly valid one has one coefficient off by one step. It decrypts to the same message
        but is rejected. `lowest_bits` numbers the lowest bit of each coefficient."""
        rows = self.value(valid, CIPHERTEXT, limit)
        if self.experiment is Experiment.NEARLY_VALID:
            places, bits = divmod(self.generator.choice(lowest_bits, self.count), 8)
            rows.view(np.uint8)[np.arange(self.count), places] ^= (1 << bits).astype(np.uint8)
        return rows

    def masks(self, length: int, limit: int = 256) -> Array:
        kind = np.uint8 if limit == 256 else np.uint16
        size = self.count, length
        return self.generator.integers(limit if self.masks_on else 1, size=size, dtype=kind)

    def boolean(self, values: Array, limit: int = 256) -> list[Array]:
        masks = self.masks(values.shape[1], limit)
        return [masks, values ^ masks]

    def arithmetic(self, values: Array, modulus: int) -> list[Array]:
        masks = self.masks(values.shape[1], modulus)
        return [masks, (values + modulus - masks) % modulus]


class Public(NamedTuple):
    """Calls whose samples are not judged in some experiments, and why."""

    functions: tuple[str, ...]  # patterns
    reason: str
    experiments: Sequence[Experiment] = OTHER_CIPHERTEXTS
    caller: str | None = None  # if it is so only below this

    def covers(self, calls: tuple[str, ...]) -> bool:
        named = any(fnmatchcase(name, pattern) for name in calls for pattern in self.functions)
        return named and self.caller in (None, *calls)


@dataclass(frozen=True)
class Target(Generic[Set]):
    name: str
    fields: Callable[[Inputs, Set, Firmware], list[Array]]
    random_bytes: int
    public: Sequence[Public] = ()
    experiments: Sequence[Experiment] = BOTH

    def routine(self, firmware: Firmware) -> Routine:
        return Routine(firmware, f"leakage_{self.name}", self.random_bytes)

    def rows(self, inputs: Inputs, scheme: Set, firmware: Firmware) -> Bytes:
        fields = [*self.fields(inputs, scheme, firmware), inputs.masks(self.random_bytes)]
        return np.hstack([field.view(np.uint8) for field in fields])
