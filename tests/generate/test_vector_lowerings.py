"""The bounds and byte layouts that the AVX2 and NEON lowerings rest on."""

import random

import numpy as np
import pytest

from ringmul.algebra.ntt import Ntt, smallest_psi
from ringmul.generate.backends.avx2 import multi_modulus
from ringmul.generate.backends.neon import batched_toom, residue_vectors
from ringmul.generate.ctext.source import Source
from ringmul.generate.kernels import bit_fields
from ringmul.generate.kernels.bounds import RangeError
from ringmul.generate.kernels.reducers import Barrett, montgomery_bound
from ringmul.generate.plan import SABER, NttPlan, PlanError, Problem

LANE = np.arange(-32767, 32768, dtype=np.int64)
WIDTHS = range(1, bit_fields.WIDEST + 1)


@pytest.mark.parametrize("modulus", [3329, 6977, 7681, 7937])
def test_the_bounds_of_products_hold_and_are_tight(modulus):
    for factor in 1, 31, -1234, modulus // 2:
        quotient = (LANE * Barrett(modulus, 16).scaled(factor) + (1 << 14)) >> 15
        largest = abs(LANE * factor - quotient * modulus).max()
        assert largest <= Barrett(modulus, 16).bound(32767, [factor]) <= 1.2 * largest

        multiple = (LANE * factor * pow(modulus, -1, 1 << 16)).astype(np.int16).astype(np.int64)
        largest = abs(LANE * factor - multiple * modulus >> 16).max()
        assert largest <= montgomery_bound(32767 * abs(factor), modulus, 16) <= 1.2 * largest


def plan(moduli, layers):
    ntts = (Ntt(SABER.n, q, layers, smallest_psi(q, layers)) for q in moduli)
    return NttPlan(SABER, tuple(ntts), centred=False)


def on_avx2(plan, prefix):
    multi_modulus.write_kernels(plan, Source(prefix))


@pytest.mark.parametrize(
    ("lowering", "moduli", "layers", "error", "reason"),
    [
        (on_avx2, [7681, 31489], 7, RangeError, "may reach"),
        (on_avx2, [7681, 7937], 6, PlanError, "down to pairs"),
        # Their product holds the result, but not the slack of the last multiplication.
        (residue_vectors.ntt_kernels, [7297, 7489], 5, RangeError, "must fix the result"),
        (residue_vectors.ntt_kernels, [7681, 31489], 5, RangeError, "may reach"),
        (residue_vectors.ntt_kernels, [67107713], 6, PlanError, "must fit 16 bits"),
    ],
)
def test_an_inexact_plan_is_refused(lowering, moduli, layers, error, reason):
    with pytest.raises(error, match=reason):
        lowering(plan(moduli, layers), "refused")


def test_toom_refuses_more_bits_than_it_keeps():
    with pytest.raises(PlanError, match="13 bits"):
        batched_toom.toom_kernels(Problem(256, 14, 1, 1, 1), "refused")


def look_up(table, indices):
    return bytes(0 if index == bit_fields.NO_BYTE else table[index] for index in indices)


def group_of(bits, seed):
    source = random.Random(seed)
    fields = [source.getrandbits(bits) for _ in range(bit_fields.GROUP)]
    return fields, sum(field << bits * i for i, field in enumerate(fields))


@pytest.mark.parametrize("bits", WIDTHS)
def test_gathers_bring_each_field_to_the_top_of_its_lane(bits):
    for seed in range(20):
        fields, packed = group_of(bits, seed)
        lanes = np.zeros(bit_fields.GROUP, np.int64)
        for gather in bit_fields.gathers(bits):
            pairs = np.frombuffer(look_up(packed.to_bytes(bits, "little"), gather.bytes), "<u2")
            lanes |= pairs.astype(np.int64) << 16 + np.array(gather.shifts) >> 16 & 0xFFFF
        assert list(lanes >> 16 - bits) == fields


@pytest.mark.parametrize("bits", WIDTHS)
def test_scatters_give_both_ends_of_a_group(bits):
    size = bit_fields.store_size(bits)
    for seed in range(20):
        _, packed = group_of(bits, seed)
        high, low = divmod(packed, 1 << 4 * bits)
        lanes = (low | high << 64 + bit_fields.second_half_shift(bits)).to_bytes(16, "little")
        parts = [list(look_up(lanes, indices)) for indices in bit_fields.scatters(bits)]
        stores = bytes(np.bitwise_or.reduce(parts).tolist())
        expected = packed.to_bytes(bits, "little")
        assert (stores[:size], stores[8 : 8 + size]) == (expected[:size], expected[-size:])
        assert 2 * size >= bits
