"""What the lab tests: the inputs of each routine in harness.c, and what is public by design."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from fnmatch import fnmatchcase
from typing import NamedTuple

import numpy as np

from ringmul.lab import masked
from ringmul.lab.leakage.emulator import Array, Bytes, Firmware, Routine
from ringmul.lab.schemes import SABER_N, SABER_Q, Saber

SLICE_BYTES = 32
FEWEST_TRACES = 100  # and as many make the control with masks off


class Experiment(Enum):
    """What is random in the set that is held against the fixed one."""

    CIPHERTEXT = "ciphertext"
    KEY = "key"


CIPHERTEXT, KEY, BOTH = (Experiment.CIPHERTEXT,), (Experiment.KEY,), tuple(Experiment)


@dataclass(frozen=True)
class Inputs:
    """Makes `count` rows of one set: the fixed one if `experiment` is None."""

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

    def masks(self, length: int, limit: int = 256) -> Array:
        kind = np.uint8 if limit == 256 else np.uint16
        size = self.count, length
        return self.generator.integers(limit if self.masks_on else 1, size=size, dtype=kind)

    def boolean(self, values: Array, limit: int = 256) -> list[Array]:
        masks = self.masks(values.shape[1], limit)
        return [masks, values ^ masks]

    def arithmetic(self, values: Array) -> list[Array]:
        masks = self.masks(SABER_N, SABER_Q)
        return [masks, (values - masks) % SABER_Q]


class Public(NamedTuple):
    """Calls whose samples are not judged in some experiments, and why."""

    functions: tuple[str, ...]  # patterns
    reason: str
    experiments: Sequence[Experiment] = CIPHERTEXT
    caller: str | None = None  # if it is so only below this

    def covers(self, calls: tuple[str, ...]) -> bool:
        named = any(fnmatchcase(name, pattern) for name in calls for pattern in self.functions)
        return named and self.caller in (None, *calls)


@dataclass(frozen=True)
class Target:
    name: str
    fields: Callable[[Inputs, Saber, Firmware], list[Array]]
    random_bytes: int
    public: Sequence[Public] = ()
    experiments: Sequence[Experiment] = BOTH
    default_traces: int = 100_000

    def routine(self, firmware: Firmware) -> Routine:
        return Routine(firmware, f"leakage_{self.name}", self.random_bytes)

    def rows(self, inputs: Inputs, scheme: Saber, firmware: Firmware) -> Bytes:
        fields = [*self.fields(inputs, scheme, firmware), inputs.masks(self.random_bytes)]
        return np.hstack([field.view(np.uint8) for field in fields])


def _packed(shares: Array) -> Bytes:
    bits = shares[..., np.newaxis] >> np.arange(masked.SHARE_BITS, dtype=np.uint16) & 1
    return np.packbits(bits.reshape(len(shares), -1), axis=1, bitorder="little")


def _secret(inputs: Inputs, scheme: Saber, fixed: Array) -> list[Array]:
    """The packed shares of one polynomial of a key."""
    values = np.tile(fixed, (inputs.count, 1))
    if inputs.experiment is Experiment.KEY:
        ones = inputs.generator.binomial(2 * scheme.secret_bound, 0.5, values.shape)
        values = (ones - scheme.secret_bound).astype(np.uint16)
    return [_packed(share) for share in inputs.arithmetic(values)]


@functools.cache
def _exchange(scheme: Saber, firmware: Firmware) -> tuple[Bytes, Bytes]:
    """The fixed key, and a ciphertext that it accepts."""
    draws = sum(scheme.keypair_draws + scheme.encaps_draws)
    length = scheme.secret_key_bytes + scheme.ciphertext_bytes + draws
    row = np.random.default_rng(0).integers(256, size=(1, length), dtype=np.uint8)
    Routine(firmware, "leakage_exchange", draws).run(row)
    return row[0, : scheme.secret_key_bytes], row[0, scheme.secret_key_bytes : -draws]


def _decaps(inputs: Inputs, scheme: Saber, firmware: Firmware) -> list[Array]:
    """A random key keeps the fixed one's public part."""
    sk, ct = _exchange(scheme, firmware)
    end = scheme.rank * masked.SHARE_BYTES
    bits = np.unpackbits(sk[:end], bitorder="little").reshape(scheme.rank, SABER_N, -1)
    secret = bits @ (1 << np.arange(masked.SHARE_BITS, dtype=np.uint16))
    return [
        inputs.value(ct, CIPHERTEXT, 256),
        inputs.value(np.frombuffer(masked.key_header(scheme), np.uint8), (), 256),
        *(share for poly in secret for share in _secret(inputs, scheme, poly)),
        inputs.value(sk[end : -masked.Z_BYTES], (), 256),
        *inputs.boolean(inputs.value(sk[-masked.Z_BYTES :], KEY, 256)),
    ]


def _refresh(inputs: Inputs, scheme: Saber, firmware: Firmware) -> list[Array]:
    return _secret(inputs, scheme, np.zeros(SABER_N, np.uint16))


def _keccak(inputs: Inputs, scheme: Saber, firmware: Firmware) -> list[Array]:
    return inputs.boolean(inputs.zeros(SLICE_BYTES, BOTH))


def _product_and_ciphertext(inputs: Inputs, scheme: Saber, firmware: Firmware) -> list[Array]:
    """The fixed product rounds to the fixed ciphertext."""
    product = inputs.zeros(SABER_N, BOTH, SABER_Q)
    return [*inputs.arithmetic(product), inputs.zeros(SABER_N, CIPHERTEXT, 1024)]


def _sample(inputs: Inputs, scheme: Saber, firmware: Firmware) -> list[Array]:
    limit = 1 << 2 * scheme.secret_bound
    shares = inputs.boolean(inputs.zeros(SABER_N, BOTH, limit), limit)
    return [share.astype("<u2") for share in shares]


def _select(inputs: Inputs, scheme: Saber, firmware: Firmware) -> list[Array]:
    accepted = inputs.value(np.ones(1, np.uint8), BOTH, 2).repeat(SLICE_BYTES, axis=1) * 255
    values = inputs.zeros(SLICE_BYTES, BOTH), inputs.zeros(SLICE_BYTES, KEY), accepted
    return [share for value in values for share in inputs.boolean(value)]


SUBTRACTION = Public(
    ("subtract_ciphertext", "ringmul_mask_subtract_public"),
    "subtracts the ciphertext from share 0",
)
PUBLIC_IN_DECAPS = (
    Public(
        ("ringmul_saber_unpack10", "prepare_operand", "*_dot1", "*_accumulate"),
        "transforms the ciphertext, and multiplies a share by it",
        caller="masked_decrypt",
    ),
    SUBTRACTION,
    Public(("ringmul_sha3_256", "absorb_public"), "hashes the ciphertext"),
    Public(("release_secret",), "unmasks the shared secret", BOTH),
)

TARGETS = {
    target.name: target
    for target in (
        Target("refresh", _refresh, masked.SHARE_BYTES, experiments=KEY),
        Target("decode", _product_and_ciphertext, 10 * SLICE_BYTES, [SUBTRACTION]),
        Target("keccak", _keccak, 3 * 200),
        Target("sample", _sample, 34 * SLICE_BYTES),
        Target("compare", _product_and_ciphertext, 39 * SLICE_BYTES, [SUBTRACTION]),
        Target("select", _select, SLICE_BYTES),
        Target("decaps", _decaps, masked.RANDOM_BYTES, PUBLIC_IN_DECAPS, default_traces=3000),
    )
}
