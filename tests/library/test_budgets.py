"""Cycles, stack and flash stay within what is recorded, and what the manual promises."""

import random

import pytest

from ringmul.lab import kem
from ringmul.lab.build import Variant
from ringmul.lab.measure import flash_bytes
from ringmul.lab.products import random_products
from ringmul.lab.program import program
from ringmul.lab.schemes import SABER_SETS, SCHEMES
from support.budgets import CORES, costs, over_budget
from support.builds import known_records

KIB = 1024


@pytest.mark.parametrize("cpu", CORES)
def test_no_figure_passes_its_budget(cpu):
    """After a change that is worth its cost, `make budgets` records the new figures."""
    assert over_budget(cpu, costs(Variant(cpu))) == {}


def test_each_kind_of_budget_can_be_passed():
    slow = Variant("cortex-m3", backend="portable", multiplier="ntt32")
    large = Variant("cortex-m3", multiplier="nussbaumer", strategy="A", family="saber")
    passed = over_budget("cortex-m3", costs(slow, ["saber"])) | over_budget(
        "cortex-m55", costs(large, ["saber"])
    )
    assert {kind for _, _, kind in passed} == {"cycles", "stack", "flash"}


def deepest_stack(variant, calls):
    return max(len(result.stack) for result in program(variant).run(calls, stack=True))


@pytest.mark.parametrize(
    ("cpu", "profile", "name", "limit"),
    [
        ("cortex-m55", "", "firesaber", 12 * KIB),
        ("cortex-m55", "", "mlkem1024", 14 * KIB),
        ("cortex-m4", "", "saber", 6644),
        ("cortex-m3", "", "saber", 6780),
        ("cortex-m4", "stack", "saber", 3788),
        ("cortex-m3", "stack", "saber", 3924),
        ("cortex-m4", "stack", "mlkem768", 3 * KIB),
        ("cortex-m55", "stack", "mlkem768", 3 * KIB),
    ],
)
def test_stack(cpu, profile, name, limit):
    scheme = SCHEMES[name]
    variant = Variant(cpu, profile=profile, family=scheme.family if profile else "")
    assert deepest_stack(variant, kem.calls_of(scheme, known_records(scheme)[0])) <= limit


@pytest.mark.parametrize("multiplier", ["ntt32", "ntt-hybrid"])
def test_a_product_on_the_cortex_m4_works_in_1536_bytes(multiplier):
    """Those are the 512 bytes of the result and 1,024 of stack. Saved registers come on top,
    and so does the margin of the wipe."""
    variant = Variant("cortex-m4", multiplier=multiplier, strategy="D", family="saber")
    calls = random_products(random.Random(0), SABER_SETS)[:1]
    assert 1024 <= deepest_stack(variant, calls) <= 1024 + 64 + 224


@pytest.mark.parametrize(
    ("cpu", "family", "limit"),
    [
        *((cpu, "saber", 32 * KIB) for cpu in ("cortex-m3", "cortex-m4", "cortex-m55")),
        ("cortex-m4", "mlkem", 24 * KIB),
        ("cortex-m55", "mlkem", 32 * KIB),
        *((cpu, "ntru", 64 * KIB) for cpu in ("cortex-m3", "cortex-m4", "cortex-m55")),
    ],
)
def test_flash(cpu, family, limit):
    schemes = [scheme for scheme in SCHEMES.values() if scheme.family == family]
    assert 0 < max(flash_bytes(program(Variant(cpu)), scheme) for scheme in schemes) <= limit
