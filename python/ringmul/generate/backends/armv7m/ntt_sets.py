"""The NTT multipliers of Abdulrahman et al., each as a set of kernels whose bounds chain."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from ringmul.algebra.ntt import Ntt
from ringmul.generate.backends.armv7m import crt
from ringmul.generate.backends.armv7m.barrett import (
    BarrettWords,
    PublicBarrettWords,
    SplitBarrettWords,
)
from ringmul.generate.backends.armv7m.base_product import (
    MontgomeryResidues,
    Operands,
    PackedResidues,
    PlantardResidues,
    Residues,
    SplitMontgomeryPoints,
    product,
)
from ringmul.generate.backends.armv7m.modular import CoreLanes
from ringmul.generate.backends.armv7m.plantard import PlantardHalfwords, PlantardPairs
from ringmul.generate.kernels.bounds import Lowered, RangeError, require
from ringmul.generate.kernels.scalar_ntt import Transforms
from ringmul.generate.machine.code import Function
from ringmul.generate.plan import NttPlan, PlanError


class Arithmetic(NamedTuple):
    lanes: type[CoreLanes]
    residues: type[Residues]
    layers: int
    unroll: int = 4

    def transforms(self, ntt: Ntt) -> Transforms:
        if (ntt.n, ntt.layers) != (256, self.layers):
            raise PlanError(f"this NTT has 256 coefficients and {self.layers} layers")
        return Transforms(ntt, self.lanes, self.unroll)


M4_WORDS = Arithmetic(BarrettWords, MontgomeryResidues, 6)
M4_HALFWORDS = Arithmetic(PlantardPairs, PackedResidues, 6, unroll=2)
M3_WORDS = Arithmetic(SplitBarrettWords, SplitMontgomeryPoints, 8, unroll=2)
M3_HALFWORDS = Arithmetic(PlantardHalfwords, PlantardResidues, 6, unroll=2)


class Products(NamedTuple):
    functions: list[Function]
    sum_bound: int
    undo: int  # the factor that cancels theirs


def _products(
    plan: NttPlan, prefix: str, ntt: Ntt, arithmetic: Arithmetic, operands: Operands
) -> Products:
    lanes, residues = arithmetic.lanes, arithmetic.residues
    dot, accumulate = (
        product(f"{prefix}_{name}", ntt, lanes, residues, operands, name == "accumulate")
        for name in ("dot1", "accumulate")
    )
    sum_bound = plan.problem.terms * dot.output_bound
    require("a sum of products", sum_bound, lanes.stored_limit())
    return Products([dot.function, accumulate.function], sum_bound, residues.sign << 32)


def _one_modulus(
    plan: NttPlan, prefix: str, ntt: Ntt, arithmetic: Arithmetic, public: Lowered | None = None
) -> list[Function]:
    """With full-size secrets there is no `prepare`: `forward` serves both operands."""
    problem, transforms, alone = plan.problem, arithmetic.transforms(ntt), len(plan.ntts) == 1
    forward = transforms.forward(f"{prefix}_forward", plan.operand_bound, problem.bits)
    a_bound = max(forward.output_bound, public.output_bound if public else 0)
    if problem.secret_bound == plan.operand_bound:
        prepared, products = (
            [],
            _products(plan, prefix, ntt, arithmetic, Operands(a_bound, a_bound)),
        )
    else:
        for reduced in (False, True):
            prepare = transforms.forward(f"{prefix}_prepare", problem.secret_bound, None, reduced)
            try:
                products = _products(
                    plan, prefix, ntt, arithmetic, Operands(a_bound, prepare.output_bound)
                )
                break
            except RangeError:
                if reduced:
                    raise
        prepared = [prepare.function]
    output = (problem.bits, plan.result_bound) if alone else (None, 0)
    inverse = transforms.inverse(f"{prefix}_inverse", products.sum_bound, products.undo, *output)
    return [forward.function, *prepared, *products.functions, inverse.function]


def m4_ntt32(plan: NttPlan, prefix: str) -> list[Function]:
    """With kernels for each half of the secret, so that a single product fits in 1,536 bytes."""
    ntt, problem, transforms = plan.ntt, plan.problem, M4_WORDS.transforms(plan.ntt)
    functions = _one_modulus(plan, prefix, ntt, M4_WORDS)
    a_bound = transforms.forward("", plan.operand_bound, problem.bits).output_bound
    s_bound = transforms.forward("", problem.secret_bound, None).output_bound
    for half in (0, 1):
        prepare = transforms.forward_half(
            f"{prefix}_prepare_half{half}", problem.secret_bound, half
        )
        require("half a transform", prepare.output_bound, s_bound)
        operands = Operands(a_bound, s_bound, half=half)
        dot = product(
            f"{prefix}_dot_half{half}", ntt, BarrettWords, MontgomeryResidues, operands, False
        )
        functions += [prepare.function, dot.function]
    return functions


def m3_ntt32_full(plan: NttPlan, prefix: str) -> list[Function]:
    """`forward_public` alone has long multiplies."""
    leaky = M3_WORDS._replace(lanes=PublicBarrettWords).transforms(plan.ntt)
    public = leaky.forward(f"{prefix}_forward_public", plan.operand_bound, plan.problem.bits)
    return [public.function, *_one_modulus(plan, prefix, plan.ntt, M3_WORDS, public)]


def _two_moduli(
    plan: NttPlan, prefix: str, arithmetics: Sequence[Arithmetic], digit_lanes: type[CoreLanes]
) -> list[Function]:
    if len(plan.ntts) != len(arithmetics):
        raise PlanError("this multiplier takes two moduli")
    functions = [
        function
        for index, (ntt, arithmetic) in enumerate(zip(plan.ntts, arithmetics, strict=True))
        for function in _one_modulus(plan, f"{prefix}_mod{index}", ntt, arithmetic)
    ]
    first, second = (ntt.modulus for ntt in plan.ntts)
    problem, size = plan.problem, arithmetics[0].lanes.element_bytes
    name = f"{prefix}_combine"
    return [
        *functions,
        crt.combine(name, problem.n, problem.bits, (first, size), second, digit_lanes),
    ]


def m3_ntt16x2(plan: NttPlan, prefix: str) -> list[Function]:
    return _two_moduli(plan, prefix, [M3_HALFWORDS] * 2, PlantardHalfwords)


def m4_ntt_wide(plan: NttPlan, prefix: str) -> list[Function]:
    return _two_moduli(plan, prefix, [M4_WORDS, M4_HALFWORDS], BarrettWords)


def m4_ntt_hybrid(plan: NttPlan, prefix: str, factors: Sequence[int]) -> list[Function]:
    """The full-size operand and the result take one 32-bit transform, the secret two 16-bit ones.

    So the secret can be transformed for one factor at a time, in 512 bytes.
    """
    ntt, problem = plan.ntt, plan.problem
    if len(factors) != 2 or math.prod(factors) != ntt.modulus:
        raise PlanError("the two factors must multiply to the modulus")
    words = M4_WORDS.transforms(ntt)
    forward = words.forward(f"{prefix}_forward", plan.operand_bound, problem.bits)
    functions = [
        forward.function,
        crt.split(f"{prefix}_split", ntt.n, factors, forward.output_bound),
    ]
    sum_bound = scale = 0
    for index, (factor, other) in enumerate(zip(factors, reversed(factors), strict=True)):
        part, name = ntt.modulo(factor), f"{prefix}_mod{index}"
        prepare = M4_HALFWORDS.transforms(part).forward(
            f"{name}_prepare", problem.secret_bound, None
        )
        operands = Operands(factor // 2 + 1, prepare.output_bound, spacing=2)
        products = _products(plan, name, part, M4_HALFWORDS, operands)
        functions += [prepare.function, *products.functions]
        sum_bound += products.sum_bound * other
        # Modulo this factor, undo the split, the product and the merge; modulo the other, be 0.
        scale += (-1 << 32) * products.undo * pow(other, -2, factor) * other
    inverse = words.inverse(f"{prefix}_inverse", sum_bound, scale, problem.bits, plan.result_bound)
    return [*functions, crt.merge(f"{prefix}_merge", ntt.n, factors), inverse.function]
