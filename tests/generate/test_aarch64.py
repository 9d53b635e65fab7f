"""AArch64 forms assemble alike everywhere, and the machine layer keeps a program's meaning."""

import random
import re
import struct
import subprocess

import pytest

from ringmul.generate.machine.aarch64_builder import AArch64Code
from ringmul.generate.machine.allocate import OutOfRegistersError
from ringmul.generate.machine.code import Condition, Iterations, Lane, Register, Shifted
from ringmul.generate.machine.emit import assembly_file
from ringmul.generate.machine.finish import Schedules, finish
from ringmul.generate.sets import TARGETS
from ringmul.isa import aarch64, neon
from ringmul.isa.forms import Bank, Form
from ringmul.lab import elf
from ringmul.lab.assembly import shipped

A72 = TARGETS["cortex-a72"]
GCC = "aarch64-linux-gnu-gcc"
ASSEMBLERS = {
    "gnu": [GCC, "-Wa,--fatal-warnings"],
    "clang": ["clang", "--target=aarch64-linux-gnu"],
    "apple": ["clang", "--target=arm64-apple-macos11"],
}


def source(*functions, effort=0):
    schedules = Schedules(effort=effort)
    return assembly_file("test", [finish(one, A72, schedules) for one in functions], A72)


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, timeout=60, **options).stdout


def every_form():
    for module in (aarch64, neon):
        for form in vars(module).values():
            if isinstance(form, Form):
                yield from [form[name] for name in form.types.split()] or [form]
    yield from (form["w"] for form in (aarch64.ADD, aarch64.LDR, aarch64.STP, aarch64.UBFX))


def constant_for(form):
    if form.mnemonic in ("mvn", "neg"):
        return Shifted(Register(Bank.CORE), "lsl", 3)
    if form.reads_flags:
        return Condition.LO
    return 0 if form.mnemonic.startswith(("cm", "movi")) or "lsl" in (form.syntax or "") else 1


def test_every_form_is_encoded_alike_by_three_assemblers(tmp_path):
    code = AArch64Code("forms", "")
    memory = code.pointer_argument("memory")
    code.table("data", [1 << 63, 2], 8)
    forms = [form for form in every_form() if form is not aarch64.ADRP]
    for form in forms:
        code.section()
        operands = [Register(slot.bank) if slot.bank else constant_for(form) for slot in form.slots]
        for k, slot in enumerate(form.slots):
            operands[k] = Lane(operands[k], 1) if slot.lane else operands[k]
        if form.access:
            operands[-1] = memory.at(step=form.access.steps[-1])
        code.put(form, *operands)
        if form.slots[-1].lane is None and "b}" not in form.syntax:
            code.put(form, *operands[:-1], Lane(operands[-1], 3))
    (tmp_path / "forms.S").write_text(source(code.finish()))
    for name, command in ASSEMBLERS.items():
        run(*command, "-c", "forms.S", "-o", f"{name}.o", cwd=tmp_path)
    words = elf.load(tmp_path / "gnu.o").get_section_by_name(".text.forms").data()
    assert len(words) > 4 * len(forms) > 4 * 250
    assert all(words in (tmp_path / f"{name}.o").read_bytes() for name in ASSEMBLERS)


def test_the_shipped_64_bit_kernels_assemble_for_mach_o(tmp_path):
    machines = {"neon": "arm64", "avx2": "x86_64"}
    sources = {path: machines[name] for path, name in shipped().items() if name in machines}
    assert set(sources.values()) == set(machines.values())
    for path, machine in sources.items():
        target = f"--target={machine}-apple-macos11"
        run("clang", target, "-Werror", "-c", path, "-o", tmp_path / "apple.o")
        first = re.search(r"begin_function (ringmul\w+)", path.read_text())[1]
        assert f"\0_{first}\0".encode() in (tmp_path / "apple.o").read_bytes()


ROWS, OUTER, INNER = 64, 2, 5
OPERATIONS = [
    (neon.ADD["8h"], lambda a, b: [x + y for x, y in zip(a, b, strict=True)]),
    (neon.MUL["8h"], lambda a, b: [x * y for x, y in zip(a, b, strict=True)]),
    (neon.EOR, lambda a, b: [x ^ y for x, y in zip(a, b, strict=True)]),
    (neon.UZP2["8h"], lambda a, b: (a + b)[1::2]),
]


