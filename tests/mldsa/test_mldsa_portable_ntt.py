"""The portable transforms at the ends of their bounds. The generated ones are proved."""

import numpy as np

from ringmul.lab.program import program
from ringmul.lab.protocol import Buffer, Call
from support import mldsa_model as model
from support.builds import PORTABLE, on
from support.mldsa_cases import SIZE
from support.mldsa_model import N, Q


def transformed(variant, name, inputs):
    buffers = [Buffer(a.astype("<i4").tobytes(), writable=True) for a in inputs]
    results = program(variant).run([Call(f"ringmul_mldsa_{name}", (one,)) for one in buffers])
    return np.array([np.frombuffer(result.outputs[0], "<i4") for result in results], np.int64)


@on([PORTABLE, SIZE])
def test_signs_that_add_up_in_every_layer(variant):
    signs = [1 - 2 * (np.arange(N) >> bit & 1) for bit in range(9)]
    inputs = np.array([*signs, *np.negative(signs)]) * (Q - 1)
    forward, inverse = (transformed(variant, name, inputs) for name in ("forward", "inverse"))
    assert np.array_equal(forward % Q, model.forward(inputs))
    assert np.array_equal(inverse % Q, (model.inverse(inputs) << 32) % Q)
    assert abs(forward).max() <= 22 * Q
    assert abs(inverse).max() < Q
