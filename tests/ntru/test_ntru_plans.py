"""The algebra of the splits, and what the generator refuses."""

import operator
import random

import pytest

from ringmul.algebra.linear import transposed
from ringmul.algebra.toeplitz import SPLITS
from ringmul.generate.kernels.ntru.application.product import TMVP, TOOM
from ringmul.generate.plan import PlanError
from ringmul.generate.sets import kernel_sets

MODULUS = 1 << 16
LOST_BITS = {"karatsuba": 0, "karatsuba3": 0, "toom3": 1, "toom4": 3, "toom5": 3}

each_split = pytest.mark.parametrize("split", SPLITS.values(), ids=SPLITS)


class Integers:
    bits = 16
    add, subtract, scale = operator.add, operator.sub, operator.mul

    def accumulate(self, total, a, factor):
        return total + a * factor

    def shift_right(self, a, bits):
        return a >> bits


def blocks(program, split, values):
    return {k: value % MODULUS for k, value in program(split, Integers(), values)}


def scaled(split, values):
    return {k: split.factor * value % MODULUS for k, value in enumerate(values)}


@each_split
def test_a_split_solves_a_toeplitz_node(split):
    """Blocks of size 2, so that both halves of each child's diagonals count."""

    def solve(t, v):
        m = len(v)
        return [sum(t[m + i - j] * v[j] for j in range(m)) for i in range(m)]

    source = random.Random(0)
    t, v = (source.choices(range(MODULUS), k=k * split.ways) for k in (4, 2))
    matrices = [blocks(TMVP.matrices, split, t[k::2]) for k in (0, 1)]
    vectors = [blocks(TMVP.vectors, split, v[k::2]) for k in (0, 1)]
    children = [
        solve([one[2 * p + half] for half in (0, 1) for one in matrices], [w[p] for w in vectors])
        for p in range(split.points)
    ]
    for k in 0, 1:
        joined = blocks(TMVP.join, split, [child[k] for child in children])
        assert joined == scaled(split, solve(t, v)[k::2])


@each_split
def test_its_transpose_is_a_whole_product(split):
    source, ways = random.Random(0), range(split.ways)
    a, b = (source.choices(range(MODULUS), k=split.ways) for _ in range(2))
    left, right = blocks(TOOM.matrices, split, a), blocks(TOOM.vectors, split, b)
    whole = [sum(a[i] * b[k - i] for i in ways if k - i in ways) for k in range(2 * split.ways - 1)]
    products = [left[p] * right[2 * p] for p in range(split.points)]
    in_low_halves = [half for product in products for half in (product, 0)]
    in_high_halves = [half for product in products for half in (0, product)]
    assert blocks(TOOM.join, split, in_low_halves) == scaled(split, [*whole, 0])
    assert blocks(TOOM.join, split, in_high_halves) == scaled(split, [0, *whole])


def test_the_splits_lose_the_bits_that_the_manual_says():
    lost = {name: (one.factor & -one.factor).bit_length() - 1 for name, one in SPLITS.items()}
    assert lost == LOST_BITS


def test_a_division_is_not_transposed():
    def halve(lanes, values):
        yield 0, lanes.shift_right(values[0], 1)

    with pytest.raises(ValueError, match="division"):
        list(transposed(halve, 1, Integers(), lambda _: 1))


@pytest.mark.parametrize(
    ("cpu", "kernels", "options", "message"),
    [
        ("avx2", "tmvp", (["toom3"], 32), "two splits"),
        ("avx2", "tmvp", (["toom3", "toom3"], 24), "multiple of 16"),
        ("avx2", "tmvp", (["toom3", "toom6"], 32), "no split toom6"),
        ("avx2", "tmvp", (["toom5"] * 6, 16), "no valid bit"),
        ("cortex-a72", "ntru-tmvp", (["toom3", "toom3"], 32, ["toom3"]), "whole vectors"),
        ("cortex-a72", "ntru-bulk", ([509], [11, 12]), "its number of bits"),
        ("cortex-a72", "ntru-bulk", ([509], [16]), "9 to 15 bits"),
        ("cortex-a72", "ntru-bulk", ([61], [11]), "degree of at least 97"),
    ],
)
def test_a_bad_plan_is_refused(cpu, kernels, options, message):
    with pytest.raises(PlanError, match=message):
        kernel_sets()[cpu][kernels].lower("prefix", *options)
