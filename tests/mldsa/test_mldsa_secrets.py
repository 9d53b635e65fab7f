"""What ML-DSA's secrets steer, and what they leave behind. test_taint.py and test_compilers.py
have more."""

import random

from ringmul.lab import signing
from ringmul.lab.program import program
from ringmul.lab.protocol import Generator
from ringmul.lab.schemes import MLDSA_SETS
from support.builds import TRACED, on
from support.leftovers import leftovers
from support.mldsa_cases import BUILDS, SMALL, each_set, outcomes, seeded_case
from support.mldsa_secrets import calls_with_all_secrets, calls_with_one_trace
from support.traces import differences

MLDSA44, MLDSA65, _ = MLDSA_SETS
EMULATED = [one for one in BUILDS if one in TRACED or (one in SMALL and one.cpu != "host")]


@on(BUILDS)
@each_set
def test_nothing_is_left_on_the_stack_or_in_registers(variant, scheme):
    driver, calls = program(variant), calls_with_all_secrets(scheme)
    for case in seeded_case(scheme, 1), seeded_case(scheme, 2):
        ((_, expanded),) = outcomes(driver, [signing.expand_secret_key(scheme, case.sk)])
        calls.append(signing.sign(scheme, signing.whole(b"message"), expanded, Generator(case.rnd)))
    assert leftovers(driver, calls) == set()


@on(EMULATED)
def test_secrets_steer_no_branch_or_address(variant):
    """The two sets have every kernel between them."""
    for scheme in MLDSA44, MLDSA65:
        assert differences(program(variant), calls_with_one_trace(scheme)) == set()


def test_both_checks_see_what_verification_does_not_hide():
    driver, case = program(SMALL[0]), seeded_case(MLDSA44, 1)
    other = random.Random(0).randbytes(32) + case.signature[32:]
    calls = [
        signing.verify(MLDSA44, other, case.message, seeded_case(MLDSA44, n).pk) for n in (1, 2)
    ]
    assert ("ringmul_mldsa44_verify", "stack") in leftovers(driver, calls)
    assert differences(driver, calls)
