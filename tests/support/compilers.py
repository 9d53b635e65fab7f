"""Compiles sources for a microcontroller with any compiler and level, and links the driver."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ringmul.lab.program import Program, link
from ringmul.lab.tools import require, run

CLANG_TARGETS = {
    "cortex-m": ("--target=arm-none-eabi", "-fshort-enums"),
    "riscv": ("--target=riscv32-unknown-elf", "-mno-relax"),
}


class Setting(NamedTuple):
    cpu: str
    compiler: str  # gcc, or the name of a clang
    level: str
    lto: bool = False
    profile: str = "speed"
    size: int = 0  # of each scheme's three sets, the one that is run

    def __str__(self):
        return f"{self.cpu}-{self.compiler}{self.level}{'-lto' if self.lto else ''}-{self.profile}"


def _compile_command(library, setting):
    flags = [*library.flags, setting.level, "-Werror", *(["-flto"] if setting.lto else [])]
    if setting.compiler == "gcc":
        return [library.compiler, *flags]
    flags = [flag for flag in flags if not flag.startswith("--specs")]
    return [setting.compiler, *CLANG_TARGETS[library.cpu.platform], "-ffreestanding", *flags]


def _link_flags(setting):
    """GCC's driver supplies the C library. Only clang's own linker reads its bitcode."""
    if not setting.lto or setting.compiler == "gcc":
        return ()
    folder = Path(require(setting.compiler)).resolve().parent
    require(str(folder / "ld.lld"))
    level = f"-Wl,--lto-O{3 if setting.level == '-O3' else 2}"
    rigid = ["-mno-relax"] if setting.cpu.startswith("rv32") else []  # lld 14 cannot relax
    return "-fuse-ld=lld", f"-B{folder}", level, *rigid


def recompiled(library, sources, functions, setting, folder):
    """Return a driver that can call `functions`. With LTO, all others may be inlined away."""
    command = _compile_command(library, setting)
    objects = [folder / f"{number}.o" for number in range(len(sources))]
    for source, path in zip(sources, objects, strict=True):
        run(*command, "-c", source, "-o", path)
    flags = (
        *library.flags,
        setting.level,
        "-Wl,--gc-sections,-z,noexecstack",
        *_link_flags(setting),
    )
    other = replace(library, directory=folder, flags=flags, sources=tuple(sources))
    run(f"{library.cpu.tool_prefix}gcc-ar", "rcs", other.archive, *objects)
    # GCC's archiver makes no index of clang's bitcode.
    whole = ["-Wl,--whole-archive", str(other.archive), "-Wl,--no-whole-archive"]
    link(replace(other, flags=(*flags, *whole)), (), folder / "driver.elf", functions)
    return Program(other, folder / "driver.elf", tuple(functions))
