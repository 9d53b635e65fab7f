"""ML-DSA in a user's project: NIST's names, bundles and `bench`."""

import functools
import re

import pytest
from click.testing import CliRunner

from ringmul.cli import main
from ringmul.lab.build import build
from ringmul.lab.cpus import CPUS
from ringmul.lab.schemes import MLDSA_SETS
from ringmul.lab.sources import ROOT
from ringmul.lab.tools import run
from support.builds import HOST, SUPPORT
from support.mldsa_cases import each_set, formatted, reference

PROGRAM = SUPPORT / "nist_signing_program.c"
FIRMWARE = ROOT / "examples/firmware"
BOARD = "-nostartfiles", "--specs=rdimon.specs", f"-T{FIRMWARE}/memory.ld", FIRMWARE / "board.c"
MLDSA44 = MLDSA_SETS[0]


@functools.cache
def expected_line(scheme):
    counted = bytes(number % 256 for number in range(5032))
    _, sk = reference(scheme).key_derive(counted[:32])
    message = formatted(counted[32:], counted[32:35])
    return (
        f"{scheme.title} {reference(scheme)._sign_internal(sk, message, counted[:32])[:32].hex()}\n"
    )


def output_of(source, scheme, folder, *flags):
    (folder / "main.c").write_text(source)
    paths = f"-I{ROOT}/include/ringmul/nist", f"-I{ROOT}/include", f"-I{folder}"
    strict = "-std=c99", "-Wall", "-Wundef", "-Wpedantic", "-Werror"
    inputs = f"-DRINGMUL_NIST_SCHEME={scheme.name}", folder / "main.c", build(HOST).archive
    run("cc", *strict, *paths, *flags, *inputs, "-o", folder / "main")
    return run(str(folder / "main"))


@each_set
def test_nists_names(scheme, tmp_path):
    assert output_of(PROGRAM.read_text(), scheme, tmp_path) == expected_line(scheme)


def test_pqcleans_prefix_and_nists_long_lengths(tmp_path):
    (tmp_path / "rng.h").write_text("int randombytes(uint8_t *output, size_t n);\n")
    source = re.sub(r"\b(?=crypto_sign|CRYPTO_)", "PQCLEAN_MLDSA44_CLEAN_", PROGRAM.read_text())
    found = output_of(source, MLDSA44, tmp_path, "-DLENGTH=unsigned long long")
    assert found == expected_line(MLDSA44)


@pytest.mark.parametrize(
    ("cpu", "options"),
    [("cortex-m4", ["--profile=size"]), ("cortex-m55", ["--scheme=mlkem512"])],
)
def test_a_bundle_signs(cpu, options, tmp_path):
    command = ["bundle", f"--output={tmp_path}", f"--cpu={cpu}", "--nist", "--scheme=ML-DSA-44"]
    assert CliRunner().invoke(main, [*command, *options]).exit_code == 0
    assert set(re.findall(r"ringmul_mldsa(\d\d)_", (tmp_path / "ringmul.h").read_text())) == {"44"}
    flags = f"-mcpu={cpu}", "-mfloat-abi=hard", "-Wall", "-Wundef", "-Werror", f"-I{tmp_path}"
    sources = *tmp_path.glob("*.[cS]"), PROGRAM
    run("arm-none-eabi-gcc", *flags, *BOARD, *sources, "-o", tmp_path / "main")
    assert run(*CPUS[cpu].emulator, tmp_path / "main") == expected_line(MLDSA44)


def test_bench_shows_each_operation_and_the_expanded_keys():
    command = "bench --scheme ML-DSA-44 --by operation --by expanded"
    shown = CliRunner().invoke(main, command.split(), catch_exceptions=False).stdout
    for operation in "keypair", "sign", "verify", "sign_expanded", "verify_expanded":
        assert re.search(rf"mldsa44_{operation} +[\d,]+", shown)
    assert "24,688" in shown
