"""A scheme's own transform, for exactly that scheme's ring. Its kernels work in place."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from ringmul.algebra.splitting import Top
from ringmul.generate.ctext.source import Pointer
from ringmul.generate.plan import PlanError
from ringmul.generate.planner.adoption import adopt
from ringmul.generate.planner.coefficients import Coefficients
from ringmul.generate.planner.lanes import Array
from ringmul.generate.planner.machine import Machine
from ringmul.generate.planner.methods import Candidate, refused
from ringmul.generate.planner.program import (
    PREPARED,
    SUM,
    WORK,
    A,
    B,
    Node,
    Program,
    R,
    Routine,
    Step,
    Sums,
)
from ringmul.generate.planner.task import Task
from ringmul.generate.sets import offers
from ringmul.generate.sets.kernel_set import OwnNtt

IMAGE = Array("image", 16)


def _program(task: Task, machine: Machine, offer: OwnNtt) -> Program:
    ntt = offer.ntt
    if task.terms > offer.most_terms:
        raise PlanError(f"it sums at most {offer.most_terms} products")
    names = "forward", "inverse", "reduce", f"multiply_add{ntt.n}"
    kernels = adopt(machine, task.prefix, offer.lower, only=names)
    forward, inverse, reduce, multiply_add = (kernels[name] for name in names)
    coefficients, length = Coefficients(task, machine), multiply_add.halfwords(0)

    def transform(array: Array, source: Pointer, image: Pointer) -> list[Step]:
        name = "load_small" if array.signed else "load"
        return [*coefficients.copy(name, (IMAGE, image), (array, source)), forward(image)]

    def add_product(total: Pointer, prepared: Pointer) -> list[Step]:
        """The left factor is one that a scheme would have sampled or unpacked, so it is reduced."""
        return [*transform(task.a, A, WORK), reduce(WORK), multiply_add(total, WORK, prepared, 0)]

    kept = WORK + length
    steps = [*transform(task.b, B, kept), *coefficients.zero("zero", (task.r, R), length)]
    product = Routine(2 * length, [*steps, *add_product(R, kept), inverse(R), reduce(R)])
    sums = None
    if task.products:
        store = coefficients.copy("store", (task.r, R), (IMAGE, SUM))
        sums = Sums(
            length,
            length,
            Routine(0, transform(task.b, B, PREPARED)),
            Routine(length, add_product(SUM, PREPARED)),
            Routine(0, [inverse(SUM), reduce(SUM), *store]),
        )
    tree = Node.chain(
        f"NTT modulo {ntt.modulus}, 2^{ntt.layers}, in 16-bit lanes",
        f"{ntt.residues} schoolbook products of length {ntt.residue_length}",
    )
    return Program(IMAGE.bits, tree, product, sums, ["no lane overflows"], [ntt.modulus])


def candidates(task: Task, machines: Sequence[Machine]) -> Iterator[Candidate]:
    ring = task.ring
    for name, offer in offers(task.cpu, OwnNtt).items():
        n, q = offer.ntt.n, offer.ntt.modulus
        if (ring.n, ring.q, Top.of(ring)) == (n, q, Top.NEGACYCLIC) and (task.small or 0) < q:
            yield Candidate(name, partial(_program, task, machines[0], offer))
        else:
            yield refused(name, f"it takes x^{n}+1, q = {q}, and |b| below q")
