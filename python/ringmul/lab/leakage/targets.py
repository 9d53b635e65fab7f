"""Masked Saber's targets: the inputs of each routine in harness.c, and what is public by design."""

from __future__ import annotations

import functools

import numpy as np

from ringmul.lab import masked
from ringmul.lab.leakage.emulator import Array, Bytes, Firmware, Routine
from ringmul.lab.leakage.experiments import ALL, BOTH, KEY, Experiment, Inputs, Public, Target
from ringmul.lab.schemes import SABER_N, SABER_Q, Saber

SLICE_BYTES = 32
P_BITS = 10


def _packed(shares: Array) -> Bytes:
    bits = shares[..., np.newaxis] >> np.arange(masked.SHARE_BITS, dtype=np.uint16) & 1
    return np.packbits(bits.reshape(len(shares), -1), axis=1, bitorder="little")


def _secret(inputs: Inputs, scheme: Saber, fixed: Array) -> list[Array]:
    """The packed shares of one polynomial of a key."""
    values = np.tile(fixed, (inputs.count, 1))
    if inputs.experiment is Experiment.KEY:
        ones = inputs.generator.binomial(2 * scheme.secret_bound, 0.5, values.shape)
        values = (ones - scheme.secret_bound).astype(np.uint16)
    return [_packed(share) for share in inputs.arithmetic(values, SABER_Q)]


@functools.cache
def _exchange(scheme: Saber, firmware: Firmware) -> tuple[Bytes, Bytes]:
    """The fixed key, and a ciphertext that it accepts."""
    draws = sum(scheme.keypair_draws + scheme.encaps_draws)
    length = scheme.secret_key_bytes + scheme.ciphertext_bytes + draws
    row = np.random.default_rng(0).integers(256, size=length, dtype=np.uint8)
    row = Routine(firmware, "leakage_exchange", draws).run(row)
    return row[: scheme.secret_key_bytes], row[scheme.secret_key_bytes : -draws]


def lowest_bits(scheme: Saber) -> Array:
    """Where each coefficient of a ciphertext starts."""
    vector_bits, all_bits = scheme.rank * SABER_N * P_BITS, 8 * scheme.ciphertext_bytes
    width = (all_bits - vector_bits) // SABER_N
    return np.append(np.arange(0, vector_bits, P_BITS), np.arange(vector_bits, all_bits, width))


def _decaps(inputs: Inputs, scheme: Saber, firmware: Firmware) -> list[Array]:
    """A random key keeps the fixed one's public part."""
    sk, ct = _exchange(scheme, firmware)
    end = scheme.rank * masked.SHARE_BYTES
    bits = np.unpackbits(sk[:end], bitorder="little").reshape(scheme.rank, SABER_N, -1)
    secret = bits @ (1 << np.arange(masked.SHARE_BITS, dtype=np.uint16))
    return [
        inputs.ciphertext(ct, lowest_bits(scheme)),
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
    ciphertext = inputs.ciphertext(np.zeros(SABER_N, "<u2"), 16 * np.arange(SABER_N), 2**P_BITS)
    return [*inputs.arithmetic(product, SABER_Q), ciphertext]


def _sample(inputs: Inputs, scheme: Saber, firmware: Firmware) -> list[Array]:
    limit = 1 << 2 * scheme.secret_bound
    shares = inputs.boolean(inputs.zeros(SABER_N, BOTH, limit), limit)
    return [share.astype("<u2") for share in shares]


def _select(inputs: Inputs, scheme: Saber, firmware: Firmware) -> list[Array]:
    verdict = np.array([inputs.experiment is not Experiment.NEARLY_VALID], np.uint8)
    accepted = inputs.value(verdict, BOTH, 2).repeat(SLICE_BYTES, axis=1) * 255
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
    Public(("hash_ciphertext", "absorb_public"), "hashes the ciphertext"),
    Public(("release_secret",), "unmasks the shared secret", ALL),
)

TARGETS = {
    target.name: target
    for target in (
        Target("refresh", _refresh, masked.SHARE_BYTES, experiments=KEY),
        Target("decode", _product_and_ciphertext, 10 * SLICE_BYTES, [SUBTRACTION]),
        Target("keccak", _keccak, 3 * 200),
        Target("sample", _sample, 34 * SLICE_BYTES),
        Target("compare", _product_and_ciphertext, 39 * SLICE_BYTES, [SUBTRACTION], ALL),
        Target("select", _select, SLICE_BYTES, experiments=ALL),
        Target("decaps", _decaps, masked.RANDOM_BYTES, PUBLIC_IN_DECAPS, ALL),
    )
}
