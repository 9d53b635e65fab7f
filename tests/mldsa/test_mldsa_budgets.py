"""The stack and flash that the manual promises, for ML-DSA and for the profile `size`."""

import pytest

from ringmul.lab import elf, kem, signing
from ringmul.lab.build import Variant, build
from ringmul.lab.measure import flash_bytes
from ringmul.lab.program import program
from ringmul.lab.schemes import MLDSA_SETS, SCHEMES
from support.audit import broken_rules
from support.builds import known_records, on, schemes_of
from support.leftovers import leftovers
from support.mldsa_cases import SIZE, SMALL, STACK, each_set
from support.secret_pairs import calls_with_all_secrets

KIB = 1024
STACK_LIMITS = {  # of key generation, each set's signing, and verification
    Variant("cortex-m4"): (13312, (44824, 68880, 107792), 11936),
    STACK: (4408, (5088, 6624, 8152), 2696),
    SIZE: (5120, (6144, 7680, 9216), 3072),
}


def stacks(variant, calls):
    return [len(result.stack) for result in program(variant).run(calls, stack=True)]


def stacks_of(variant, scheme):
    return stacks(variant, signing.usual_calls(program(variant), scheme))


@on(list(STACK_LIMITS))
@each_set
def test_stack(variant, scheme):
    keypair, sign, verify = stacks_of(variant, scheme)
    for_keypair, for_signing, for_verifying = STACK_LIMITS[variant]
    assert keypair <= for_keypair
    assert sign <= for_signing[MLDSA_SETS.index(scheme)]
    assert verify <= for_verifying


@each_set
def test_the_size_profile_verifies_in_8_kib_of_flash(scheme):
    assert 0 < elf.flash_bytes(elf.needed_by(build(SIZE), [scheme.symbol("verify")])) <= 8 * KIB


@pytest.mark.parametrize("cpu", ["cortex-m3", "cortex-m4", "cortex-m55"])
@each_set
def test_a_default_set_adds_at_most_40_kib(cpu, scheme):
    assert 0 < flash_bytes(program(Variant(cpu)), scheme) <= 40 * KIB


def test_the_size_profile_has_every_kem_and_a_small_ml_kem():
    driver, mlkem768 = program(SIZE), SCHEMES["mlkem768"]
    for scheme in schemes_of(SIZE):
        assert list(kem.compare(driver, scheme, known_records(scheme)[:1], offset=1)) == []
    assert 0 < flash_bytes(driver, mlkem768) <= 8 * KIB
    assert max(stacks(SIZE, kem.calls_of(mlkem768, known_records(mlkem768)[0]))) <= 4 * KIB
    assert leftovers(driver, calls_with_all_secrets(SIZE, mlkem768)) == set()


@on(SMALL)
def test_the_small_builds_keep_the_rules(variant):
    assert broken_rules(build(variant), build(variant).archive) == {}
