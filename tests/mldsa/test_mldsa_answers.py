"""Every build agrees with dilithium-py, through every way in."""

import hashlib

from ringmul.lab import signing
from ringmul.lab.program import program
from ringmul.lab.protocol import Generator
from support.builds import on
from support.mldsa_cases import BUILDS, each_set, formatted, outcomes, reference, seeded_case


@on(BUILDS)
@each_set
def test_seeded_cases_agree_at_any_alignment(variant, scheme):
    calls, expected = [], []
    for number, offset in enumerate((0, 1, 2, 7, 20)):
        case = seeded_case(scheme, number)
        generator = Generator(case.rnd) if number else None
        calls += [
            signing.keypair(scheme, Generator(case.seed) if number & 1 else case.seed, offset),
            signing.sign(scheme, case.message, case.sk, generator, offset),
            signing.verify(scheme, case.signature, case.message, case.pk, offset),
        ]
        expected += [(0, case.pk, case.sk), (0, case.signature), (0,)]
    calls += [
        signing.derive_public_key(scheme, case.sk, 3),
        signing.check_secret_key(scheme, case.sk),
    ]
    assert outcomes(program(variant), calls) == [*expected, (0, case.pk), (0,)]


@on(BUILDS)
@each_set
def test_mu_and_expanded_keys_give_the_same_signatures(variant, scheme):
    driver = program(variant)
    for number in (0, 1):
        case = seeded_case(scheme, number)
        expansions = [
            signing.expand_public_key(scheme, case.pk, number),
            signing.expand_secret_key(scheme, case.sk, number),
        ]
        (_, pk), (_, sk) = outcomes(driver, expansions)
        mu = signing.formatted(case.tr, formatted(case.data, case.context))
        calls = []
        for message, public, secret in (
            (mu, case.pk, case.sk),
            (mu, pk, sk),
            (case.message, pk, sk),
        ):
            calls += [
                signing.sign(scheme, message, secret, Generator(case.rnd) if number else None),
                signing.verify(scheme, case.signature, message, public),
                signing.verify(scheme, seeded_case(scheme, 2).signature, message, public),
            ]
        assert outcomes(driver, calls) == [(0, case.signature), (0,), (-5,)] * 3


@on(BUILDS)
@each_set
def test_a_digest_is_signed_with_its_hash_named(variant, scheme):
    case = seeded_case(scheme, 3)
    message = signing.prehashed("SHA2-512", case.data, case.context)
    sha512 = bytes.fromhex("0609608648016503040203")
    prefixed = b"\1\1" + case.context + sha512 + hashlib.sha512(case.data).digest()
    same = signing.formatted(case.tr, prefixed)
    calls = [
        signing.sign(scheme, one, case.sk, generator)
        for generator in (None, Generator(case.rnd))
        for one in (message, same)
    ]
    plain, plain_again, hedged, hedged_again = outcomes(program(variant), calls)
    assert plain == plain_again != hedged == hedged_again
    if variant == BUILDS[0]:
        assert reference(scheme)._verify_internal(case.pk, prefixed, hedged[1])
    others = signing.prehashed("SHA3-512", case.data, case.context), case.message
    renamed = signing.digest(10, message.parts[1], case.context)
    checks = [
        signing.verify(scheme, hedged[1], one, case.pk) for one in (message, renamed, *others)
    ]
    assert outcomes(program(variant), checks) == [(0,), (-5,), (-5,), (-5,)]
