"""The processors that the lab runs code on."""

import functools
import platform
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ringmul.cpu import armv7m, cortex_a72, cortex_m55
from ringmul.cpu.trace import Model

HEADLESS = ("-display", "none", "-monitor", "none", "-serial", "none", "-nic", "none")
AVX2_FLAGS = ("-mavx2", "-mbmi", "-mbmi2", "-mpopcnt")


@dataclass(frozen=True)
class Cpu:
    name: str
    platform: str  # its folder in platforms
    toolchain: str = ""  # its file in cmake/toolchains
    tool_prefix: str = ""
    emulator: tuple[str, ...] = ()  # the command before a program's path
    model: Model[Any] | None = None
    objdump_flags: tuple[str, ...] = ()
    tuned: bool = True  # it has a back end of its own

    @property
    def emulated(self) -> bool:
        return bool(self.emulator)

    @property
    def bare_metal(self) -> bool:
        return self.platform != "host"


def cortex_m(name: str, board: str, model: Model[Any] | None, *objdump_flags: str) -> Cpu:
    emulator = ("qemu-system-arm", "-M", board, *HEADLESS, "-semihosting", "-kernel")
    return Cpu(name, "cortex-m", name, "arm-none-eabi-", emulator, model, objdump_flags)


def small_cortex_m(name: str, board: str) -> Cpu:
    """QEMU runs its code on a larger core, which takes all of its instructions."""
    return replace(cortex_m(name, board, None), tuned=False)


def riscv(name: str) -> Cpu:
    board = ("-M", "virt", "-bios", "none", *HEADLESS, "-semihosting", "-kernel")
    emulator = ("qemu-system-riscv32", *board)
    return Cpu(name, "riscv", name, "riscv64-unknown-elf-", emulator, tuned=False)


def aarch64(name: str, qemu_cpu: str, model: Model[Any] | None) -> Cpu:
    emulator = ("qemu-aarch64", "-cpu", qemu_cpu)
    return Cpu(name, "host", "cortex-a72", "aarch64-linux-gnu-", emulator, model)


CPUS = {
    cpu.name: cpu
    for cpu in (
        Cpu("host", "host"),
        cortex_m("cortex-m3", "mps2-an385", armv7m.Armv7m("cortex-m3")),
        cortex_m("cortex-m4", "mps2-an386", armv7m.Armv7m("cortex-m4")),
        cortex_m("cortex-m55", "mps3-an547", cortex_m55.CortexM55(), "-m", "armv8.1-m.main"),
        aarch64("cortex-a72", "cortex-a72", cortex_a72.CortexA72()),
        aarch64("aarch64-sha3", "max,sve=off,pauth=off", None),  # the same binary
        small_cortex_m("cortex-m0plus", "mps2-an385"),
        small_cortex_m("cortex-m23", "mps3-an547"),
        riscv("rv32imac"),
    )
}


@functools.cache
def host_backend() -> str:
    """Return the tuned back end that this machine can run, or "portable"."""
    if platform.machine() in ("aarch64", "arm64"):
        return "neon"
    report = Path("/proc/cpuinfo")
    features = set(report.read_text().split()) if report.exists() else set()
    return "avx2" if {"avx2", "bmi1", "bmi2", "popcnt"} <= features else "portable"
