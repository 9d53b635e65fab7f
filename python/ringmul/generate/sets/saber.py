"""Saber's multipliers and codec."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from types import ModuleType
from typing import Any

from ringmul.algebra.ntt import Ntt
from ringmul.algebra.striding import SPLITS
from ringmul.generate.backends.armv7m import codec as scalar_codec
from ringmul.generate.backends.armv7m import ntt_sets, nussbaumer
from ringmul.generate.backends.armv7m import toom as scalar_toom
from ringmul.generate.backends.avx2 import codec as avx2_codec
from ringmul.generate.backends.avx2 import multi_modulus
from ringmul.generate.backends.helium import base_product, codec, toom
from ringmul.generate.backends.neon import batched_toom, residue_vectors
from ringmul.generate.backends.neon import codec as neon_codec
from ringmul.generate.backends.portable import tables as portable
from ringmul.generate.ctext.source import Source
from ringmul.generate.machine.code import Function
from ringmul.generate.plan import SABER, SABER_WIDE, NttPlan, PlanError, Problem, StridingPlan
from ringmul.generate.sets import KernelSet, KernelSets

NttLowering = Callable[[NttPlan, str], list[Function]]

UNSIGNED_WIDE = replace(SABER_WIDE, secret_bound=8191, weight=SABER_WIDE.terms * 8191)


def _ntt_plan(
    moduli: Sequence[int],
    layers: int,
    psis: Sequence[int],
    centred: bool = True,
    problem: Problem = SABER,
) -> NttPlan:
    if len(moduli) != len(psis):
        raise PlanError("each modulus needs its psi")
    ntts = (Ntt(problem.n, q, layers, psi) for q, psi in zip(moduli, psis, strict=True))
    return NttPlan(problem, tuple(ntts), centred)


def _striding_plan(splits: Sequence[str]) -> StridingPlan:
    if unknown := [name for name in splits if name not in SPLITS]:
        raise PlanError(f"there is no split {unknown[0]}; choose from {', '.join(SPLITS)}")
    return StridingPlan(SABER, tuple(SPLITS[name] for name in splits))


def _codec_kernels(lowering: ModuleType, prefix: str, *context: object) -> list[Function]:
    """The kernels of src/ring/saber/codec.h. `context` goes first into each of the lowering's."""
    n, q_bits, p_bits, kept_bits, message_bits = SABER.n, SABER.bits, 10, 4, (1, 3, 4, 6)
    rounded = {p_bits: q_bits - p_bits} | {bits: p_bits - bits for bits in message_bits}
    secret_bits = kept_bits, q_bits
    calls: list[tuple[Any, ...]] = [
        *((lowering.unpack, f"unpack{b}", b) for b in (*rounded, q_bits)),
        *((lowering.unpack, f"unpack_secret{b}", b, True) for b in secret_bits),
        *((lowering.pack, f"pack_secret{b}", b) for b in secret_bits),
        *((lowering.sample, f"sample{b}", b) for b in (6, 8, 10)),
        *((lowering.pack, f"round{b}", b, dropped) for b, dropped in rounded.items()),
        (lowering.add_multiple, "add_multiple", q_bits),
    ]
    return [lower(*context, prefix + name, n, *options) for lower, name, *options in calls]


def _saber_codec(lowering: ModuleType) -> KernelSet:
    def kernels(prefix: str) -> list[Function]:
        return _codec_kernels(lowering, f"{prefix}_")

    return kernels


def _avx2_codec(prefix: str) -> str:
    file = Source(prefix)
    _codec_kernels(avx2_codec, "", file)
    return file.text()


def _avx2_ntt(problem: Problem) -> KernelSet:
    def kernels(prefix: str, moduli: list[int], layers: int, psis: list[int]) -> str:
        return multi_modulus.ntt_kernels(_ntt_plan(moduli, layers, psis, False, problem), prefix)

    return kernels


def _striding(lower: Callable[[StridingPlan, str], list[Function]]) -> KernelSet:
    def kernels(prefix: str, splits: list[str]) -> list[Function]:
        return lower(_striding_plan(splits), prefix)

    return kernels


def _one_modulus(lower: NttLowering) -> KernelSet:
    def kernels(prefix: str, modulus: int, layers: int, psi: int) -> list[Function]:
        return lower(_ntt_plan([modulus], layers, [psi]), prefix)

    return kernels


def _two_moduli(lower: NttLowering, problem: Problem) -> KernelSet:
    def kernels(prefix: str, moduli: list[int], layers: int, psis: list[int]) -> list[Function]:
        return lower(_ntt_plan(moduli, layers, psis, problem=problem), prefix)

    return kernels


def _portable_ntt(prefix: str, modulus: int, layers: int, psi: int) -> str:
    return portable.ntt_roots_header(_ntt_plan([modulus], layers, [psi], centred=False), prefix)


def _helium_ntt(
    prefix: str, modulus: int, layers: int, psi: int, multiplication: str
) -> list[Function]:
    plan = _ntt_plan([modulus], layers, [psi], centred=False)
    return base_product.ntt_kernels(plan, prefix, multiplication)


def _neon_ntt(prefix: str, moduli: list[int], layers: int, psis: list[int]) -> list[Function]:
    return residue_vectors.ntt_kernels(_ntt_plan(moduli, layers, psis, centred=False), prefix)


def _neon_toom(prefix: str) -> list[Function]:
    return batched_toom.toom_kernels(SABER, prefix)


def _hybrid(prefix: str, moduli: list[int], layers: int, psi: int) -> list[Function]:
    return ntt_sets.m4_ntt_hybrid(_ntt_plan([math.prod(moduli)], layers, [psi]), prefix, moduli)


def _nussbaumer(prefix: str) -> list[Function]:
    return nussbaumer.nussbaumer_kernels(SABER, prefix)


KERNEL_SETS: KernelSets = {
    "portable": {"ntt": _portable_ntt},
    "avx2": {
        "ntt16x2": _avx2_ntt(SABER),
        "ntt-wide": _avx2_ntt(UNSIGNED_WIDE),
        "saber-codec": _avx2_codec,
    },
    "armv7-m": {"saber-codec": _saber_codec(scalar_codec)},
    "cortex-a72": {
        "saber-ntt": _neon_ntt,
        "saber-toom": _neon_toom,
        "saber-codec": _saber_codec(neon_codec),
    },
    "cortex-m3": {
        "ntt": _one_modulus(ntt_sets.m3_ntt32_full),
        "ntt16x2": _two_moduli(ntt_sets.m3_ntt16x2, SABER),
        "nussbaumer": _nussbaumer,
    },
    "cortex-m4": {
        "ntt": _one_modulus(ntt_sets.m4_ntt32),
        "ntt-hybrid": _hybrid,
        "ntt-wide": _two_moduli(ntt_sets.m4_ntt_wide, SABER_WIDE),
        "striding": _striding(scalar_toom.striding_kernels),
    },
    "cortex-m55": {
        "ntt": _helium_ntt,
        "striding": _striding(toom.striding_kernels),
        "saber-codec": _saber_codec(codec),
    },
}
