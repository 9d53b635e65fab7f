"""Masked Saber gives what Saber gives, on every back end, and keeps its key through failures."""

import functools
import hashlib
import itertools
from dataclasses import replace
from pathlib import Path

import pytest

from ringmul.lab import kem, masked
from ringmul.lab.build import Variant
from ringmul.lab.cpus import CPUS
from ringmul.lab.digests import digests, takes_plugins
from ringmul.lab.program import program
from ringmul.lab.protocol import Generator
from ringmul.lab.schemes import SABER_SETS
from ringmul.lab.variants import multipliers, strategies
from support import saber_model
from support.builds import (
    BACKEND_OF,
    BACKENDS,
    DEFAULTS,
    EVERY_COMBINATION,
    HOST,
    PORTABLE,
    each_saber,
    known_records,
    on,
)
from support.kem_models import flip, rejection_key, sha3

ERROR_RNG, ERROR_MASKED_KEY = -1, -4
LIGHTSABER, SABER = SABER_SETS[:2]
M4 = Variant("cortex-m4")
STRATEGIES = [replace(M4, strategy=letter, family="masked") for letter in "BCD"]
COMBINATIONS = [
    replace(default, multiplier=multiplier, strategy=strategy, family="masked")
    for default in (*DEFAULTS, PORTABLE)
    for multiplier in multipliers()[default.backend or BACKEND_OF[default.cpu]]
    for strategy in strategies()
]
BUILDS = BACKENDS + (COMBINATIONS if EVERY_COMBINATION else STRATEGIES)
SANITIZED = Variant(
    "host",
    backend="portable",
    family="masked",
    flags=("-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"),
)


def masks(label):
    return Generator(hashlib.shake_128(repr(label).encode()).digest(masked.RANDOM_BYTES))


@functools.cache
def masked_keys(scheme):
    records = known_records(scheme)
    calls = [masked.mask_key(scheme, one.sk, masks(one.number)) for one in records]
    return [result.outputs[0] for result in kem.succeed(program(HOST), calls)]


def unmasked(scheme, key):
    """The secret key that a masked one stands for, by the layout of docs/masking.md."""
    assert key[:4] == bytes([1, scheme.rank, 2, 0])
    end = 4 + 832 * scheme.rank
    shares = [saber_model.unpack(key[at : at + 416], 13) for at in range(4, end, 416)]
    pairs = zip(itertools.chain(*shares[::2]), itertools.chain(*shares[1::2]), strict=True)
    z = bytes(a ^ b for a, b in zip(key[-64:-32], key[-32:], strict=True))
    return saber_model.pack([a + b for a, b in pairs], 13) + key[end:-64] + z


def shared_secrets(variant, scheme, cases, offset=0):
    calls = [masked.decaps(scheme, ct, key, masks(ct), offset) for ct, key in cases]
    return [result.outputs[0] for result in kem.succeed(program(variant), calls)]


@on(BUILDS)
@each_saber
def test_known_answers(variant, scheme):
    records = known_records(scheme)[: 2 if CPUS[variant.cpu].emulated else None]
    cases = [(one.ct, masked_keys(scheme)[one.number]) for one in records]
    assert shared_secrets(variant, scheme, cases, offset=1) == [one.ss for one in records]


def tampered(scheme, ct, every):
    """One changed bit in every byte; or else in the first and last of each polynomial."""
    starts = range(0, len(ct), 320)
    places = range(len(ct)) if every else [*starts, *(start - 1 for start in starts)]
    return [flip(ct, place, place % 8) for place in places] + [bytes(len(ct)), b"\xff" * len(ct)]


@on(BUILDS)
@each_saber
def test_a_tampered_ciphertext_gives_the_rejection_key(variant, scheme):
    record, key = known_records(scheme)[0], masked_keys(scheme)[0]
    wrong = tampered(scheme, record.ct, every=variant == HOST)
    expected = [rejection_key(scheme, record.sk, ct) for ct in wrong]
    assert shared_secrets(variant, scheme, [(ct, key) for ct in wrong]) == expected


@each_saber
@pytest.mark.parametrize("fill", [b"\0", b"\xff"])
def test_the_result_does_not_depend_on_the_masks(scheme, fill):
    record, generator = known_records(scheme)[1], Generator(fill * masked.RANDOM_BYTES)
    call = masked.decaps(scheme, record.ct, masked_keys(scheme)[1], generator)
    assert [program(one).run([call])[0].outputs[0] for one in (PORTABLE, M4)] == [record.ss] * 2


@each_saber
def test_every_call_masks_the_key_afresh(scheme):
    record, key = known_records(scheme)[0], masked_keys(scheme)[0]
    (result,) = program(HOST).run([masked.decaps(scheme, record.ct, key, masks("again"))])
    after = result.outputs[1]
    assert unmasked(scheme, key) == unmasked(scheme, after) == record.sk
    shares = [*range(4, 4 + 832 * scheme.rank, 32), len(key) - 64, len(key) - 32]
    assert all(key[at : at + 32] != after[at : at + 32] for at in shares)


