"""`Field` and `Pass` on lanes of Python integers, which show any overflow and any wrong bound."""

import random

import numpy as np
import pytest

from ringmul.algebra.ntt import Ntt, smallest_psi
from ringmul.generate.kernels.bounds import HALFWORD_LIMIT, Bounded, RangeError
from ringmul.generate.kernels.field import WHEN_ASKED, WHEN_NEEDED, Field, Policy
from ringmul.generate.kernels.lanes import BarrettLanes
from ringmul.generate.kernels.networks import Network
from ringmul.generate.kernels.reducers import Barrett, Factor, Quotient
from ringmul.generate.kernels.vector_ntt import Pass, Shuffle, in_order

Q = 7681


class Halfwords(BarrettLanes):
    bits = 16

    def __init__(self, reducer):
        self.reducer, self.reductions = reducer, 0

    def _fits(self, a):
        assert abs(a).max() <= HALFWORD_LIMIT
        return a

    def add(self, a, b):
        return self._fits(a + b)

    def subtract(self, a, b):
        return self._fits(a - b)

    def scale(self, a, factor):
        return self._fits(a * factor)

    def words(self, factor):
        self.reductions += factor.is_one
        return np.array(self.reducer.words(factor, lanes=factor.width)).reshape(2, -1)

    def low_product(self, a, word):
        return a * word

    def quotient(self, a, word):
        rounds = self.reducer.quotient is Quotient.ROUNDED
        return (a * word + (1 << 14 if rounds else 0)) >> 15

    def less_multiple(self, a, quotient, modulus):
        return self._fits(a - modulus * quotient)


def field_with(policy, quotient=Quotient.ROUNDED):
    reducer = Barrett(Q, 16, quotient=quotient)
    return Field(Halfwords(reducer), reducer, policy)


def everything_up_to(bound):
    return Bounded(np.arange(-bound, bound + 1), bound)


@pytest.mark.parametrize("quotient", [Quotient.ROUNDED, Quotient.TRUNCATED])
@pytest.mark.parametrize("factor", [31, -1234, Q // 2])
def test_the_bound_of_a_product_holds_and_is_tight(quotient, factor):
    field, a = field_with(WHEN_ASKED, quotient), everything_up_to(HALFWORD_LIMIT)
    product = field.multiply(a, field.factor(factor))
    assert not ((product.lanes - a.lanes * factor) % Q).any()
    assert abs(product.lanes).max() <= product.bound <= 1.2 * abs(product.lanes).max()


def test_the_policy_decides_between_a_reduction_and_a_refusal():
    field = field_with(WHEN_NEEDED)
    assert field.add(everything_up_to(16383), everything_up_to(16383)).bound == 32766
    assert field.lanes.reductions == 0
    assert field.add(everything_up_to(16384), everything_up_to(16384)).bound < 16384 + Q
    assert field.lanes.reductions == 1
    with pytest.raises(RangeError, match="may reach 32768, and the limit is 32767"):
        field_with(WHEN_ASKED).add(everything_up_to(16384), everything_up_to(16384))


def test_a_small_product_is_left_plain_only_if_the_policy_says_so():
    a, factor = everything_up_to(5), Factor.of([1000], Q)
    assert field_with(Policy(True, plain_moduli=1)).multiply(a, factor).bound == 5000
    assert field_with(WHEN_NEEDED).multiply(a, factor).bound < 5000


def test_a_limit_that_no_reduction_meets_is_refused():
    with pytest.raises(RangeError, match="a reduced value"):
        field_with(WHEN_NEEDED).within(everything_up_to(Q), Q // 4)


def test_a_factor_keeps_only_what_differs():
    assert Factor.by_lane([[1, 1], [1, Q + 1]], Q).is_one
    assert Factor.by_lane([[2, 2], [3, 3]], Q) == Factor((2, 3), Q)
    assert Factor.by_lane([[2, 3], [2, 3]], Q) == Factor((2, 3), Q, width=2)
    assert Factor.by_lane([[2, 3], [4, 5]], Q).row(1, lanes=2) == (4, 5)


TRANSPOSE = Shuffle(lambda a, b: tuple(np.array([a, b]).T), [0, 2, 1, 3])


def through(ntt, network, a):
    """One pass over vectors of two lanes."""
    layout, vectors = (
        in_order(range(0, ntt.n, 2), 2),
        Pass(field_with(WHEN_NEEDED), ntt, network, range(1)),
    )
    for places in layout:
        vectors.take(places, a[list(places)], HALFWORD_LIMIT)
    for distance in network.distances(ntt):
        if distance == 1:
            vectors.exchange(2, TRANSPOSE)
        vectors.layer(distance)
        if distance == 1:
            vectors.exchange(1, TRANSPOSE)
    if network is not Network.FORWARD:
        vectors.twist()
    result = np.concatenate([vectors.give(places) for places in layout])
    assert abs(result).max() <= vectors.bound
    return result


@pytest.mark.parametrize("inverse", [Network.MIRRORED, Network.CYCLIC])
def test_twiddles_follow_their_coefficients_through_shuffles(inverse):
    ntt = Ntt(32, Q, 5, smallest_psi(Q, 5))
    a = np.array(random.Random(0).choices((-HALFWORD_LIMIT, HALFWORD_LIMIT, 1234), k=ntt.n))
    image = through(ntt, Network.FORWARD, a)
    points = map(ntt.residue_root, range(ntt.n))
    assert list(image % Q) == [a @ [pow(z, j, Q) for j in range(ntt.n)] % Q for z in points]
    assert list(through(ntt, inverse, image) % Q) == list(a % Q)
