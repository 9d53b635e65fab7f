"""Scheduling, pipelining and allocation keep a program's meaning."""

import random
import struct

import pytest

from ringmul.generate.machine.allocate import OutOfRegistersError
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.emit import assembly_file, comment
from ringmul.generate.machine.finish import Schedules, finish
from ringmul.generate.sets import TARGETS
from ringmul.isa.helium import VADD, VEOR, VLDRW, VMLA, VMUL, VSTRW, VSUB
from ringmul.lab.build import Variant
from ringmul.lab.program import program
from ringmul.lab.protocol import Buffer, Call

M55 = TARGETS["cortex-m55"]
ITERATIONS, SPAN, MASK = 6, 4, 0xFFFFFFFF
OPERATIONS = [
    (VADD["i32"], lambda a, b: a + b),
    (VSUB["i32"], lambda a, b: a - b),
    (VMUL["i32"], lambda a, b: a * b),
    (VEOR, lambda a, b: a ^ b),
]


def random_loop(name, source):
    """A loop whose iterations overlap in memory, and the same in Python on one lane."""
    code, steps = Code(name, ""), []
    data = code.pointer_argument("data")
    with code.loop("random", ITERATIONS):
        values = [code(VLDRW, data.at(16 * k)) for k in range(2)]
        steps += [("load", k, k) for k in range(2)]
        for _ in range(14):
            slot, a, b = source.randrange(SPAN), *source.choices(range(len(values))[-3:], k=2)
            kind = source.choice(["load", "store", "mla", *OPERATIONS])
            steps.append((kind, slot, len(values)) if kind == "load" else (kind, slot, a, b))
            if kind == "load":
                values.append(code(VLDRW, data.at(16 * slot)))
            elif kind == "store":
                code(VSTRW, values[a], data.at(16 * slot))
            elif kind == "mla":
                code(VMLA["s32"], values[a], values[b], code.constant(slot + 2))
            else:
                values.append(code(kind[0], values[a], values[b]))
        code(VSTRW, values[-1], data.at(step=16))
        steps.append(("store", 0, len(values) - 1, 0))

    def model(memory):
        for base in range(ITERATIONS):
            lanes = []
            for kind, slot, *operands in steps:
                if kind == "load":
                    lanes.append(memory[base + slot])
                elif kind == "store":
                    memory[base + slot] = lanes[operands[0]]
                elif kind == "mla":
                    lanes[operands[0]] = lanes[operands[0]] + lanes[operands[1]] * (slot + 2) & MASK
                else:
                    lanes.append(kind[1](*(lanes[k] for k in operands)) & MASK)
        return memory

    return code.finish(), model


def test_random_pipelined_loops_compute_what_was_written(tmp_path):
    source = random.Random(0)
    loops = [random_loop(f"loop{index}", source) for index in range(24)]
    finished = [finish(function, M55, Schedules()) for function, _ in loops]
    assert sum(any(one.early for one in f.schedules) for f in finished) > len(loops) // 3
    (tmp_path / "loops.S").write_text(assembly_file("", finished, M55))
    words = [source.getrandbits(32) for _ in range(4 * (ITERATIONS + SPAN))]
    layout = struct.Struct(f"<{len(words)}I")
    calls = [Call(f.name, (Buffer(layout.pack(*words), writable=True),)) for f, _ in loops]
    results = program(Variant("cortex-m55"), tmp_path / "loops.S").run(calls)
    for (_, model), result in zip(loops, results, strict=True):
        got = list(layout.unpack(result.outputs[0]))
        assert [got[lane::4] for lane in range(4)] == [model(words[lane::4]) for lane in range(4)]


def test_nine_live_vectors_are_refused():
    code = Code("nine", "")
    data = code.pointer_argument("data")
    values = [code(VLDRW, data.at())]
    for _ in range(8):
        values.append(code(VADD["i32"], values[-1], values[-1]))
    total = code(VADD["i32"], values[-1], values[-2])
    for value in reversed(values):
        total = code(VEOR, total, value)
    code(VSTRW, total, data.at())
    with pytest.raises(OutOfRegistersError):
        finish(code.finish(), M55, Schedules())


def test_an_offset_out_of_reach_is_refused():
    code = Code("far", "")
    code(VLDRW, code.pointer_argument("data").at(512))
    with pytest.raises(ValueError, match="cannot encode offset 512"):
        finish(code.finish(), M55, Schedules())


def test_text_cannot_end_its_comment():
    assert comment("a */ b").count("*/") == 1