def random_kernel(name, rng):
    """Nested loops whose iterations overlap in memory, with lists, lanes and a frame."""
    code, steps = AArch64Code(name, ""), []
    data = code.pointer_argument("data")
    weights = [rng.randrange(1 << 16) for _ in range(16)]
    table = code.many(neon.LD1X2["8h"], code.table("weights", weights, 2).at())
    spill = code.frame_buffer("spill", 400)
    with code.repeat("outer", OUTER), code.loop("inner", INNER):
        values = code.many(neon.LD2["8h"], data.at())
        for _ in range(40):
            row, a, b = rng.randrange(4), *rng.choices(range(len(values))[-20:], k=2)
            kind = rng.choice(["load", "store", "spill", "mla", *OPERATIONS])
            steps.append((kind, row, a, b))
            if kind == "load":
                values.append(code(neon.LDR, data.at(16 * row)))
            elif kind == "store":
                code(neon.STR, values[a], data.at(16 * row))
            elif kind == "spill":
                code(neon.STR, values[a], spill.at(128 * row))
                values.append(code(neon.LDR, spill.at(128 * row)))
            elif kind == "mla":
                code(neon.MLA["8h"], values[a], values[b], Lane(table[row & 1], row))
            else:
                values.append(code(kind[0], values[a], values[b]))
        code(neon.ST2["8h"], *(code(neon.MOV, v) for v in values[-2:]), data.at(step=32))

    def model(memory):
        for base in range(0, 16 * OUTER * INNER, 16):
            values = [memory[base + k : base + 16 : 2] for k in range(2)]
            for kind, row, a, b in steps:
                place = slice(base + 8 * row, base + 8 * row + 8)
                if kind == "load":
                    values.append(memory[place])
                elif kind == "store":
                    memory[place] = values[a]
                elif kind == "spill":
                    values.append(values[a])
                elif kind == "mla":
                    weight = weights[8 * (row & 1) + row]
                    pairs = zip(values[a], values[b], strict=True)
                    values[a] = [x + y * weight & 0xFFFF for x, y in pairs]
                else:
                    values.append([x & 0xFFFF for x in kind[1](values[a], values[b])])
            memory[base : base + 16 : 2], memory[base + 1 : base + 16 : 2] = values[-2:]
        return memory

    return code.finish(), model


def capped_sum():
    """Adds `count` words, but no more than 3, and returns 1000 more if that was all of them."""
    code = AArch64Code("capped_sum", "")
    words, count = code.pointer_argument("words"), code.argument()
    total, cap = code.literal(0), code.literal(3)
    code.put(aarch64.CMP, count, cap)
    turns = code(aarch64.CSEL, count, cap, Condition.LO)
    with code.skipped_if(Condition.HI):
        code.put(aarch64.ADD, total, total, 1000)
    with code.loop("words", Iterations(turns)):
        code.put(aarch64.ADD, total, total, code(aarch64.LDR, words.at(step=8)))
    code.returns(total)
    return code.finish()


def test_scheduled_kernels_compute_what_was_written(tmp_path):
    rng = random.Random(1)
    kernels = [random_kernel(f"kernel{k}", rng) for k in range(8)]
    text = source(*(function for function, _ in kernels), capped_sum(), effort=10)
    assert not re.search(r"\b[wx]18\b", text)
    (tmp_path / "kernels.S").write_text(text)
    calls = "".join(f"void kernel{k}(void *); kernel{k}(data[{k}]);" for k in range(len(kernels)))
    (tmp_path / "main.c").write_text(f"""
        #include <stdio.h>
        short data[{len(kernels)}][{8 * ROWS}];
        long capped_sum(const long *, long), words[] = {{1, 20, 300, 4000}};
        int main(void) {{
            if (!fread(data, sizeof data, 1, stdin)) return 1;
            {calls}
            fwrite(data, sizeof data, 1, stdout);
            for (long n = 0; n < 5; n++) printf(" %ld", capped_sum(words, n));
        }}""")
    run(GCC, "-static", "main.c", "kernels.S", "-o", "main", cwd=tmp_path)
    before = [[rng.randrange(1 << 16) for _ in range(8 * ROWS)] for _ in kernels]
    row = struct.Struct(f"<{8 * ROWS}H")
    found = run("qemu-aarch64", tmp_path / "main", input=b"".join(row.pack(*r) for r in before))
    wanted = [row.pack(*model(r)) for (_, model), r in zip(kernels, before, strict=True)]
    assert found == b"".join(wanted) + b" 1000 1001 1021 1321 321"


def test_a_block_that_needs_33_vectors_is_refused():
    code = AArch64Code("greedy", "")
    data = code.pointer_argument("data")
    code.section("all at once")
    values = [code(neon.LDR, data.at(16 * k)) for k in range(33)]
    total = values[-1]
    for value in values:
        code(neon.MLA["8h"], total, value, value)
    for k, value in enumerate(values):
        code(neon.MLA["8h"], value, total, total)
        code(neon.STR, value, data.at(16 * k))
    with pytest.raises(OutOfRegistersError, match="'all at once' needs 1 more"):
        source(code.finish())


def test_wrong_operands_are_refused():
    code, vector = AArch64Code("wrong", ""), Register(Bank.VECTOR)
    with pytest.raises(ValueError, match="add takes no lane"):
        code(neon.ADD["8h"], vector, Lane(vector, 0))
    code(neon.MUL["4s"], vector, Lane(vector, 4))
    with pytest.raises(ValueError, match="no lane 4"):
        source(code.finish())
