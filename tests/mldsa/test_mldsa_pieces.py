"""Hashing, signing and verifying of an input in pieces."""

import hashlib
import itertools
import random
from pathlib import Path

from ringmul.lab.program import program
from ringmul.lab.protocol import Buffer, Call, Generator, output
from ringmul.lab.schemes import MLDSA_SETS
from ringmul.lab.signing import STREAM_BYTES
from support.builds import DEFAULTS, HOST, on
from support.leftovers import leftovers
from support.mldsa_cases import SMALL, each_set, formatted, outcomes, seeded_case

PIECES = Path(__file__).with_name("pieces.c")
CONTEXT, DIGEST, STATE = -7, -8, -9
BUILDS = [*DEFAULTS, *SMALL]
BLANK = bytes(STREAM_BYTES)


def step(name, *arguments, variant=HOST):
    return outcomes(program(variant), [Call(f"ringmul_{name}", arguments)])[0]


def held(state):
    return Buffer(state, writable=True)


@on(BUILDS)
def test_hashes_in_pieces_of_any_size(variant):
    data, calls, expected = random.Random(0).randbytes(600), [], []
    for length, size in itertools.product((0, 71, 72, 135, 136, 168, 600), (1, 7, 136, 169)):
        given = data[:length]
        digests = [hashlib.sha3_256(given).digest(), hashlib.sha3_512(given).digest()]
        digests += [hashlib.shake_128(given).digest(400), hashlib.shake_256(given).digest(400)]
        for kind, digest in enumerate(digests):
            arguments = output(len(digest), 1), len(digest), Buffer(given, offset=3), length
            calls.append(Call("hash_in_pieces", (*arguments, kind, size)))
            expected.append((0, digest))
    assert outcomes(program(variant, PIECES), calls) == expected


@on(BUILDS)
@each_set
def test_signatures_in_pieces_are_those_of_the_whole(variant, scheme):
    calls, expected = [], []
    for number, size in (0, 1), (1, 1), (4, 137):
        case = seeded_case(scheme, number)
        message = case.message.arguments(0)
        signed = output(scheme.signature_bytes), *message, case.sk, size
        calls.append(Call(f"sign_{scheme.name}", (*signed, Generator(case.rnd) if number else 0)))
        for signature in case.signature, seeded_case(scheme, 2).signature:
            given = signature, len(signature), *message, case.pk, size
            calls.append(Call(f"verify_{scheme.name}", given))
        expected += [(0, case.signature), (0,), (-5,)]
    assert outcomes(program(variant, PIECES), calls) == expected


def test_a_stream_gives_mu_once():
    case = seeded_case(MLDSA_SETS[0], 3)
    _, stream = step("mldsa44_verify_start", output(STREAM_BYTES), case.context, 1, case.pk)
    _, stream = step("mldsa_update", held(stream), case.data, len(case.data))
    mu = hashlib.shake_256(case.tr + formatted(case.data, case.context)).digest(64)
    assert step("mldsa_finish_mu", output(64), held(stream)) == (0, mu, BLANK)


def test_a_stream_that_did_not_start_signs_and_verifies_nothing():
    case = seeded_case(MLDSA_SETS[0], 0)
    for start, key in ("sign", case.sk), ("verify", case.pk):
        refused = step(f"mldsa44_{start}_start", output(STREAM_BYTES), bytes(256), 256, key)
        assert refused == (CONTEXT, BLANK)
    for stream in BLANK, b"\xff" * STREAM_BYTES:
        assert step("mldsa_update", held(stream), b"x", 1) == (STATE, stream)
        assert step("mldsa_finish_mu", output(64), held(stream)) == (STATE, bytes(64), BLANK)
        signed = step("mldsa44_sign_finish_deterministic", output(2420), held(stream), case.sk)
        assert signed == (STATE, bytes(2420), BLANK)
        assert (
            step("mldsa44_verify_finish", case.signature, 2420, held(stream), case.pk)[0] == STATE
        )


def test_a_hash_refuses_a_step_out_of_order():
    _, sha3 = step("sha3_256_start", output(STREAM_BYTES))
    assert step("shake_squeeze", held(sha3), output(32), 32) == (STATE, sha3, bytes(32))
    for length in 0, 31, 64:
        finished = step("sha3_finish", held(sha3), output(length), length)
        assert finished == (DIGEST, BLANK, bytes(length))
    _, shake = step("shake128_start", output(STREAM_BYTES))
    _, shake, _ = step("shake_squeeze", held(shake), output(1), 1)
    assert step("sha3_update", held(shake), b"x", 1) == (STATE, shake)
    assert step("sha3_finish", held(shake), 0, 0) == (0, BLANK)


@on(BUILDS)
def test_a_hash_leaves_nothing_of_its_input(variant):
    _, started = step("shake256_start", output(STREAM_BYTES), variant=variant)
    calls = []
    for seed in 0, 1:
        secret = random.Random(seed).randbytes(203)
        _, state = step("sha3_update", held(started), secret, 203, variant=variant)
        calls.append(Call("ringmul_sha3_update", (held(started), secret, 203)))
        for name in "shake_squeeze", "sha3_finish":
            calls.append(Call(f"ringmul_{name}", (held(state), output(301), 301)))
    assert leftovers(program(variant), calls) == set()
