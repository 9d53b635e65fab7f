"""Assembles a file and reads it, in the forms that the checker takes."""

import re
import tempfile
from pathlib import Path

from ringmul.check.catalogue import KernelSet
from ringmul.check.objects import read_kernels
from ringmul.check.proof import Proof, prove, recognise
from ringmul.check.safety.core import Image
from ringmul.check.safety.run import read_image
from ringmul.lab import assembly, elf
from ringmul.lab.tools import run

ASSEMBLER = ("arm-none-eabi-gcc", "-mcpu=cortex-m55", "-mfloat-abi=hard", "-Wa,--fatal-warnings")
AARCH64_ASSEMBLER = ("aarch64-linux-gnu-gcc", "-Wa,--fatal-warnings")


def assembler_for(source: str) -> tuple[str, ...]:
    return AARCH64_ASSEMBLER if re.search(r"\bv\d+\.\d+[bhsd]\b", source) else ASSEMBLER


def prove_file(file: Path, kernel_set: KernelSet | None) -> Proof:
    with tempfile.TemporaryDirectory(prefix="ringmul-") as scratch:
        assembled = file
        if file.suffix in (".S", ".s"):
            assembled = Path(scratch) / f"{file.stem}.o"
            run(
                *assembler_for(file.read_text(errors="replace")),
                "-c",
                file.resolve(),
                "-o",
                assembled,
            )
        kernels = read_kernels(assembled)
    return prove(kernel_set or recognise(kernels), kernels)


def image_of(source: Path, backend: str) -> Image:
    with tempfile.TemporaryDirectory(prefix="ringmul-") as scratch:
        linked = Path(scratch) / "linked.elf"
        assembly.link_alone(source, backend, linked)
        return read_image(linked, elf.disassemble(assembly.cpu_of(backend), linked))
