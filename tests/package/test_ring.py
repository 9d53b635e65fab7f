"""ringmul.Ring against python-flint."""

import array
import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from flint import (
    fmpq,
    fmpq_poly,
    fmpz_mod_ctx,
    fmpz_mod_poly_ctx,
    fmpz_poly,
    nmod,
    nmod_mat,
    nmod_poly,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from ringmul import Ring, RingError
from ringmul.algebra.ring import QuotientRing
from support.threads import runs_beside_python

NAMED = [
    ("x^256+1", 1024),
    ("x^256+1", 2048),
    ("x^64+1", 32768),
    ("x^768-x^384+1", 1024),
    *((f"x^{n}-x^{n // 2}+1", 3457) for n in (768, 864, 1152)),
    ("x^256+1", 8380417),
    ("x^512+1", 12289),
    ("x^1024+1", 12289),
    ("x^761-x-1", 4591),
]
CORNERS = [
    ("x^16", 2),
    ("x^16-1", 97),  # q is its own NTT prime, and the transform is cyclic
    ("x^16+1", 33),  # 1 modulo 2 n, but no prime
    ("x^17+x^16+255", 257),
    ("x^2048+1", 1 << 31),
    ("x^2048+1", 1073692673),
    ("x^2048+1", 2013265921),  # an NTT prime that is too large for the lanes
    ("x^2048-255x^2047+255x^2041-x^9+3", (1 << 31) - 1),
]
both_backends = pytest.mark.parametrize("backend", ["auto", "portable"])
RING = Ring("x^20-x-1", 4591)
A, B = list(range(20)), list(range(-7, 53, 3))


def expected(ring, a, b):
    modulus = [0] * ring.n + [1]
    for exponent, coefficient in QuotientRing.parse(ring.polynomial, ring.q).tail:
        modulus[exponent] = coefficient
    left, right, f = (nmod_poly([int(c) % ring.q for c in p], ring.q) for p in (a, b, modulus))
    product = [int(c) for c in (left * right % f).coeffs()]
    return product + [0] * (ring.n - len(product))


def check_extremes_and_random(ring, seed=0):
    """Equal values of about q/2 give the largest coefficients, of either sign."""
    half = ring.q // 2
    a, b = np.random.default_rng(seed).integers(0, ring.q, (2, 5, ring.n))
    a[:4] = np.array([half, half, ring.q - half - 1, ring.q - 1])[:, None]
    b[:4] = np.array([half, ring.q - half - 1, ring.q - half, ring.q - 1])[:, None]
    assert ring.multiply(a, b).tolist() == [
        expected(ring, *pair) for pair in zip(a, b, strict=True)
    ]


@both_backends
@pytest.mark.parametrize(("polynomial", "q"), NAMED + CORNERS)
def test_named_rings(polynomial, q, backend):
    check_extremes_and_random(Ring(polynomial, q, backend=backend))


@both_backends
@pytest.mark.parametrize("n", range(2, 16))
def test_small_degrees(n, backend):
    for tail in "", "+1", "-1", "-x-1", f"+255x^{n - 1}-3":
        for q in 2, 17, 193, 8192, (1 << 31) - 1:
            check_extremes_and_random(Ring(f"x^{n}{tail}", q, backend=backend))


def test_a_textbook_s_product():
    assert Ring("x^4+1", 17).multiply([1, 2, 3, 4], [5, 6, 7, 8]) == [12, 15, 2, 9]


@pytest.mark.parametrize("range_", [1073692673, 1073692673 * 1073668097])
@pytest.mark.parametrize("polynomial", ["x^16+1", "x^64-1", "x^100+x^3-1"])
def test_moduli_around_the_need_for_another_prime(polynomial, range_):
    edge = int((2 * range_ / Ring(polynomial, 2).n) ** 0.5)
    for q in range(edge - 3, edge + 4):
        check_extremes_and_random(Ring(polynomial, q))


@st.composite
def rings(draw):
    n = draw(st.integers(16, 80) | st.integers(16, 2048) | st.sampled_from([16, 32, 128, 1024]))
    exponents = st.integers(0, n - 1) | st.integers(n - 10, n - 1) | st.just(0)
    tail = draw(st.dictionaries(exponents, st.integers(-255, 255) | st.integers(-1, 1), max_size=4))
    bits = draw(st.integers(1, 31))
    q = draw(st.integers(2, 1 << bits) | st.sampled_from([1 << bits, 3329, 12289, 8380417]))
    return f"x^{n}" + "".join(f"{c:+}x^{e}" for e, c in tail.items()), q


@both_backends
@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(rings(), st.integers(0, 1 << 32))
def test_random_rings(backend, ring, seed):
    check_extremes_and_random(Ring(*ring, backend=backend), seed)


@both_backends
@pytest.mark.parametrize("q", [2, 3329, (1 << 31) - 1, 1 << 31])
@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "q", ">i4"])
def test_every_integer_type_over_its_whole_range(dtype, q, backend):
    ring, limits = Ring("x^21+x^5-2", q, backend=backend), np.iinfo(dtype)
    a, b = np.frombuffer(np.random.default_rng(1).bytes(42 * 8), dtype)[:42].reshape(2, 21).copy()
    a[:2] = limits.min, limits.max
    assert ring.multiply(a, b).tolist() == expected(ring, a, b)


