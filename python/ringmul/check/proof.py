"""Proves all the multiplication kernels of an object."""

import gc
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fnmatch import fnmatchcase
from typing import NamedTuple

from ringmul.check.catalogue import KERNEL_SETS, KernelSet
from ringmul.check.cores import ARCHITECTURES
from ringmul.check.errors import CheckError, Refusal
from ringmul.check.objects import Kernel
from ringmul.check.session import Analyses, KernelProof, Session

_DSP = re.compile(r"sel|pkh..|umaal|\w+(add|sub)(8|16)|sm(ul|la)[btw][bt]|sm(u[as]|l[as]l?)dx?")


class Proof(NamedTuple):
    primes: list[int]  # 2 stands for its powers
    kernels: list[KernelProof]


def recognise(kernels: Mapping[str, Kernel]) -> KernelSet:
    """Return the set of these functions, on the first back end that knows most of their code."""
    sets = [one for one in KERNEL_SETS.values() if one.marker in kernels]
    if not sets:
        raise CheckError("the object holds none of the known kernel sets; --list names them")
    used = {one.mnemonic for kernel in kernels.values() for one in kernel.instructions.values()}
    return max(sets, key=lambda one: len(used & ARCHITECTURES[one.backend].meanings.keys()))


def least_backend(kernels: Mapping[str, Kernel]) -> str:
    """Return the least Cortex-M back end that has the instructions of this code."""
    used = {one.mnemonic for kernel in kernels.values() for one in kernel.instructions.values()}
    if any(mnemonic.startswith("v") for mnemonic in used):
        return "helium"
    return "armv7em" if any(map(_DSP.fullmatch, used)) else "armv7m"


@contextmanager
def without_collector() -> Iterator[None]:
    """A proof makes millions of small objects that stay alive, and scanning them is slow."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def prove(
    kernel_set: KernelSet, kernels: Mapping[str, Kernel], analyses: Analyses | None = None
) -> Proof:
    """Return the proof, or raise `Refusal`."""
    architecture = ARCHITECTURES[kernel_set.backend]
    session = Session(kernels, architecture, {} if analyses is None else analyses)
    with without_collector():
        kernel_set.contract(session)
    for name, kernel in kernels.items():
        if name not in session.proved and not any(fnmatchcase(name, p) for p in kernel_set.others):
            raise Refusal(
                kernel.instructions[kernel.start].site, "starts a kernel with no contract"
            )
    return Proof([modulus.prime for modulus in session.moduli], list(session.proved.values()))
