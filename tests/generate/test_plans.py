"""The algebra behind the plans, and the bounds that the lowerings enforce."""

import operator
import random

import pytest

from ringmul.algebra import keccak
from ringmul.algebra.ntt import Ntt, smallest_psi
from ringmul.algebra.striding import SPLITS, Toom4
from ringmul.generate.backends.armv7m import ntt_sets
from ringmul.generate.backends.helium.base_product import ntt_kernels
from ringmul.generate.kernels.bounds import RangeError
from ringmul.generate.plan import SABER, NttPlan, PlanError, StridingPlan


class Integers:
    add, subtract, scale = operator.add, operator.sub, operator.mul

    def __init__(self, bits):
        self.bits = bits

    def accumulate(self, total, a, factor):
        return total + a * factor

    def shift_right(self, a, bits):
        return a % (1 << self.bits) >> bits


@pytest.mark.parametrize("bits", [16, 32])
@pytest.mark.parametrize("split", SPLITS.values(), ids=SPLITS)
def test_a_split_multiplies_cubics_and_loses_the_bits_that_it_says(split, bits):
    source, lanes, errors = random.Random(0), Integers(bits), 0
    for _ in range(200):
        a, b = ([source.getrandbits(bits) for _ in range(4)] for _ in range(2))
        left, right = (dict(split.evaluate(lanes, cubic)) for cubic in (a, b))
        products = {point: left[point] * right[point] for point in range(split.points)}
        for k, got in enumerate(split.interpolate(lanes, products.__getitem__)):
            errors |= (got - sum(a[i] * b[k - i] for i in range(4) if 0 <= k - i < 4)) % 2**bits
    assert errors == 2**bits - 2 ** (bits - split.lost_bits)


def test_two_toom_layers_lose_too_many_bits():
    with pytest.raises(PlanError, match="keep 10 bits"):
        StridingPlan(SABER, (Toom4(), Toom4()))


def plan_for(modulus, centred):
    return NttPlan(SABER, (Ntt(256, modulus, 6, smallest_psi(modulus, 6)),), centred)


def test_a_modulus_must_hold_the_worst_sum():
    assert plan_for(25166081, centred=True).result_bound == 4096 * 256 * 12
    with pytest.raises(PlanError, match="cannot hold"):
        plan_for(25166081, centred=False)


@pytest.mark.parametrize("lower", [ntt_kernels, ntt_sets.m4_ntt32])
def test_a_modulus_that_overflows_its_words_is_refused(lower):
    with pytest.raises(RangeError):
        lower(plan_for(2013265921, centred=False), "too_large")


def test_interleaved_words_rotate_as_their_lane_does():
    lane = random.Random(0).getrandbits(64)
    for count in range(64):
        rotated = keccak.interleaved((lane << count | lane >> 64 - count) % 2**64)
        for half in (0, 1):
            source, amount = keccak.rotated_half(half, count)
            word = keccak.interleaved(lane)[source]
            assert rotated[half] == (word << amount | word >> 32 - amount) % 2**32
