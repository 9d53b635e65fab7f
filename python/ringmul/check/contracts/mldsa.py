"""ML-DSA's transforms, from their definition in FIPS 204, section 2.5: coefficient i of a
transform is the polynomial's value at ZETA^(2 BitRev8(i) + 1)."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ringmul.check.circuit import LEFT
from ringmul.check.forms import Interval
from ringmul.check.program import Operand, Program
from ringmul.check.summary import WORD_BITS, Integers

N, Q, ZETA = 256, 8380417, 1753
INTO_FORWARD, OUT_OF_FORWARD = Interval.up_to(Q - 1), Interval.up_to(22 * Q)
INTO_INVERSE, OUT_OF_INVERSE = Interval.up_to(Q - 1), Interval.up_to(Q - 1)
HALFWORDS = 2  # of a coefficient


@cache
def matrix(inverse: bool) -> Integers:
    powers = np.array([pow(ZETA, exponent, Q) for exponent in range(2 * N)])
    roots = [2 * int(f"{i:08b}"[::-1], 2) + 1 for i in range(N)]
    exponents = np.outer(roots, range(N))
    if inverse:
        return np.asarray(powers[-exponents.T % (2 * N)] * pow(N, -1, Q) % Q)
    return np.asarray(powers[exponents % (2 * N)])


@dataclass(frozen=True)
class Transforms:
    scale: int = 1 << 32  # of the inverse

    def _claim(self, program: Program, inverse: bool, before: Interval, after: Interval) -> None:
        a = program.operand("a", HALFWORDS * N, Operand(LEFT, before, WORD_BITS))
        result = program.clone("a", a)
        program.call(f"ringmul_mldsa_{'inverse' if inverse else 'forward'}", result)
        wanted = matrix(inverse) * (self.scale % Q if inverse else 1) % Q
        program.expect(
            result,
            lambda values, _: wanted @ values(a)[::HALFWORDS].astype(np.int64) % Q,
            Q,
            after,
        )

    def __call__(self, program: Program) -> None:
        program.work_modulo(Q)
        self._claim(program, False, INTO_FORWARD, OUT_OF_FORWARD)
        self._claim(program, True, INTO_INVERSE, OUT_OF_INVERSE)
