"""Signatures and attempts at each limit of FIPS 204, and just past it.

Other libraries have got these wrong while they passed NIST's cases.
"""

import functools

import numpy as np
import pytest

from ringmul.lab import signing
from ringmul.lab.program import program
from ringmul.lab.schemes import MLDSA_SETS
from support import mldsa_model as model
from support.builds import on
from support.mldsa_cases import BUILDS, each_set, formatted, outcomes, reference
from support.mldsa_model import PARAMETERS, N

VALID, WRONG, MALFORMED = 0, -5, -6
MLDSA44 = MLDSA_SETS[0]


def responses(p, source):
    """Yield a name, z and the verdict. A kernel's test takes the norm through every place."""
    limit, shape = p.gamma1 - p.beta, (p.columns, N)
    for name, z in ("highest", 1), ("lowest", -1), ("mixed", source.choice([1, -1], shape)):
        yield f"the {name} z", np.full(shape, limit - 1) * z, VALID
    for column, place in (0, 0), (1, 77), (p.columns - 1, N - 1):
        for value in limit, -limit, p.gamma1:
            z = source.integers(1 - limit, limit, shape)
            z[column, place] = value
            yield f"z[{column}][{place}] = {value}", z, WRONG


def hint_lists(p):
    """Yield a name, the places of each row and the verdict."""
    none = [[]] * (p.rows - 1)
    yield "no hint", [[], *none], VALID
    yield "one hint at place 0", [*none, [0]], VALID
    yield "a place in every row", [[255]] * p.rows, VALID
    yield "all hints in the first row", [list(range(p.omega)), *none], VALID
    yield "all hints in the last row", [*none, list(range(N - p.omega, N))], VALID
    yield "a repeated place", [[5, 5], *none], MALFORMED
    yield "a repeated place 0", [*none, [0, 0]], MALFORMED
    yield "places out of order", [[3], [9, 8], *none[1:]], MALFORMED


def changed(data, place, value):
    return data[:place] + bytes([value]) + data[place:][1:]


@functools.cache
def verification_cases(scheme):
    """Each signature is valid but for the fault in its name."""
    p, source, cases = PARAMETERS[scheme.name], np.random.default_rng(0), {}
    mu = model.h(model.h(model.open_key(p)) + formatted(b""))
    spread = [sorted(source.choice(N, 6, replace=False)) for _ in range(p.rows)]
    for name, z, verdict in responses(p, source):
        cases[name] = model.open_signature(p, mu, z, spread), verdict
    # With z = 0 every low part is 0, so a hint takes high part 0 down to the last.
    for kind, z in ("r0 = 0", 0), ("any r0", source.integers(-999, 999, (p.columns, N))):
        for name, hints, verdict in hint_lists(p):
            signature = model.open_signature(p, mu, np.zeros((p.columns, N), int) + z, hints)
            cases[f"{name}, {kind}"] = signature, verdict
    first = scheme.signature_bytes - p.rows - p.omega
    empty, full = cases["no hint, any r0"][0], cases["all hints in the first row, any r0"][0]
    faults = {
        "a first unused place that is not 0": changed(empty, first, 1),
        "a last unused place that is not 0": changed(empty, first + p.omega - 1, 1),
        "a counter that falls": changed(full, -2, 0),
        "a last counter that falls": changed(full, -1, p.omega - 1),
        "a counter past omega": changed(full, -1, p.omega + 1),
        "counters of 255": full[: -p.rows] + b"\xff" * p.rows,
        "a byte too few": empty[:-1],
        "a byte too many": empty + b"\0",
        "no bytes": b"",
    }
    cases |= {name: (signature, MALFORMED) for name, signature in faults.items()}
    for place in 0, p.hash_bytes - 1:
        cases[f"byte {place} of the hash"] = changed(empty, place, empty[place] ^ 1), WRONG
    return cases


@on(BUILDS)
@each_set
def test_verification_at_every_limit(variant, scheme):
    cases, pk = verification_cases(scheme), model.open_key(PARAMETERS[scheme.name])
    calls = [signing.verify(scheme, one, signing.whole(b""), pk) for one, _ in cases.values()]
    found = [status for (status,) in outcomes(program(variant), calls)]
    assert dict(zip(cases, found, strict=True)) == {name: one for name, (_, one) in cases.items()}


def test_dilithium_py_takes_the_valid_cases_and_no_long_z():
    pk = model.open_key(PARAMETERS["mldsa44"])
    for name, (signature, verdict) in verification_cases(MLDSA44).items():
        if verdict != MALFORMED:
            assert reference(MLDSA44).verify(pk, b"", signature) == (verdict == VALID), name


@functools.cache
def key_for(check):
    """No proper key is known to fail the check of c t0, so one row of t0 is made extreme."""
    _, sk = reference(MLDSA44).key_derive(bytes(32))
    if check != "c_t0":
        return sk
    extreme = np.tile([0, 8191], N // 2)[np.argsort(model.decode(model.h(b"", 4 * N), 32))]
    return sk[: -4 * 416] + model.encode([*extreme, *[4096] * (3 * N)], 13)


@pytest.mark.parametrize(
    ("check", "excess", "number"),
    [
        *(("z", 0, 182), ("z", 1, 146), ("low", 0, 1), ("low", 1, 20)),
        *(("hints", 0, 219), ("hints", 1, 466), ("c_t0", None, 57)),
    ],
)
def test_an_attempt_that_one_check_decides(check, excess, number):
    """A search found each mu. An attempt of it is at or past that limit, and within the rest."""
    sk, mu = key_for(check), number.to_bytes(64, "little")
    decided = [
        getattr(attempt, check)
        for attempt in model.attempts(PARAMETERS["mldsa44"], sk, mu)
        if max(attempt._replace(**{check: 0})) <= 0
    ]
    assert max(decided) > 0 if excess is None else excess in decided
    expected = reference(MLDSA44).sign_external_mu(sk, mu, deterministic=True)
    for variant in BUILDS:
        call = signing.sign(MLDSA44, signing.external_mu(mu), sk)
        assert outcomes(program(variant), [call]) == [(0, expected)], variant
