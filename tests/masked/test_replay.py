"""The replay computes what Unicorn does, and takes the samples that the manual lists."""

from pathlib import Path

import numpy as np
import pytest

from ringmul.lab.build import Variant
from ringmul.lab.leakage import thumb
from ringmul.lab.leakage.emulator import RAM, STACK_BYTES, Routine, firmware
from ringmul.lab.leakage.replay import LANES, Replay, route_of
from ringmul.lab.leakage.script import script_of
from ringmul.lab.leakage.welch import Sums
from ringmul.lab.schemes import SCHEMES
from ringmul.lab.tools import LabError

ROWS = np.random.default_rng(0).integers(256, size=(LANES + 37, 64), dtype=np.uint8)


def routine(name):
    source = Path(__file__).with_name("instructions.S")
    program = firmware(Variant("cortex-m4", family="masked"), SCHEMES["saber"], source)
    return Routine(program, f"leakage_{name}", 0)


def test_every_known_instruction_agrees_with_unicorn():
    extremes = np.random.default_rng(1).choice(np.uint8([0, 0x7F, 0x80, 0xFF]), (20, 64))
    for row in (*ROWS[:20], *extremes):
        route, _ = route_of(routine("instructions"), np.vstack([row, ROWS[:40]]))
    mnemonics = {one.mnemonic.partition(".")[0] for one in route.instructions}
    shifts = set(thumb.SHIFTS)  # which may be listed as moves
    assert {*thumb.UNARY, *thumb.BINARY, *thumb.SUMS, *thumb.COMPARISONS} - shifts <= mnemonics


def test_a_wrong_result_is_refused_with_its_instruction(monkeypatch):
    monkeypatch.setitem(thumb.BINARY, "smlad", thumb.BINARY["smladx"])
    with pytest.raises(LabError, match=r"registers differ from Unicorn's, in .*: smlad r9"):
        route_of(routine("instructions"), ROWS[:2])


@pytest.mark.parametrize("fill", [0, 0xFF])
def test_a_carry_out_of_a_shift_is_refused_whatever_its_value(fill):
    with pytest.raises(LabError, match=r"registers differ from Unicorn's, in .*: adc"):
        route_of(routine("shifted_carry"), np.full((2, 4), fill, np.uint8))


def test_a_wrong_store_is_refused(monkeypatch):
    access = thumb.Translator._access

    def whole_words(self, name, registers, address, size):
        return access(self, name, registers, address, 4)

    monkeypatch.setattr(thumb.Translator, "_access", whole_words)
    with pytest.raises(LabError, match="memory differs from Unicorn's"):
        route_of(routine("copy"), ROWS[:2])


def samples_of_copy(row):
    word, cell = int.from_bytes(row[:4], "little"), int.from_bytes(row[7:9], "little")
    half, pointer = word & 0xFFFF, RAM + STACK_BYTES
    load, r1, r0 = [word, word], [word, word ^ pointer + len(row)], [0, pointer]
    return [one.bit_count() for one in (*load, *r1, half, half, half ^ word, half ^ cell, *r0)]


def test_the_sums_are_those_of_the_listed_samples():
    script = script_of(routine("copy"), ROWS[:2])
    sums, replay = Sums.empty(len(script), len(script.values)), Replay(script.route, 64)
    for batch in ROWS[:LANES], ROWS[LANES:-1], ROWS[-1:]:
        replay.record(batch, sums)
    traces = np.array([samples_of_copy(bytes(row)) for row in ROWS])
    powers = np.stack([(traces**power).sum(axis=0) for power in range(1, 5)], axis=1)
    assert sums.traces == len(ROWS)
    assert sums.low_powers.tolist() == powers[:, :2].tolist()
    assert sums.high_powers.tolist() == powers[[0, 2, 4, 8], 2:].tolist()
