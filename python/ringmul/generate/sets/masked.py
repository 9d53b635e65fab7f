"""The masking gadgets."""

from ringmul.generate.backends.armv7m.mask import gates, linear
from ringmul.generate.machine.code import Function
from ringmul.generate.sets.kernel_set import KernelSet


def _gadgets(prefix: str) -> list[Function]:
    return [
        linear.scrub(f"{prefix}_scrub"),
        gates.xor(f"{prefix}_gate_xor"),
        gates.and_not(f"{prefix}_gate_and_not"),
        gates.add(f"{prefix}_gate_add"),
        gates.unmask(f"{prefix}_gate_unmask"),
        linear.to_slices(f"{prefix}_slice"),
        linear.from_slices(f"{prefix}_unslice"),
        linear.keccak_mix(f"{prefix}_keccak_mix"),
        gates.chi(f"{prefix}_keccak_chi"),
    ]


KERNEL_SETS = [KernelSet("cortex-m4", "mask-gadgets", _gadgets)]
