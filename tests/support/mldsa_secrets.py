"""ML-DSA's calls that differ in their secrets, for the checks that compare runs."""

import functools
import itertools

import numpy as np

from ringmul.lab import signing
from ringmul.lab.protocol import Buffer, Call, Generator, output
from support import mldsa_model as model
from support.mldsa_cases import seeded_case
from support.mldsa_model import PARAMETERS, N, Q


def with_secrets(scheme, small, t0):
    """Return the first seeded key with other fields for s1 and s2, and for t0."""
    p = PARAMETERS[scheme.name]
    fields = np.resize(small, (p.columns + p.rows) * N), np.resize(t0, p.rows * N)
    head = seeded_case(scheme, 0).sk[:128]
    return head + model.encode(fields[0], p.eta_bits) + model.encode(fields[1], 13)


def _kernel_calls(source):
    def words(bound, count=N):
        """The first of two calls has small operands, on which a long multiply would end early."""
        size = bound if source.integers(2) else 1
        return Buffer(source.integers(-size, size + 1, count).astype("<i4").tobytes(), True)

    def small(count, limit):
        return Buffer(source.integers(0, limit, count).astype(np.uint8).tobytes(), True)

    full = Q - 1
    arguments = {
        **{name: (words(full),) for name in ("forward", "inverse", "reduce")},
        **{name: (output(N), words(full)) for name in ("decompose88", "decompose32")},
        "multiply": (output(4 * N), words(full), words(full)),
        "dot4": (output(4 * N), words(full, 4 * N), words(full, 4 * N)),
        "power2round": (words(full), words(2)),
        "exceeds": (words(full), 1000),
        "add_pair": (words(2**19, 2 * N), words(196), 1000),
        "make_hints": (small(N, 2), words(95232), words(95232), 95232),
        "place_challenge": (output(4 * N), small(60, 197), small(8, 256), 60),
        "pack_modulo5": (output(96), small(N, 15)),
    }
    return [Call(f"ringmul_mldsa_{name}", one) for name, one in arguments.items()]


@functools.cache
def calls_with_one_trace(scheme):
    """Calls of one function that agree in all that is public, rejections included.

    Both keys have one K, so the masks and challenges agree too: the kernels get others.
    Their t0 is zero, so that there are no hints.
    """
    p, source = PARAMETERS[scheme.name], np.random.default_rng(0)
    keys = [with_secrets(scheme, source.integers(0, 2 * p.eta + 1, 999), 4096) for _ in "ab"]
    mus = (number.to_bytes(64, "little") for number in itertools.count())
    mu = next(one for one in mus if all(max(next(model.attempts(p, k, one))) <= 0 for k in keys))
    damaged = with_secrets(scheme, 2 * p.eta + 1, source.integers(0, 8192, 999))
    return [
        signing.keypair(scheme, bytes(32)),  # the first call may ask what the CPU has
        *(signing.sign(scheme, signing.external_mu(mu), sk) for sk in keys),
        *(signing.check_secret_key(scheme, sk) for sk in (keys[0], damaged)),
        *(signing.expand_secret_key(scheme, sk) for sk in keys),
        *(call for _ in range(4) for call in _kernel_calls(source)),
    ]


def calls_with_all_secrets(scheme):
    """Seeds, keys and draws all differ, and so do the counts of attempts."""
    calls, message = [], signing.whole(b"message", b"context")
    for case in seeded_case(scheme, 1), seeded_case(scheme, 2):
        calls += [
            signing.keypair(scheme, case.seed),
            signing.keypair(scheme, Generator(case.seed)),
            signing.keypair(scheme, Generator(case.seed, failing_draw=0)),
            signing.sign(scheme, message, case.sk, Generator(case.rnd)),
            signing.sign(scheme, message, case.sk, Generator(case.rnd, failing_draw=0)),
            signing.derive_public_key(scheme, case.sk),
            signing.check_secret_key(scheme, case.sk[:-1] + bytes([case.sk[-1] ^ 1])),
            signing.expand_secret_key(scheme, case.sk),
        ]
    return calls
