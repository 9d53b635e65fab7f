"""The kernel sets that a recipe can ask for.

Each module here lists one family's as `KERNEL_SETS`: by CPU and name, a function of the prefix and
the recipe's options. The types of its parameters are the types that a recipe must give.
"""

from __future__ import annotations

import functools
import importlib
import pkgutil
from collections.abc import Callable

from ringmul.generate.machine.armv7m import Armv7m
from ringmul.generate.machine.code import Function
from ringmul.generate.machine.cortex_a72 import CortexA72
from ringmul.generate.machine.cortex_m55 import CortexM55
from ringmul.generate.machine.target import Target
from ringmul.generate.machine.x86 import X86

KernelSet = Callable[..., list[Function] | str]  # machine code, or C text
KernelSets = dict[str, dict[str, KernelSet]]

TARGETS: dict[str, Target] = {
    "armv7-m": Armv7m("cortex-m3", "cortex-m4"),
    "cortex-a72": CortexA72(),
    "cortex-m3": Armv7m("cortex-m3"),
    "cortex-m4": Armv7m("cortex-m4"),
    "cortex-m55": CortexM55(),
    "avx2": X86(),
}


@functools.cache
def kernel_sets() -> KernelSets:
    merged: KernelSets = {}
    for module in pkgutil.iter_modules(__path__):
        for cpu, sets in importlib.import_module(f"{__name__}.{module.name}").KERNEL_SETS.items():
            merged.setdefault(cpu, {}).update(sets)
    return merged
