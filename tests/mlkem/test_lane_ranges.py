"""The range analysis behind the NEON and AVX2 kernels places reductions and refuses overflow."""

import pytest

from ringmul.generate.backends.neon.ntt import transform
from ringmul.generate.kernels import mlkem_lanes
from ringmul.generate.kernels.bounds import HALFWORD_LIMIT, RangeError
from ringmul.generate.kernels.mlkem import NTT, Q


def reductions(bound, inverse):
    """A product and a reduction both end in MLS, and only the product has a MUL."""
    function, _ = transform("kernel", NTT, bound, inverse)
    names = [one.form.mnemonic for block in function.blocks for one in block.instructions]
    return names.count("mls") - names.count("mul")


@pytest.mark.parametrize("inverse", [False, True])
def test_only_large_inputs_are_reduced(inverse):
    assert reductions(Q - 1, inverse) == 0
    assert reductions(HALFWORD_LIMIT, inverse) > 0


def test_what_could_overflow_is_refused():
    with pytest.raises(RangeError, match="a sum of products"):
        mlkem_lanes.dot_bound(NTT, HALFWORD_LIMIT, 100)
    with pytest.raises(RangeError, match="other operand"):
        mlkem_lanes.dot_bound(NTT, 2 * HALFWORD_LIMIT, 1)
    with pytest.raises(RangeError, match="error of a quotient"):
        mlkem_lanes.compression_factor(Q, 10, 8)