@on(BACKENDS)
def test_a_stored_key_stays_valid(variant):
    """Version 1, of LightSaber's first known answer. Never regenerate it."""
    stored = bytes.fromhex(Path(__file__).with_name("stored_key_v1.hex").read_text())
    record = known_records(LIGHTSABER)[0]
    assert unmasked(LIGHTSABER, stored) == record.sk
    assert shared_secrets(variant, LIGHTSABER, [(record.ct, stored)]) == [record.ss]
    (made,) = program(variant).run([masked.mask_key(LIGHTSABER, record.sk, masks(0), offset=3)])
    assert made.outputs == (stored,)


@on([HOST, M4])
def test_a_failed_draw_wipes_the_output_and_keeps_the_key(variant):
    scheme, driver = LIGHTSABER, program(variant)
    record, key, generator = known_records(scheme)[0], masked_keys(scheme)[0], masks("failing")
    (whole,) = driver.run([masked.decaps(scheme, record.ct, key, generator)])
    draws = range(whole.draws) if variant == HOST else [0, 1, 2, 3, 40, 150, whole.draws - 1]
    sources = [replace(generator, failing_draw=draw, failure_status=7) for draw in draws]
    results = driver.run([masked.decaps(scheme, record.ct, key, one) for one in [*sources, None]])
    assert [one.draws for one in results] == [*(draw + 1 for draw in draws), 0]
    assert {(one.status, one.outputs[0]) for one in results} == {(ERROR_RNG, bytes(32))}
    assert {unmasked(scheme, left) for left in {one.outputs[1] for one in results}} == {record.sk}


@each_saber
def test_a_failed_masking_leaves_nothing(scheme):
    sk = known_records(scheme)[0].sk
    sources = [replace(masks(0), failing_draw=draw) for draw in range(scheme.rank + 1)]
    results = program(HOST).run([masked.mask_key(scheme, sk, one) for one in [*sources, None]])
    nothing = bytes(masked.key_bytes(scheme))
    assert {(one.status, one.outputs) for one in results} == {(ERROR_RNG, (nothing,))}


def test_a_foreign_key_is_refused_and_left_alone():
    record, key = known_records(SABER)[0], masked_keys(SABER)[0]
    foreign = [flip(key, at, 1) for at in range(4)]
    foreign += [bytes(len(key)), masked_keys(LIGHTSABER)[0], record.sk]
    results = program(HOST).run([masked.decaps(SABER, record.ct, one, masks(0)) for one in foreign])
    expected = [(ERROR_MASKED_KEY, (bytes(32), one), 0) for one in foreign]
    assert [(one.status, one.outputs, one.draws) for one in results] == expected


def differing_calls(scheme):
    """Two keys and two sets of masks, with an accepted ciphertext and a rejected one."""
    ct = known_records(scheme)[0].ct
    return [masked.decaps(scheme, ct, masked_keys(scheme)[k], masks(k)) for k in (0, 1)]


def with_other_secrets(scheme, sk):
    """It keeps the public key."""
    other, end = known_records(scheme)[1].sk, scheme.rank * masked.SHARE_BYTES
    return other[:end] + sk[end : -masked.Z_BYTES] + other[-masked.Z_BYTES :]


@on([*DEFAULTS, PORTABLE, *STRATEGIES])
def test_no_shares_stay_on_the_stack(variant):
    record, driver = known_records(SABER)[0], program(variant)
    first = masked.decaps(SABER, record.ct, masked_keys(SABER)[0], masks(0))
    other_sk = with_other_secrets(SABER, record.sk)
    again = masked.mask_key(SABER, other_sk, masks(1))
    rejected = masked.decaps(SABER, record.ct, driver.run([again])[0].outputs[0], masks(1))
    calls = [first, rejected, masked.mask_key(SABER, record.sk, masks(2)), again]
    results = driver.run([again, *calls], stack=True)[1:]  # the first call may detect the CPU
    assert results[0].outputs[0] == record.ss != results[1].outputs[0]
    for one, other in (results[:2], results[2:]):
        differing = sum(a != b for a, b in zip(one.stack, other.stack, strict=True))
        assert differing <= (0 if CPUS[variant.cpu].bare_metal else 8)  # the driver keeps a time
        assert one.vectors == other.vectors
    message = sha3(kem.generators(SABER, record.seed)[1].supply)
    assert not any(secret[:8] in results[0].stack for secret in (record.ss, message))


@on([variant for variant in DEFAULTS + STRATEGIES if CPUS[variant.cpu].emulated])
def test_branches_and_addresses_do_not_depend_on_secrets(variant):
    driver, calls = program(variant), differing_calls(LIGHTSABER)
    if takes_plugins(driver.library.cpu.emulator[0]):
        first, second = digests(driver, calls)
    else:
        first, second = (trace.path for trace in driver.trace(calls))
    assert first == second


@pytest.mark.parametrize(
    ("variant", "limit"), [(M4, 16108), *zip(STRATEGIES[1:], (10560, 8504), strict=True)]
)
def test_the_stack_is_within_the_papers(variant, limit):
    (result,) = program(variant).run(differing_calls(SABER)[:1], stack=True)
    assert len(result.stack) <= limit


@each_saber
def test_the_sanitizers_report_nothing(scheme, monkeypatch):
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")
    record = known_records(scheme)[0]
    junk = masked.key_header(scheme).ljust(masked.key_bytes(scheme), b"\xff")
    cases = [(record.ct, masked_keys(scheme)[0]), (record.ct, junk)]
    assert shared_secrets(SANITIZED, scheme, cases, offset=7)[0] == record.ss
