"""Programs written for pqm4, PQClean or NIST's reference code."""

import re

import pytest

from ringmul.lab.build import build
from ringmul.lab.schemes import SCHEMES
from ringmul.lab.sources import ROOT
from ringmul.lab.tools import LabError, run
from support.builds import HOST, each_scheme
from support.nist import NIST_PROGRAM, expected_line

SOURCE = NIST_PROGRAM.read_text()
MLKEM768 = SCHEMES["mlkem768"]


def output_of(source, folder, *flags):
    (folder / "main.c").write_text(source)
    paths = f"-I{ROOT}/include/ringmul/nist", f"-I{ROOT}/include", f"-I{folder}"
    inputs = folder / "main.c", build(HOST).archive
    run("cc", "-std=c99", "-Wall", "-Werror", *paths, *flags, *inputs, "-o", folder / "main")
    return run(str(folder / "main"))


@each_scheme
def test_each_set(scheme, tmp_path):
    choice = f"-DRINGMUL_NIST_SCHEME={scheme.name}"
    assert output_of(SOURCE, tmp_path, choice) == expected_line(scheme)


def test_pqcleans_prefixes_and_its_renamed_generator(tmp_path):
    (tmp_path / "randombytes.h").write_text(
        "#define randombytes PQCLEAN_randombytes\nint randombytes(uint8_t *output, size_t n);\n"
    )
    source = re.sub(r"(?<!#if )\b(?=crypto_kem_|CRYPTO_)", "PQCLEAN_MLKEM768_CLEAN_", SOURCE)
    assert output_of(source, tmp_path, "-DRINGMUL_NIST_SCHEME=mlkem768") == expected_line(MLKEM768)


@pytest.mark.parametrize(
    ("macro", "namespace", "separator"),
    [
        ("MUPQ_NAMESPACE", "", ""),
        ("MUPQ_NAMESPACE", "PQCLEAN_MLKEM768_CLEAN_", ""),
        ("MUPQ_NAMESPACE", "PQCLEAN_MLKEM768_M4F_", ""),
        ("PQCLEAN_NAMESPACE", "PQCLEAN_MLKEM768_CLEAN", "_##"),
    ],
)
def test_names_pasted_to_a_namespace(macro, namespace, separator, tmp_path):
    """As in pqm4's and PQClean's tests, each name is expanded before it is pasted."""
    pasting = (
        f"#define PASTE(x, y) x##{separator}y\n#define JOIN(x, y) PASTE(x, y)\n"
        f"#define OWN(name) JOIN({macro}, name)\n"
    )
    source = re.sub(r"(?<!#if )\b((?:crypto_kem|CRYPTO)_\w+)", r"OWN(\1)", SOURCE)
    source = source.replace("#if CRYPTO_BYTES != 32", "#if 0") if namespace else source
    flags = "-DRINGMUL_NIST_SCHEME=mlkem768", f"-D{macro}={namespace}", "-Wundef", "-Wpedantic"
    assert output_of(pasting + source, tmp_path, *flags) == expected_line(MLKEM768)


def test_a_generator_that_returns_nothing(tmp_path):
    source = SOURCE.replace("int randombytes", "void randombytes").replace("return failing;", "")
    source = source.replace("sk) == 0", "sk) != 0")
    flags = "-DRINGMUL_NIST_SCHEME=mlkem768", "-DRINGMUL_NIST_VOID_RANDOMBYTES"
    assert output_of(source, tmp_path, *flags) == expected_line(MLKEM768)


def test_a_missing_choice_is_named(tmp_path):
    with pytest.raises(LabError, match="define RINGMUL_NIST_SCHEME"):
        output_of(SOURCE, tmp_path)