@pytest.mark.parametrize(
    "a",
    [
        tuple(A),
        range(20),
        bytes(A),
        array.array("h", A),
        [np.int16(c) for c in A],
        [float(c) for c in A],
        [c + 4591 * 10**30 for c in A],
        [c + 4591 * (2**63 // 4591 + 1 if c else -1) for c in A],
    ],
)
def test_sequences_give_a_list(a):
    assert RING.multiply(a, B) == RING.multiply(B, a) == expected(RING, A, B)


@pytest.mark.parametrize(
    "a",
    [
        np.arange(40)[::2] // 2,
        np.repeat(A, 2)[::2],
        np.array(A, float),
        np.array(A, object),
        np.frombuffer(b"\0" + np.array(A).tobytes(), np.int64, offset=1),
        np.arange(20) % 2 == 0,
    ],
)
def test_arrays_give_an_array(a):
    for product in RING.multiply(a, B), RING.multiply(np.array(B), a):
        assert (product.dtype, product.tolist()) == (np.int64, expected(RING, a, B))


@pytest.mark.parametrize(
    ("left", "right"),
    [((3,), ()), ((), (3,)), ((1,), (3,)), ((1,), (1,)), ((2, 1), (3,)), ((0,), ()), ((2, 0), ())],
)
def test_batches_broadcast(left, right):
    a, b = (np.random.default_rng(len(s)).integers(-9999, 9999, (*s, 20)) for s in (left, right))
    product = RING.multiply(a, b)
    a, b = np.broadcast_arrays(a, b)
    assert product.shape == a.shape
    for index in np.ndindex(a.shape[:-1]):
        assert product[index].tolist() == expected(RING, a[index], b[index])


POLYNOMIALS = {
    "poly1d": lambda c: np.poly1d(c[::-1]),
    "Polynomial": lambda c: np.polynomial.Polynomial([*c, 0]),
    "fmpz_poly": fmpz_poly,
    "fmpq_poly": fmpq_poly,
    "nmod_poly": lambda c: nmod_poly(c, 4591),
    "a multiple of q": lambda c: nmod_poly(c, 3 * 4591),
    "fmpz_mod_poly": lambda c: fmpz_mod_poly_ctx(4591)(c),
}


@pytest.mark.parametrize("make", POLYNOMIALS.values(), ids=POLYNOMIALS)
@pytest.mark.parametrize("length", [20, 3, 0])
def test_polynomials_of_other_libraries(make, length):
    product = expected(RING, B[:length], A)
    assert RING.multiply(make(B[:length]), A) == product
    assert RING.multiply(make(A), [make(B[:length]), B]) == [product, expected(RING, A, B)]


def test_python_flint_s_residues():
    for b in [nmod(c, 4591) for c in B], [*map(fmpz_mod_ctx(4591), B)], [*map(fmpq, B)]:
        assert RING.multiply(A, b) == expected(RING, A, B)
    assert RING.multiply(A, nmod_mat([B], 4591)) == [expected(RING, A, B)]


def test_a_list_of_arrays_of_any_types():
    rows = [np.array(B, np.int8), np.full(20, 2**64 - 1, np.uint64), np.array(B, np.float32)]
    assert RING.multiply(rows, A) == [expected(RING, row, A) for row in rows]


def test_nested_lists_are_a_batch():
    assert RING.multiply([A, B], B) == [expected(RING, A, B), expected(RING, B, B)]


@pytest.mark.parametrize(
    ("b", "cause"),
    [
        (A[1:], "second operand has 19 coefficients; x.20-x-1 needs 20"),
        (np.zeros((20, 3), int), "3 coefficients in each row"),
        (np.zeros((3, 20), int), r"shapes \(2, 20\) and \(3, 20\)"),
        ([A, A[1:]], "differ in length"),
        ([0.5] * 20, "not an exact integer"),
        (np.full(20, np.nan), "not an exact integer"),
        (np.full(20, np.inf), "not an exact integer"),
        (np.full(20, 2.0**24, np.float32), "not an exact integer"),
        (np.zeros(20, complex), "integers, not complex"),
        (np.zeros(20, "M8[s]"), "integers, not datetime"),
        (np.ma.masked_equal(A, 3), "masked"),
        ([np.ma.masked_equal(A, 3), A], "masked"),
        ([[A], [np.full(20, 2.0**24, np.float32)]], "not an exact integer"),
        ([np.float32(2**24)] * 20, "not an exact integer"),
        ([np.zeros(20, "m8[s]"), A], "integers, not timedelta"),
        (np.poly1d([1] * 21), "degree 20; in x.20-x-1 the most is 19"),
        (np.poly1d([0.5]), "not an exact integer"),
        (np.polynomial.Chebyshev(A), "no series in the powers of x"),
        (np.polynomial.Polynomial(A, domain=[0, 1]), "no series in the powers of x"),
        (nmod_poly(A, 3329), "modulo 3329, but the ring is modulo 4591"),
        ([fmpz_mod_ctx(17)(1)] * 20, "modulo 17"),
        (fmpq_poly([1, 1], 2), "integers, not fmpq"),
        (["1"] * 20, "integers, not str"),
        ([None] * 20, "integers, not NoneType"),
        ("1" * 20, "sequence or an array, not str"),
        (None, "sequence or an array, not NoneType"),
    ],
)
def test_bad_operands(b, cause):
    with pytest.raises(RingError, match=cause):
        RING.multiply(np.array([A, A]), b)


@pytest.mark.parametrize(
    ("polynomial", "q", "cause"),
    [("2x^16+1", 7, "not monic"), ("x^2049+1", 7, "2048"), ("x^16+1", 2**31 + 1, r"2\^31")],
)
def test_bad_rings(polynomial, q, cause):
    with pytest.raises(RingError, match=cause):
        Ring(polynomial, q)


def test_a_ring_is_a_value():
    ring = Ring("1 + X**256", "2^13")
    assert (ring.n, ring.q, repr(ring)) == (256, 8192, "ringmul.Ring('x^256+1', q=8192)")
    assert {ring, pickle.loads(pickle.dumps(ring))} == {Ring("x²⁵⁶+1", 8192)} != {RING}


@both_backends
def test_a_ring_keeps_its_back_end(backend):
    ring = Ring("x^16+1", 17, backend=backend)
    assert pickle.loads(pickle.dumps(ring)).backend == copy.copy(ring).backend == ring.backend


def test_the_vector_path_is_chosen_where_the_library_has_one():
    from ringmul import backend

    assert backend() == "portable" or backend().startswith(RING.backend)
    assert Ring("x^16+1", 2, backend="portable").backend == "portable"


def test_threads_share_a_ring_without_the_gil():
    ring = Ring("x^761-x-1", 4591)
    rows = np.random.default_rng(2).integers(0, 4591, (64, 761))
    with ThreadPoolExecutor(4) as pool:
        squares = list(pool.map(ring.multiply, rows, rows))
    assert np.array_equal(squares, ring.multiply(rows, rows))
    assert runs_beside_python(lambda: ring.multiply(rows, rows))
