"""Lists the shipped assembly files, and links one by itself."""

from pathlib import Path

from ringmul.lab import elf
from ringmul.lab.cpus import CPUS, Cpu
from ringmul.lab.sources import ROOT
from ringmul.lab.tools import run
from ringmul.lab.variants import rows

# A file that several back ends share is examined as the first one's, whose rules are the strictest.
TARGETS = {
    "armv7m": ("cortex-m3", "-mcpu=cortex-m3"),
    "armv7em": ("cortex-m4", "-mcpu=cortex-m4"),
    "helium": ("cortex-m55", "-mcpu=cortex-m55", "-mfloat-abi=hard"),
    "neon": ("cortex-a72",),
    "avx2": ("x86-64",),
}
# Nothing is run, so this needs only the tools, on any host.
X86 = Cpu("x86-64", "host", tool_prefix="x86_64-linux-gnu-", objdump_flags=("--insn-width=15",))


def shipped() -> dict[Path, str]:
    """Return the back end of each assembly file."""
    tables = sorted((ROOT / "cmake/variants").glob("*.tsv"))
    every = [row for table in tables for row in rows(table.stem)]
    found: dict[Path, str] = {}
    for backend in TARGETS:
        for name in (name for row in every if row.backend == backend for name in row.sources):
            if name.endswith(".S"):
                found.setdefault(ROOT / "src" / name, backend)
    return found


def cpu_of(backend: str) -> Cpu:
    return {**CPUS, X86.name: X86}[TARGETS[backend][0]]


def assembler(backend: str) -> tuple[str, ...]:
    compiler = f"{cpu_of(backend).tool_prefix}gcc"
    return compiler, *TARGETS[backend][1:], f"-I{ROOT}/src", "-Wa,--fatal-warnings"


def link_alone(assembled: Path, backend: str, target: Path) -> None:
    """Each table keeps its own section, with a gap after it, so that an overrun meets no other."""
    cpu, script = cpu_of(backend), target.with_suffix(".ld")
    names = [section.name for section in elf.load(assembled).iter_sections()]
    tables = [f". += 0x1000; {name} : {{ *({name}) }}" for name in names if ".rodata" in name]
    script.write_text(f"SECTIONS {{ . = 0x10000; .text : {{ *(.text*) }} {' '.join(tables)} }}")
    run(f"{cpu.tool_prefix}ld", "-e0", "-T", script, assembled, "-o", target)
