"""Each reason for which NTRU rejects a ciphertext or a secret key, taken alone."""

import functools
import itertools
import random

import pytest

from ringmul.algebra.exact import cyclic_product
from ringmul.lab import kem
from ringmul.lab.program import program
from ringmul.lab.schemes import NTRU_SETS
from support.builds import HOST, on, with_family
from support.kem_models import flip, rejection_key, sha3

WEIGHTS = {"ntruhps2048509": 254, "ntruhps2048677": 254, "ntruhps4096821": 510}
MALFORMED_KEY = -2

each_set = pytest.mark.parametrize("scheme", NTRU_SETS, ids=[one.name for one in NTRU_SETS])


@functools.cache
def record_of(scheme):
    return kem.make_records(program(HOST), scheme, [bytes(48)])[0]


def q_bits(scheme):
    return scheme.q.bit_length() - 1


def unused_bits(scheme):
    return range((scheme.n - 1) * q_bits(scheme) % 8 or 8, 8)


def pack_ternary(values):
    groups = (values[:-1][i : i + 5] for i in range(0, len(values) - 1, 5))
    return bytes(sum(value % 3 * 3**k for k, value in enumerate(group)) for group in groups)


def lift(scheme, m):
    if scheme.name in WEIGHTS:
        return m
    shift = next(c for c in range(3) if (sum(m) + c * scheme.n) % 3 == 0)
    t = [(1 - total) % 3 - 1 for total in itertools.accumulate(value + shift for value in m)]
    return [t[i - 1] - t[i] for i in range(scheme.n)]


def encrypt(scheme, r, m):
    """The specification's encryption, for any r and m."""
    bits, stream = q_bits(scheme), int.from_bytes(record_of(scheme).pk, "little")
    h = [stream >> bits * i & scheme.q - 1 for i in range(scheme.n - 1)]
    blind = cyclic_product(r, [*h, -sum(h)], scheme.q)
    c = [(x + y) % scheme.q for x, y in zip(blind, lift(scheme, m), strict=True)]
    assert sum(c) % scheme.q == 0, "the packing would drop a coefficient that matters"
    packed = sum(value << bits * i for i, value in enumerate(c[:-1]))
    return packed.to_bytes(scheme.ciphertext_bytes, "little")


@functools.cache
def ciphertexts(scheme):
    """Return each ciphertext and its shared secret, by name."""
    n, source, sk = scheme.n, random.Random(scheme.n), record_of(scheme).sk
    half = WEIGHTS.get(scheme.name, 400) // 2

    def message(each):
        return [*source.sample([1, -1] * each + [0] * (n - 1 - 2 * each), n - 1), 0]

    r, m = [*source.choices((-1, 0, 1), k=n - 1), 0], message(half)
    valid = encrypt(scheme, r, m)
    wrong = {f"unused bit {bit}": flip(valid, -1, bit) for bit in unused_bits(scheme)}
    # Decryption gives back an r like these, so only the check of r can refuse them.
    for index, value in (0, 2), (1, -2), (n // 2, 3), (n - 3, -3), (n - 2, 4):
        wrong[f"r[{index}] = {value}"] = encrypt(scheme, [*r[:index], value, *r[index + 1 :]], m)
    if scheme.name in WEIGHTS:
        for each in 0, half - 1, half + 1:
            wrong[f"weight {2 * each}"] = encrypt(scheme, r, message(each))
    cases = {name: (ct, rejection_key(scheme, sk, ct)) for name, ct in wrong.items()}
    return {"valid": (valid, sha3(pack_ternary(r) + pack_ternary(m))), **cases}


@on(with_family("ntru"))
@each_set
def test_crafted_ciphertexts_give_the_exact_key(variant, scheme):
    cases, sk = ciphertexts(scheme), record_of(scheme).sk
    results = kem.succeed(
        program(variant), [kem.decaps(scheme, ct, sk) for ct, _ in cases.values()]
    )
    found = {name: result.outputs[0] for name, result in zip(cases, results, strict=True)}
    assert found == {name: secret for name, (_, secret) in cases.items()}


def secret_keys(scheme):
    """Yield keys, each with whether it is well formed."""
    sk, ternary_bytes = record_of(scheme).sk, -(-(scheme.n - 1) // 5)
    yield sk, True
    for index in range(2 * ternary_bytes):
        limit = 3 ** min(5, scheme.n - 1 - 5 * (index % ternary_bytes))
        for byte in limit - 1, limit, 255:
            yield sk[:index] + bytes([byte]) + sk[index + 1 :], byte < limit
    for bit in range(8):
        yield flip(sk, -33, bit), bit not in unused_bits(scheme)
    ends = 0, ternary_bytes, 2 * ternary_bytes, len(sk) - 32
    for start, end in itertools.pairwise(ends):  # one polynomial is wiped
        yield sk[:start] + bytes(end - start) + sk[end:], False


@on(with_family("ntru"))
@each_set
def test_check_secret_key(variant, scheme):
    keys, valid = zip(*secret_keys(scheme), strict=True)
    results = program(variant).run([kem.check_secret_key(scheme, sk) for sk in keys])
    assert [result.status for result in results] == [0 if ok else MALFORMED_KEY for ok in valid]
