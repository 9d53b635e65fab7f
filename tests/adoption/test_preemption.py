"""The library in two tasks of an RTOS, with a tick every few hundred instructions."""

import subprocess

import pytest

from ringmul.lab.build import Variant, build
from ringmul.lab.sources import ROOT
from ringmul.lab.tools import run
from support.builds import SUPPORT

FIRMWARE = ROOT / "examples/firmware"


def report_of(cpu, folder, *flags):
    library, script = build(Variant(cpu)), folder / "memory.ld"
    script.write_text((FIRMWARE / "memory.ld").read_text().replace("128K", "256K"))
    board = "-nostartfiles", "--specs=rdimon.specs", f"-T{script}", "-Wl,--gc-sections"
    sources = SUPPORT / "preempted.c", FIRMWARE / "board.c", library.archive
    run(library.compiler, *library.flags, "-O1", *flags, *board, *sources, "-o", folder / "tasks")
    # With -icount, time is the count of instructions, so every run is the same.
    command = [*library.cpu.emulator, folder / "tasks", "-icount", "shift=0"]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, check=False).stdout


@pytest.mark.parametrize("cpu", ["cortex-m3", "cortex-m4", "cortex-m55"])
def test_preemption_changes_no_result(cpu, tmp_path):
    verdict, _, ticks, _ = report_of(cpu, tmp_path).split()
    assert verdict == "same"
    assert int(ticks) > 10_000


@pytest.mark.parametrize(
    ("cpu", "fault"), [("cortex-m55", "FORGETS_THE_FPU"), ("cortex-m4", "KEEPS_DATA_BELOW_SP")]
)
def test_a_planted_fault_shows(cpu, fault, tmp_path):
    assert report_of(cpu, tmp_path, f"-D{fault}").startswith("different")
