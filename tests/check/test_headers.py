"""A header cannot promise more than the checker proves."""

import functools
import re
import shutil

import pytest

from check.kernels import exported, proved
from ringmul.check import headers
from ringmul.check.contracts import mlkem, saber
from ringmul.check.errors import CheckError, Refusal
from ringmul.lab.sources import ROOT
from ringmul.verify import assembly_proof
from ringmul.verify.objects import image_of
from support.commands import run

MLKEM, SABER = "mlkem/helium/ring", "saber/helium/ntt32"
SHIPPED = assembly_proof.shipped()
# The set, its routine, a change to a bound in its comment, and the refusal.
CHANGES = [
    (MLKEM, "mlkem_forward", "reads", [-26632, 26632], r"covers only \[-3328, 3328\]"),
    (MLKEM, "mlkem_forward", "writes", [-9000, 9000], r"a is left in .* but the proof finds"),
    (MLKEM, "mlkem_reduce", "writes", [0, 3327], r"finds \[0, 3328\]"),
    (MLKEM, "mlkem_pack", "reads", [0, 4095], r"covers only \[0, 3328\]"),
    (SABER, "ntt32_forward", "reads", [0, 65535], r"covers only \[0, 8191\]"),
    (SABER, "ntt32_prepare", "reads", [-6, 6], r"covers only \[-5, 5\]"),
    (SABER, "ntt32_inverse", "writes", [0, 4095], r"finds \[0, 8191\]"),
]


@functools.cache
def image(name):
    return image_of(*SHIPPED[name][:2])


def changed(header, routine, verb, bound):
    """Change the first bound of that kind in a routine's comment."""
    head, name, rest = header.read_text().partition(f"ringmul_{routine}(")
    head, opening, comment = head.rpartition("/*")
    comment, count = re.subn(rf"{verb} \[.*?\]", f"{verb} {bound}", comment, count=1)
    assert count == 1
    return head + opening + comment + name + rest


@pytest.mark.parametrize(("name", "routine", "verb", "bound", "reason"), CHANGES)
def test_a_changed_bound_is_refused(name, routine, verb, bound, reason, tmp_path):
    def check(header):
        declared = headers.declarations([header], image(name).functions)
        headers.check_declarations(declared, image(name), "helium", {}, proved(name)[0])

    (header,) = assembly_proof.headers_of(SHIPPED[name].file)
    check(header)
    (path := tmp_path / "changed.h").write_text(changed(header, routine, verb, bound))
    with pytest.raises(Refusal, match=f"{routine}.*{reason}"):
        check(path)


def test_the_command_reads_theheaders_of(tmp_path, monkeypatch):
    name = "saber/helium/codec"
    ring = shutil.copytree(ROOT / "src/ring/saber", tmp_path / "saber")
    header = ring / "generated/codec.h"
    header.write_text(changed(header, "saber_sample10", "writes", [-4, 4]))
    copy = {name: SHIPPED[name]._replace(file=ring / "helium/generated/codec.S")}
    monkeypatch.setattr("ringmul.cli.check.shipped", lambda: copy)
    result = run("check")
    assert (result.exit_code, "but the proof finds [-5, 5]" in result.stdout) == (1, True)


def test_a_bound_that_cannot_be_read_is_an_error(tmp_path):
    (header,) = assembly_proof.headers_of(SHIPPED[MLKEM].file)
    (path := tmp_path / "changed.h").write_text(changed(header, "mlkem_forward", "reads", "8q"))
    with pytest.raises(CheckError, match="does not give ringmul_mlkem_forward its bounds"):
        headers.declarations([path], image(MLKEM).functions)


@pytest.mark.parametrize("name", [one for one in SHIPPED if one.startswith(("mlkem/", "saber/"))])
def test_every_routine_of_a_ring_with_bounds_is_declared(name):
    file = SHIPPED[name].file
    routines = set(exported(file))
    assert headers.declarations(assembly_proof.headers_of(file), routines).keys() == routines


def test_the_bounds_in_words_are_those_of_the_contracts():
    def words(ring):
        return " ".join((ROOT / f"src/ring/{ring}/ring.h").read_text().replace("\n *", "").split())

    assert (mlkem.TERMS, mlkem.REDUCED) == (4, (0, mlkem.Q - 1))
    for sentence in (
        "a transform is in [0, q), or comes from `forward` or `unpack`.",
        "a sum is up to four products added to zero. With b in [0, q) they may instead",
    ):
        assert sentence in words("mlkem")
    for sentence in (
        f"stays at most {saber.SMALL.sum_of_bounds}, with at most {saber.TERMS} terms.",
        f"/* |s| <= {saber.SMALL.range.high}. ",
        f"/* a is in [0, {saber.UNSIGNED.range.high + 1}). */",
        f"/* r = sum, in [0, {1 << saber.BITS}). ",
    ):
        assert sentence in words("saber")
