"""Ring's C code on its own: on other CPUs, under sanitizers, and with secrets tracked."""

import platform
import re
from pathlib import Path

import pytest

from ringmul.lab.cpus import host_backend
from ringmul.lab.sources import ROOT
from ringmul.lab.tools import LabError, run

SOURCES = [
    Path(__file__).with_name("ring_paths.c"),
    *sorted(ROOT.glob("binding/ring/*.c")),
    ROOT / "src/base/wipe.c",
]
VALGRIND = "valgrind", "-q", "--error-exitcode=99"
RELEASE = "-O3"  # as pip builds it


def build(folder, compiler, *flags):
    includes = [f"-I{ROOT / name}" for name in ("include", "src")]
    run(compiler, *flags, *includes, *SOURCES, "-o", folder / "program")
    return folder / "program"


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_no_secret_steers_a_branch_an_address_or_a_division(compiler, tmp_path):
    program = build(tmp_path, compiler, RELEASE, "-DTAINT")
    assert run(*VALGRIND, program).strip() == host_backend()
    with pytest.raises(LabError, match="depends on uninitialised"):
        run(*VALGRIND, program, "leak")

    functions = re.split(r"\n\n", run("objdump", "-d", "--no-show-raw-insn", program))
    dividing = {
        re.search(r"<(\w+)", text)[1] for text in functions if re.search(r"\t[isu]?div", text)
    }
    public = "\n".join(path.read_text() for path in (SOURCES[0], ROOT / "binding/ring/plan.c"))
    assert "ring_plan_new" in dividing
    assert all(re.search(rf"^\w.*\b{name}\(.*(\n.*)?{{$", public, re.M) for name in dividing)

    if platform.machine() == "x86_64":
        assert run("qemu-x86_64", "-cpu", "Nehalem", program) == "portable\n"


def test_sanitizers(tmp_path):
    flags = "-fsanitize=address,undefined", "-fno-sanitize-recover=all"
    assert run(build(tmp_path, "gcc", *flags)).strip() == host_backend()


def test_neon(tmp_path):
    program = build(tmp_path, "aarch64-linux-gnu-gcc", RELEASE, "-static")
    assert run("qemu-aarch64", "-cpu", "cortex-a72", program) == "neon\n"
