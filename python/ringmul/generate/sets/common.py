"""Kernels that every scheme uses."""

from collections.abc import Callable
from types import ModuleType

from ringmul.generate.backends.armv7m import keccak as scalar_keccak
from ringmul.generate.backends.armv7m import keccak_bytes as scalar_keccak_bytes
from ringmul.generate.backends.avx2 import keccak as x86_keccak
from ringmul.generate.backends.helium import keccak, keccak_bytes, wipe
from ringmul.generate.backends.neon import keccak as aarch64_keccak
from ringmul.generate.machine.code import Function
from ringmul.generate.sets.kernel_set import (
    KernelSet,
    SetOutput,
)


def _keccak(permutation: ModuleType, conversions: ModuleType) -> Callable[..., SetOutput]:
    def kernels(prefix: str) -> list[Function]:
        return [
            permutation.permute(f"{prefix}_permute"),
            conversions.absorb(f"{prefix}_absorb"),
            conversions.squeeze(f"{prefix}_squeeze"),
        ]

    return kernels


def _x86_keccak(prefix: str) -> list[Function]:
    return [
        x86_keccak.single(f"{prefix}_permute"),
        x86_keccak.pair(f"{prefix}_permute_pair"),
        x86_keccak.batch(f"{prefix}_batch_permute"),
    ]


def _aarch64_keccak(prefix: str, sha3: bool) -> list[Function]:
    return [
        *([] if sha3 else [aarch64_keccak.single(f"{prefix}_single")]),
        aarch64_keccak.pair(f"{prefix}_pair", sha3),
        aarch64_keccak.batch(f"{prefix}_batch", sha3),
    ]


def _wipe(prefix: str) -> list[Function]:
    return [wipe.wipe(f"{prefix}_wipe")]


KERNEL_SETS = [
    KernelSet("avx2", "keccak", _x86_keccak),
    KernelSet("cortex-a72", "keccak", _aarch64_keccak),
    KernelSet("cortex-m3", "keccak", _keccak(scalar_keccak, scalar_keccak_bytes)),
    KernelSet("cortex-m4", "keccak", _keccak(scalar_keccak, scalar_keccak_bytes)),
    KernelSet("cortex-m55", "keccak", _keccak(keccak, keccak_bytes)),
    KernelSet("cortex-m55", "wipe", _wipe),
]
