"""ML-DSA's builds, and answers from dilithium-py."""

import functools
import random
from typing import NamedTuple

import pytest
from dilithium_py import ml_dsa

from ringmul.lab import signing
from ringmul.lab.build import Variant
from ringmul.lab.protocol import Generator
from ringmul.lab.schemes import MLDSA_SETS
from support.builds import BACKENDS, NO_FALLBACK

STACK = Variant("cortex-m4", family="mldsa", profile="stack")
SIZE = Variant("cortex-m4", profile="size")
SMALL = [STACK, SIZE, Variant("host", family="mldsa", profile="stack", flags=NO_FALLBACK)]
BUILDS = [*BACKENDS, *SMALL]

each_set = pytest.mark.parametrize("scheme", MLDSA_SETS, ids=[one.name for one in MLDSA_SETS])


def reference(scheme):
    return getattr(ml_dsa, scheme.title.replace("-", "_"))


def formatted(data, context=b""):
    """The M' of FIPS 204, Algorithm 2."""
    return bytes([0, len(context)]) + context + data


class Case(NamedTuple):
    seed: bytes
    pk: bytes
    sk: bytes
    data: bytes
    context: bytes
    rnd: bytes
    signature: bytes

    @property
    def message(self):
        return signing.whole(self.data, self.context)

    @property
    def tr(self):
        return self.sk[64:128]


@functools.cache
def seeded_case(scheme, number):
    """Case 0 is deterministic and has no message. The lengths of others cross a block's end."""
    source = random.Random(f"{scheme.name} {number}")
    seed = source.randbytes(32)
    data = source.randbytes((0, 69, 70, 71, 1000)[number % 5])
    context = source.randbytes((0, 255, 0, 1)[number % 4])
    rnd = source.randbytes(32) if number else bytes(32)
    pk, sk = reference(scheme).key_derive(seed)
    signature = reference(scheme)._sign_internal(sk, formatted(data, context), rnd)
    return Case(seed, pk, sk, data, context, rnd, signature)


def outcomes(driver, calls):
    return [(result.status, *result.outputs) for result in driver.run(calls)]


def require_answers(driver):
    """A quick check for the builds of other tests."""
    for scheme in MLDSA_SETS:
        case = seeded_case(scheme, 1)
        calls = [
            signing.keypair(scheme, case.seed, 1),
            signing.sign(scheme, case.message, case.sk, Generator(case.rnd), 1),
            signing.verify(scheme, case.signature, case.message, case.pk, 1),
            signing.verify(scheme, b"\xff" * len(case.signature), case.message, case.pk),
        ]
        assert outcomes(driver, calls) == [(0, case.pk, case.sk), (0, case.signature), (0,), (-6,)]
