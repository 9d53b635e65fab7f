"""What is particular to ML-KEM and Kyber, on every back end and in both profiles."""

import functools
import hashlib
import io
import itertools
import random

import pytest
from kyber_py import kyber, ml_kem

from ringmul.lab import kem
from ringmul.lab.build import Variant
from ringmul.lab.cpus import CPUS
from ringmul.lab.program import program
from ringmul.lab.protocol import Call, Generator, output
from ringmul.lab.schemes import KYBER_SETS, MLKEM_SETS
from ringmul.lab.schemes import MLKEM_N as N
from ringmul.lab.schemes import MLKEM_Q as Q
from support import mlkem_model as model
from support.builds import on, with_family
from support.kem_models import flip

VARIANTS = with_family("mlkem")
SETS = (*MLKEM_SETS, *KYBER_SETS)
ERROR_SECRET_KEY, ERROR_PUBLIC_KEY = -2, -3
THREE_BLOCKS = 3 * 112  # fields


def each(schemes):
    return pytest.mark.parametrize("scheme", schemes, ids=[one.name for one in schemes])


def rank(scheme):
    return scheme.public_key_bytes // 384


def peer(scheme, supply=b""):
    """kyber-py's implementation of a set, drawing from `supply`."""
    module, family = (ml_kem, "ML_KEM_") if scheme in MLKEM_SETS else (kyber, "Kyber")
    implementation = getattr(module, f"{family}{N * rank(scheme)}")
    implementation.random_bytes = io.BytesIO(supply).read
    return implementation


@functools.cache
def exchange(scheme, number):
    """Return the seed, pk and sk; and the calls of one exchange with their expected outputs."""
    source = random.Random(f"{scheme.name} {number}")
    seed, message = source.randbytes(64), source.randbytes(32)
    pk, sk = peer(scheme, seed).keygen()
    ss, ct = peer(scheme, message).encaps(pk)
    wrong = flip(ct, source.randrange(len(ct))), source.randbytes(len(ct)), b"\xff" * len(ct)
    cases = [
        (kem.keypair(scheme, Generator(seed), number), (pk, sk)),
        (kem.encaps(scheme, pk, Generator(message), number), (ct, ss)),
        (kem.decaps(scheme, ct, sk, number), (ss,)),
        (kem.decaps(scheme, wrong[number % 3], sk), (peer(scheme).decaps(sk, wrong[number % 3]),)),
    ]
    return seed, pk, sk, cases


def agrees(variant, cases):
    results = kem.succeed(program(variant), [call for call, _ in cases])
    return [one.outputs for one in results] == [expected for _, expected in cases]


@on(VARIANTS)
@each(SETS)
def test_agreement_with_kyber_py(variant, scheme):
    assert agrees(variant, [case for number in range(9) for case in exchange(scheme, number)[3]])


@on(VARIANTS)
@each(MLKEM_SETS)
def test_key_generation_from_a_seed(variant, scheme):
    seed, pk, sk, _ = exchange(scheme, 0)
    call = Call(scheme.symbol("keypair_from_seed"), (output(len(pk), 1), output(len(sk), 3), seed))
    assert agrees(variant, [(call, (pk, sk))])


@functools.cache
def unlucky_cases(scheme):
    """For each entry of the matrix, a key whose stream for it needs a fourth block."""
    source, cases = random.Random(scheme.name), []
    for entry in itertools.product(range(rank(scheme)), repeat=2):
        seeds = iter(lambda: source.randbytes(32), None)
        seed = next(one for one in seeds if model.fields_needed(one, *entry) > THREE_BLOCKS)
        _, pk, sk, _ = exchange(scheme, 0)
        pk = pk[:-32] + seed
        ss, ct = peer(scheme, seed).encaps(pk)
        cases.append((kem.encaps(scheme, pk, Generator(seed)), (ct, ss)))
        # The secret does not fit this matrix, so the answer is the hash that runs beside it.
        sk = sk[: 384 * rank(scheme)] + pk + hashlib.sha3_256(pk).digest() + sk[-32:]
        cases.append((kem.decaps(scheme, ct, sk), (hashlib.shake_256(sk[-32:] + ct).digest(32),)))
    return cases


@on(VARIANTS)
@each(MLKEM_SETS)
def test_matrix_streams_that_reject_a_lot(variant, scheme):
    assert agrees(variant, unlucky_cases(scheme))


def with_field(key, position, value):
    bits = int.from_bytes(key, "little") & ~(0xFFF << 12 * position) | value << 12 * position
    return bits.to_bytes(len(key), "little")


def out_of_range(key, scheme):
    """The key with each of its coefficients in turn too large."""
    values = itertools.cycle((Q, 4095, Q, Q + 1, 3584))
    return [with_field(key, position, next(values)) for position in range(N * rank(scheme))]


def all_largest(key, scheme):
    return functools.reduce(lambda k, i: with_field(k, i, Q - 1), range(N * rank(scheme)), key)


@on(VARIANTS)
@each(MLKEM_SETS)
def test_public_key_check(variant, scheme):
    pk, generator = exchange(scheme, 0)[1], Generator(bytes(32))
    good = [pk, all_largest(pk, scheme), bytes(len(pk) - 32) + b"\xff" * 32]
    keys = good + out_of_range(pk, scheme)
    checks = [Call(scheme.symbol("check_public_key"), (key,)) for key in keys]
    results = program(variant).run(checks + [kem.encaps(scheme, key, generator) for key in keys])
    expected = [0] * len(good) + [ERROR_PUBLIC_KEY] * (len(keys) - len(good))
    assert [one.status for one in results] == 2 * expected
    for result in results[len(keys) + len(good) :]:
        assert result.outputs == (bytes(scheme.ciphertext_bytes), bytes(32))
        assert result.draws == 0


@on(VARIANTS)
@each(KYBER_SETS)
def test_kyber_reads_a_public_key_modulo_q(variant, scheme):
    pk = exchange(scheme, 0)[1]
    pk, message = b"\xff" * (len(pk) - 32) + pk[-32:], bytes(32)
    ss, ct = peer(scheme, message).encaps(pk)
    assert agrees(variant, [(kem.encaps(scheme, pk, Generator(message)), (ct, ss))])


@on(VARIANTS)
@each(SETS)
def test_secret_key_check(variant, scheme):
    _, pk, sk, _ = exchange(scheme, 0)
    assert sk[-64:-32] == hashlib.sha3_256(pk).digest()
    good = [sk, all_largest(sk, scheme), flip(sk, len(sk) - 1)]
    hashed = range(384 * rank(scheme), len(sk) - 32)
    bad = [flip(sk, index) for index in (*hashed[:-32:97], *hashed[-33:])]
    bad += out_of_range(sk, scheme)[:: 31 if CPUS[variant.cpu].emulated else 1]
    results = program(variant).run([kem.check_secret_key(scheme, key) for key in good + bad])
    assert [one.status for one in results] == [0] * len(good) + [ERROR_SECRET_KEY] * len(bad)


@on(
    [
        Variant(cpu, family="mlkem", profile="stack")
        for cpu in ("cortex-m3", "cortex-m4", "cortex-m55")
    ]
)
@each([MLKEM_SETS[1], KYBER_SETS[1]])
def test_the_stack_profile_runs_rank_3_in_under_3_kib(variant, scheme):
    calls = [call for call, _ in exchange(scheme, 0)[3]]
    assert max(len(one.stack) for one in program(variant).run(calls, stack=True)) < 3 * 1024
