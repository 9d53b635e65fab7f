"""Each kernel of src/ring/mldsa/ring.h against FIPS 204, at the edges of its contract.

A fault of vector code often lies in one lane or one turn of a loop, so edges visit every place.
"""

import functools
import itertools
import random

import numpy as np
import pytest

from ringmul.lab.program import program
from ringmul.lab.protocol import Buffer, Call, output
from support.builds import on
from support.mldsa_cases import KERNEL_BUILDS

N, Q = 256, 8380417
TRANSFORMED = 22 * (Q - 1) + 22
GAMMA2 = {"88": (Q - 1) // 88, "32": (Q - 1) // 32}
UNDO_MONTGOMERY = pow(2, -32, Q)

pytestmark = on(KERNEL_BUILDS)


def words(values, writable=False):
    return Buffer(np.asarray(values, "<i4").tobytes(), writable)


def read(data):
    return np.frombuffer(data, "<i4").astype(np.int64)


def run(variant, name, arguments):
    return program(variant).run([Call(f"ringmul_mldsa_{name}", tuple(one)) for one in arguments])


def operands(low, high, count=N):
    """Both ends, the ends mixed in blocks as a butterfly meets them, and random values."""
    source, place = np.random.default_rng(high), np.arange(count)
    blocks = [np.where(place >> bit & 1, low, high) for bit in range(8)]
    mixed = [source.choice([low, high], count), source.integers(low, high + 1, count)]
    return [np.full(count, low), np.full(count, high), *blocks, *mixed]


def require_residues(data, expected, bound=Q - 1):
    assert np.array_equal(read(data) % Q, expected % Q)
    assert abs(read(data)).max() <= bound


@functools.cache
def powers():
    """Row i holds the powers of the root at which coefficient i of the transform is taken."""
    roots = [pow(1753, 2 * int(f"{i:08b}"[::-1], 2) + 1, Q) for i in range(N)]
    return np.array([[pow(root, j, Q) for j in range(N)] for root in roots])


def test_the_transforms(variant):
    inputs = operands(1 - Q, Q - 1)
    arguments = [[words(a, True)] for a in inputs]
    for a, result in zip(inputs, run(variant, "forward", arguments), strict=True):
        require_residues(result.outputs[0], powers() @ a, TRANSFORMED)
    for a, result in zip(inputs, run(variant, "inverse", arguments), strict=True):
        back = read(result.outputs[0])
        assert abs(back).max() < Q
        assert np.array_equal(powers() @ back % Q, (a << 32) % Q)


def factors(terms):
    lefts, rights = (
        operands(1 - Q, Q - 1, terms * N),
        operands(-TRANSFORMED, TRANSFORMED, terms * N),
    )
    return [*zip(lefts, rights, strict=True), (lefts[0], rights[1]), (lefts[1], rights[0])]


def dot(a, b):
    return (a * b % Q).reshape(-1, N).sum(axis=0) * UNDO_MONTGOMERY


def test_products(variant):
    for name, terms in [("multiply", 1), *((f"dot{terms}", terms) for terms in range(4, 9))]:
        arguments = [(output(4 * N), words(a), words(b)) for a, b in factors(terms)]
        for (a, b), result in zip(factors(terms), run(variant, name, arguments), strict=True):
            require_residues(result.outputs[0], dot(a, b))


def test_a_sum_of_products_is_reduced_enough_for_the_inverse(variant):
    if "ringmul_mldsa_multiply_add" in program(variant).functions:
        cases = list(itertools.product((-7 * (Q - 1), 7 * (Q - 1)), factors(1)))
        arguments = [(words([r] * N, True), words(a), words(b)) for r, (a, b) in cases]
        for (r, pair), result in zip(cases, run(variant, "multiply_add", arguments), strict=True):
            require_residues(result.outputs[0], r + dot(*pair), 8 * (Q - 1))
    inputs = operands(-TRANSFORMED, TRANSFORMED)
    results = run(variant, "reduce", [[words(a, True)] for a in inputs])
    for a, result in zip(inputs, results, strict=True):
        require_residues(result.outputs[0], a)


def other_residue(values):
    return values - np.sign(values) * Q


def test_small_residues_are_reduced_exactly(variant):
    small = operands(1 - 2**21, 2**21 - 1) + operands(-1, 1)
    arguments = [[words(form, True)] for a in small for form in (a, other_residue(a))]
    found = [read(result.outputs[0]) for result in run(variant, "reduce", arguments)]
    assert np.array_equal(found, np.repeat(small, 2, axis=0))


def test_each_candidate_of_q_or_more_is_reported(variant):
    source, cases = random.Random(0), []
    for count in range(8, 57, 8):
        good = [source.choice([Q - 1, source.randrange(Q)]) for _ in range(count)]
        cases.append(good)
        for place in range(0 if count in (32, 56) else count - 8, count):
            cases.append([*good[:place], source.choice([Q, 2**23 - 1]), *good[place + 1 :]])
    arguments = []
    for number, case in enumerate(cases):
        data = b"".join((one | source.getrandbits(1) << 23).to_bytes(3, "little") for one in case)
        given = Buffer(data + b"\xff" * 8, offset=number % 3 * 8)
        arguments.append((output(4 * len(case), number % 4 * 4), given, len(case)))
    for case, result in zip(cases, run(variant, "unpack_candidates", arguments), strict=True):
        assert (list(read(result.outputs[0])), bool(result.status)) == (case, max(case) >= Q)


@pytest.mark.parametrize("limit", [9, 15])
def test_half_bytes_below_the_limit_are_kept(variant, limit):
    blocks = [bytes([byte]) * 136 for byte in (0, 0xFF, 0x88, 0x99, 0xEE, 0xF0, 0x0F)]
    blocks += [random.Random(seed).randbytes(136) for seed in range(8)]
    arguments = [(output(288, number), block, limit) for number, block in enumerate(blocks)]
    for block, result in zip(blocks, run(variant, "accept_half_bytes", arguments), strict=True):
        kept = bytes(half for byte in block for half in (byte & 15, byte >> 4) if half < limit)
        assert (result.status, result.outputs[0][: len(kept)]) == (len(kept), kept)


@pytest.mark.parametrize("weight", [39, 49, 60])
def test_the_challenge_is_shuffled_as_the_standard_says(variant, weight):
    source, steps = random.Random(weight), range(N - weight, N)
    rules = [lambda i: 0, lambda i: i, lambda i: i - 1, lambda i: source.randint(N - weight, i)]
    rules += [lambda i: source.randint(0, i)] * 8
    cases = [(bytes(map(rule, steps)), source.randbytes(8)) for rule in rules]
    results = run(variant, "place_challenge", [(output(4 * N), *case, weight) for case in cases])
    for (places, signs), result in zip(cases, results, strict=True):
        c = [0] * N
        for step, (i, j) in enumerate(zip(steps, places, strict=True)):
            c[i] = c[j]
            c[j] = 1 - 2 * (int.from_bytes(signs, "little") >> step & 1)
        assert list(read(result.outputs[0])) == c


def centred(values, modulus):
    return (values + modulus // 2 - 1) % modulus - modulus // 2 + 1


def near(centres):
    """Polynomials of all values beside the centres, with both signs, and random ones."""
    values = np.add.outer(np.asarray(centres), np.arange(-2, 3)).ravel() % Q
    values = np.concatenate([values, other_residue(values), operands(1 - Q, Q - 1)[-1]])
    return np.resize(values, (len(values) // N + 1, N))


def test_power2round(variant):
    lows = near([*range(0, Q, 4096 * 31), Q - 4096, Q - 8192])
    cases = [(low, high) for low in lows for high in (0 * low, *operands(-11, 4)[-2:])]
    results = run(variant, "power2round", [(words(a, True), words(b, True)) for a, b in cases])
    for (low, high), result in zip(cases, results, strict=True):
        t = (low + high) % Q
        expected = [centred(t, 8192), (t - centred(t, 8192)) >> 13]
        assert np.array_equal([*map(read, result.outputs)], expected)


@pytest.mark.parametrize("name", GAMMA2)
def test_decompose_at_every_edge(variant, name):
    gamma2 = GAMMA2[name]
    inputs = near(range(0, Q, gamma2))
    results = run(variant, f"decompose{name}", [(output(N), words(a, True)) for a in inputs])
    for a, result in zip(inputs, results, strict=True):
        low = centred(a % Q, 2 * gamma2)
        wraps = a % Q - low == Q - 1
        assert list(result.outputs[0]) == list(np.where(wraps, 0, (a % Q - low) // (2 * gamma2)))
        assert np.array_equal(read(result.outputs[1]), low - wraps)


def test_the_norm_sees_every_coefficient(variant):
    bound = 2**19 - 196
    within = operands(1 - bound, bound - 1)
    cases = [*within, np.full(N, Q - 1), np.full(N, 1 - Q)]
    for place, sign in itertools.product(range(N), (1, -1)):
        cases.append(np.where(np.arange(N) == place, sign * bound, within[-2]))
    results = run(variant, "exceeds", [(words(a), bound) for a in cases])
    assert [bool(result.status) for result in results] == [abs(a).max() >= bound for a in cases]


def test_a_pair_is_split_added_and_checked_in_every_place(variant):
    bound, parts = GAMMA2["88"] - 78, operands(-196, 196, 2 * N)
    parts.append(np.repeat([196, -196], N))
    within = operands(1 - bound, bound - 1, 2 * N)[-2]
    cases = [(within, both) for both in parts]
    for place in range(2 * N):
        sums = np.where(
            np.arange(2 * N) == place, random.Random(place).choice([bound, -bound]), within
        )
        cases.append((sums, parts[-2]))
    arguments = []
    for number, (sums, both) in enumerate(cases):
        pair = both[:N] + (both[N:] << 11)
        pair = np.where(np.arange(N) + number & 1, pair, other_residue(pair))
        arguments.append((words(sums - both, True), words(pair), bound))
    for (sums, _), result in zip(cases, run(variant, "add_pair", arguments), strict=True):
        assert np.array_equal(read(result.outputs[0]), sums)
        assert bool(result.status) == (abs(sums).max() >= bound)


@pytest.mark.parametrize("gamma2", GAMMA2.values())
def test_hints_at_both_edges(variant, gamma2):
    source, cases = np.random.default_rng(gamma2), []
    edges = [0, *(sign * gamma2 + step for sign in (1, -1) for step in (-1, 0, 1))]
    for sums in [*source.choice(edges, (8, N)), np.zeros(N, int), np.full(N, 2 * gamma2)]:
        high = source.choice([0, 1, 15, 43], N).astype(np.uint8)
        cases.append((high, sums // 2, sums - sums // 2))
    arguments = [(Buffer(h.tobytes(), True), words(a), words(b), gamma2) for h, a, b in cases]
    for (high, a, b), result in zip(cases, run(variant, "make_hints", arguments), strict=True):
        hints = (abs(a + b) > gamma2) | ((a + b == -gamma2) & (high != 0))
        assert (result.status, list(result.outputs[0])) == (hints.sum(), list(hints))


def encoded(fields, bits):
    number = sum(int(field) << bits * place for place, field in enumerate(fields))
    return number.to_bytes(32 * bits, "little")


@pytest.mark.parametrize(
    ("name", "bits", "top"),
    [
        ("eta2", 3, 2),
        ("eta4", 4, 4),
        ("t1", 10, 0),
        ("t0", 13, 2**12),
        ("z17", 18, 2**17),
        ("z19", 20, 2**19),
    ],
)
def test_encodings_at_any_alignment(variant, name, bits, top):
    cases = list(enumerate(operands(0, 2**bits - 1)))
    arguments = [(output(4 * N), Buffer(encoded(a, bits), offset=at)) for at, a in cases]
    for (_, a), result in zip(cases, run(variant, f"unpack_{name}", arguments), strict=True):
        assert np.array_equal(read(result.outputs[0]), top - a if top else a << 13)
    if not name.startswith("eta"):
        arguments = [(output(32 * bits, at), words(top - a if top else a)) for at, a in cases]
        found = [result.outputs[0] for result in run(variant, f"pack_{name}", arguments)]
        assert found == [encoded(a, bits) for _, a in cases]


@pytest.mark.parametrize(
    ("name", "bits", "values", "modulus"),
    [("pack_modulo5", 3, 15, 5), ("pack4", 4, 16, 16), ("pack6", 6, 64, 64)],
)
def test_bytes_are_packed_at_any_alignment(variant, name, bits, values, modulus):
    cases = operands(0, values - 1)
    arguments = [(output(32 * bits, at), bytes(a.tolist())) for at, a in enumerate(cases)]
    found = [result.outputs[0] for result in run(variant, name, arguments)]
    assert found == [encoded(a % modulus, bits) for a in cases]
