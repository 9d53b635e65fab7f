"""The CPUs that the lab runs code on, and what this machine is."""

import functools
import platform
from pathlib import Path

from ringmul.targets import EVERY_CPU

CPUS = {name: cpu for name, cpu in EVERY_CPU.items() if cpu.platform}
AVX2_FLAGS = EVERY_CPU["avx2"].flags


@functools.cache
def host_backend() -> str:
    """Return the tuned back end that this machine can run, or "portable"."""
    if platform.machine() in ("aarch64", "arm64"):
        return "neon"
    report = Path("/proc/cpuinfo")
    features = set(report.read_text().split()) if report.exists() else set()
    return "avx2" if {"avx2", "bmi1", "bmi2", "popcnt"} <= features else "portable"
