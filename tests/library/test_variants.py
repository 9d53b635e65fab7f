"""Each build runs the code that was asked for."""

import pytest

from ringmul.lab.build import Variant
from ringmul.lab.cpus import host_backend
from ringmul.lab.sources import ROOT
from ringmul.lab.tools import run
from ringmul.lab.variants import identity, multipliers, rows
from support.builds import DEFAULTS, EVERY, EXPECTED, on


@on(EVERY)
def test_the_build_names_its_choices(variant):
    assert EXPECTED[variant].items() <= identity(variant)._asdict().items()


@pytest.mark.parametrize(
    ("family", "field"), [("saber", "multiplier"), ("ntru", "ntru_multiplier")]
)
def test_every_row_of_a_table_is_tested(family, field):
    """Only a host with AVX2 can run that back end."""
    listed = {
        (backend, multiplier)
        for backend, offered in multipliers(family).items()
        for multiplier in offered
        if backend != "avx2" or host_backend() == "avx2"
    }
    assert listed <= {(what["backend"], what.get(field)) for what in EXPECTED.values()}


@pytest.mark.parametrize(
    ("cpu", "backend"),
    [
        ("cortex-m3", "armv7m"),
        ("cortex-m4", "armv7em"),
        ("cortex-m55", "helium"),
        ("cortex-a72", "neon"),
    ],
)
def test_each_core_gets_its_tuned_code(cpu, backend):
    assert identity(Variant(cpu)).backend == backend


@on(DEFAULTS)
@pytest.mark.parametrize(("profile", "strategy"), [("", "A"), ("stack", "D")])
def test_a_profile_takes_the_default_of_the_table(variant, profile, strategy):
    built = identity(Variant(variant.cpu, profile=profile, family="saber" * bool(profile)))
    defaults = [
        row.multiplier
        for row in rows("saber")
        if row.backend == built.backend and (profile or "speed") in row.default_for
    ]
    assert ([built.multiplier], built.strategy) == (defaults, strategy)


@pytest.mark.parametrize(
    ("flags", "backend"),
    [
        ("-mcpu=cortex-m33+nodsp -mfloat-abi=soft", "armv7m"),
        ("-mcpu=cortex-m55+nomve -mfloat-abi=hard", "armv7em"),
    ],
)
def test_a_projects_own_flags_choose_the_back_end(flags, backend, tmp_path):
    toolchain = [
        "-DCMAKE_SYSTEM_NAME=Generic",
        "-DCMAKE_C_COMPILER=arm-none-eabi-gcc",
        "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY",
        "-DCMAKE_BUILD_TYPE=Debug",
        f"-DCMAKE_C_FLAGS=-mthumb {flags}",
    ]
    assert f"BACKEND={backend} " in run("cmake", "-S", ROOT, "-B", tmp_path, *toolchain)
    run("cmake", "--build", tmp_path)
