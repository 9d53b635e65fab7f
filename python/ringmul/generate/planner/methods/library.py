"""The library's own multipliers for 256 negacyclic coefficients, with primes found for the task."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from ringmul.algebra.ntt import Ntt, smallest_psi
from ringmul.algebra.primes import is_prime, primes_with_roots
from ringmul.algebra.splitting import Top
from ringmul.algebra.striding import SPLITS
from ringmul.generate.backends.armv7m import ntt_sets, nussbaumer
from ringmul.generate.backends.armv7m import toom as scalar_toom
from ringmul.generate.backends.avx2 import multi_modulus
from ringmul.generate.backends.helium import base_product, toom
from ringmul.generate.backends.neon import batched_toom, residue_vectors
from ringmul.generate.ctext.source import Pointer
from ringmul.generate.kernels.bounds import RangeError
from ringmul.generate.machine.code import Function
from ringmul.generate.plan import NttPlan, PlanError, Problem, StridingPlan
from ringmul.generate.planner.adoption import adopt, adopt_intrinsics
from ringmul.generate.planner.machine import Machine
from ringmul.generate.planner.methods import Candidate, refused
from ringmul.generate.planner.methods.ntt import MARGINS, choose_primes
from ringmul.generate.planner.program import (
    PREPARED,
    SUM,
    WORK,
    A,
    B,
    Kernel,
    Node,
    Program,
    R,
    Routine,
    Step,
    Sums,
)
from ringmul.generate.planner.task import Task

N = 256
BITS = range(8, 16)  # of q, which their masks can encode
MOST_FUSED_TERMS = 4
HYBRID_SECOND = 4  # the first halfword of an image that is modulo the second factor


class _Part(NamedTuple):
    """A set of kernels that works on its own share of each buffer. Places are in halfwords."""

    infix: str = ""
    image: int = 0
    prepared: int = 0


class _Lowered(NamedTuple):
    kernels: Mapping[str, Kernel]
    tree: Node
    proved: str
    image_length: int
    prepared_length: int
    parts: Sequence[_Part] = (_Part(),)
    primes: Sequence[int] = ()
    centred: bool = False


class _Job(NamedTuple):
    problem: Problem
    machine: Machine
    prefix: str

    def adopt(self, functions: Sequence[Function]) -> dict[str, Kernel]:
        return adopt(self.machine, self.prefix, functions)


Lowering = Callable[[_Job], _Lowered]


def _word_and_halfword(order: int, product: int) -> list[int] | None:
    last = next(primes_with_roots(order, 512, 1 << 14))
    first = choose_primes(32, order, product // last + 1)
    return first and [*first, last]


@dataclass(frozen=True)
class _Transforms:
    lower: Callable[[NttPlan, Any], Any]  # to assembly from a prefix, or else into a C file
    layers: int
    widths: Sequence[int]  # the bits of the elements of each transform
    centred: bool = True
    prepared_length: int = 0
    fused: bool = False  # one kernel serves all primes, and there is one for each length of sum
    near_power: bool = False  # the prime is just above a power of two
    square: bool = False  # the prime is 1 modulo q, and its root of -1 fits a halfword

    def _primes(self, problem: Problem, product: int) -> list[int] | None:
        order = 2 << self.layers
        if self.square:
            step = 1 << (max(problem.bits, self.layers + 1) + 1) // 2
            squares = (k * k + 1 for k in range(0, 1 << 14, step))
            return next(([p] for p in squares if p > product and is_prime(p)), None)
        if self.near_power:
            return list(
                itertools.islice(primes_with_roots(order, 1 << product.bit_length(), 1 << 28), 1)
            )
        if len(set(self.widths)) > 1:
            return _word_and_halfword(order, product)
        return choose_primes(self.widths[0], order, product, len(self.widths))

    def _kernels(self, job: _Job, primes: Sequence[int]) -> dict[str, Kernel]:
        ntts = tuple(Ntt(N, p, self.layers, smallest_psi(p, self.layers)) for p in primes)
        plan = NttPlan(job.problem, ntts, self.centred)
        if job.machine.target:
            return job.adopt(self.lower(plan, job.prefix))
        return adopt_intrinsics(job.machine, job.prefix, partial(self.lower, plan))

    def __call__(self, job: _Job) -> _Lowered:
        problem, count = job.problem, len(self.widths)
        if self.fused and problem.terms > MOST_FUSED_TERMS:
            raise PlanError(f"it sums at most {MOST_FUSED_TERMS} products")
        bound = N * problem.weight << problem.bits - self.centred
        failure = PlanError(f"it has no {count} primes that hold a result of {bound}")
        for margin in MARGINS:
            if len(primes := self._primes(problem, bound * margin // 10) or []) == count:
                try:
                    return self._described(self._kernels(job, primes), primes, bound)
                except RangeError as error:
                    failure = error
        raise failure

    def _described(self, kernels: dict[str, Kernel], primes: Sequence[int], bound: int) -> _Lowered:
        layers, count = self.layers, len(primes)
        starts = [N * sum(self.widths[:k]) // 16 for k in range(count + 1)]
        base = [Node(f"{1 << layers} schoolbook products of length {N >> layers}")]
        leaves = [
            Node(f"NTT modulo {prime}, 2^{layers}, in {width}-bit lanes", base)
            for prime, width in zip(primes, self.widths, strict=True)
        ]
        above = [f"lift to the integers{', centred' * self.centred}: results up to {bound}"]
        parts = [_Part(f"mod{k}_", start, start) for k, start in enumerate(starts[:-1])]
        return _Lowered(
            kernels,
            Node.chain(*above, *[f"CRT of {count} primes"] * (count > 1), leaves=leaves),
            f"no lane overflows, and results of up to {bound} are determined modulo "
            + " * ".join(map(str, primes)),
            starts[-1],
            self.prepared_length or starts[-1] * (1 + self.fused),
            parts if count > 1 and not self.fused else [_Part()],
            primes,
            self.centred,
        )


def _hybrid(job: _Job) -> _Lowered:
    def lower(plan: NttPlan, prefix: str) -> list[Function]:
        primes = [ntt.modulus for ntt in plan.ntts]
        modulus = math.prod(primes)
        psi = sum(n.psi * pow(modulus // n.modulus, n.modulus - 1, modulus) for n in plan.ntts)
        joined = NttPlan(job.problem, (Ntt(N, modulus, 6, psi % modulus),), centred=True)
        return ntt_sets.m4_ntt_hybrid(joined, prefix, primes)

    lowered = _Transforms(lower, 6, (16, 16))(job)
    tree = Node("one 32-bit NTT for both primes of a and of the result", [lowered.tree])
    return lowered._replace(tree=tree, parts=[_Part("mod0_"), _Part("mod1_", HYBRID_SECOND, N)])


def _keeps(job: _Job, width: int, kept: int) -> str:
    if job.problem.bits > kept:
        raise PlanError(f"it keeps {kept} bits, and {job.problem.bits} are needed")
    return f"arithmetic modulo 2^{width} keeps {kept} bits, and q has {job.problem.bits}"


def _toom_tree(kind: str) -> Node:
    leaves = "63 schoolbook products of length 16"
    return Node.chain(f"Toom-4, {kind}, modulo 2^16", "two Karatsuba layers", leaves)


def _striding(lower: Callable[[StridingPlan, str], list[Function]], job: _Job) -> _Lowered:
    proved = _keeps(job, 16, 13)
    plan = StridingPlan(job.problem, (SPLITS["toom4"], SPLITS["karatsuba2"]))
    length = N // 4 + plan.leaves * plan.leaf_length  # after a gap, to work in place
    kernels = job.adopt(lower(plan, job.prefix))
    return _Lowered(kernels, _toom_tree("striding"), proved, length, length)


def _block_toom(job: _Job) -> _Lowered:
    proved, length = _keeps(job, 16, 13), 9 * 16 * 8  # the seven Toom points take eight lanes
    kernels = job.adopt(batched_toom.toom_kernels(job.problem, job.prefix))
    return _Lowered(kernels, _toom_tree("in blocks"), proved, 2 * length, length)


def _nussbaumer(job: _Job) -> _Lowered:
    tree = Node.chain("Nussbaumer, modulo 2^32", "Toom-4", "224 Toeplitz products of size 4")
    proved, length = _keeps(job, 32, 24), 2 * (32 * 7 * 4 + 64)
    kernels = job.adopt(nussbaumer.nussbaumer_kernels(job.problem, job.prefix))
    return _Lowered(kernels, tree, proved, length, length)


LOWERINGS: dict[str, dict[str, Lowering]] = {
    "avx2": {
        f"ntt16x{count}": _Transforms(
            multi_modulus.write_kernels, 7, [16] * count, False, fused=True
        )
        for count in (2, 3)
    },
    "cortex-a72": {
        "ntt32": _Transforms(residue_vectors.ntt_kernels, 6, (32,), False, fused=True, square=True),
        "ntt16x2": _Transforms(residue_vectors.ntt_kernels, 5, (16, 16), False, fused=True),
        "toom": _block_toom,
    },
    "cortex-m3": {
        "ntt16x2": _Transforms(ntt_sets.m3_ntt16x2, 6, (16, 16)),
        "ntt32-full": _Transforms(ntt_sets.m3_ntt32_full, 8, (32,), near_power=True),
        "nussbaumer": _nussbaumer,
    },
    "cortex-m4": {
        "ntt32": _Transforms(ntt_sets.m4_ntt32, 6, (32,)),
        "ntt-hybrid": _hybrid,
        "ntt-wide": _Transforms(ntt_sets.m4_ntt_wide, 6, (32, 16)),
        "toom-striding": partial(_striding, scalar_toom.striding_kernels),
    },
    "cortex-m55": {
        "ntt32": _Transforms(
            base_product.ntt_kernels, 6, (32,), False, 2 * (7 * 64 + 4), square=True
        ),
        "ntt32-full": _Transforms(base_product.ntt_kernels, 8, (32,), False, square=True),
        "toom-striding": partial(_striding, toom.striding_kernels),
    },
}


def _program(task: Task, machine: Machine, lowering: Lowering) -> Program:
    bits = task.q_bits or 0
    # Without a bound, b is taken like a: centred, except in vectors.
    bound = task.small or (task.ring.q - 1 if machine.expands else task.ring.q // 2)
    problem = Problem(N, bits, bound, task.terms, task.terms * bound)
    made = lowering(_Job(problem, machine, task.prefix))

    def call(names: str, *arguments: Pointer, infix: str = "") -> list[Step]:
        """Call the first of these kernels that the set has, if any.

        One with an argument more takes its output apart from its first input.
        """
        found = [
            made.kernels[infix + name] for name in names.split() if infix + name in made.kernels
        ]
        return [
            kernel(*arguments[: len(kernel.parameters) - len(arguments)], *arguments)
            for kernel in found[:1]
        ]

    def each(names: str, arguments: Callable[[_Part], Sequence[Pointer]]) -> list[Step]:
        return [s for part in made.parts for s in call(names, *arguments(part), infix=part.infix)]

    def prepare(kept: Pointer) -> list[Step]:
        return each("prepare forward evaluate", lambda part: (kept + part.prepared, B))

    def finish(total: Pointer) -> list[Step]:
        if "combine" not in made.kernels:
            return call("merge", total) + call("inverse interpolate", R, total)
        inverses = each("inverse", lambda part: (total + part.image,))
        return inverses + call("combine", R, *(total + part.image for part in made.parts))

    transform = each("forward evaluate", lambda part: (WORK + part.image, A))
    transform = transform or call("forward", WORK, A) + call("split", WORK)
    kept = WORK + made.image_length
    multiply = each("dot1 multiply", lambda part: (WORK + part.image, kept + part.prepared))
    length = made.image_length + made.prepared_length
    product = Routine(length, transform + prepare(kept) + multiply + finish(WORK))
    sums = None
    if task.products:
        add = each("accumulate", lambda p: (SUM + p.image, WORK + p.image, PREPARED + p.prepared))
        sums = Sums(
            made.prepared_length,
            made.image_length,
            Routine(0, prepare(PREPARED)),
            Routine(made.image_length, transform + add),
            Routine(0, finish(SUM)),
        )
    return Program(16, made.tree, product, sums, [made.proved], made.primes, made.centred)


def candidates(task: Task, machines: Sequence[Machine]) -> Iterator[Candidate]:
    ring, machine = task.ring, machines[0]
    fits = ring.n == N and Top.of(ring) is Top.NEGACYCLIC and task.q_bits in BITS
    for name, lowering in LOWERINGS.get(task.cpu, {}).items():
        if fits and 2 * (task.small or 0) < ring.q:
            yield Candidate(name, partial(_program, task, machine, lowering))
        else:
            reason = f"it takes x^{N}+1, q a power of two from 2^8 to 2^15, and |b| below q / 2"
            yield refused(name, reason)
