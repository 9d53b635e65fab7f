"""Toeplitz matrix-vector products, split by Toom-3 and Karatsuba, modulo 2^16.

Modulo x^n - c, multiplying by a is a Toeplitz matrix whose diagonals are c a and then a.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from ringmul.algebra.toeplitz import NODE_BLOCKS, SPLITS, VECTOR_BLOCK, Layers, Split
from ringmul.generate.ctext.source import Pointer
from ringmul.generate.kernels.ntru.layers import product_kernels
from ringmul.generate.machine.code import Function
from ringmul.generate.plan import PlanError
from ringmul.generate.planner.adoption import adopt
from ringmul.generate.planner.coefficients import Coefficients, round_up
from ringmul.generate.planner.lanes import Array, Lanes, Sweep
from ringmul.generate.planner.machine import Machine
from ringmul.generate.planner.methods import Candidate, refused
from ringmul.generate.planner.program import (
    WORK,
    A,
    Call,
    Node,
    PricedKernel,
    Program,
    R,
    Repeat,
    Routine,
    Step,
    counter,
)
from ringmul.generate.planner.task import Task
from ringmul.generate.sets import offers
from ringmul.generate.sets.kernel_set import (
    Nodes,
)

BITS = 16
MOST_TOOMS, MOST_LAYERS = 4, 7
NODE, CHILDREN = Array("node", BITS), Array("children", BITS)


def wraps(task: Task) -> bool:
    """Whether arithmetic modulo 2^16 serves."""
    return bool(task.q_bits) and max(task.a.bits, task.b.bits) <= BITS


def is_binomial(task: Task) -> bool:
    return not any(exponent for exponent, _ in task.ring.tail)


def load_operand(
    coefficients: Coefficients, operand: Array, target: Pointer, size: int
) -> list[Call]:
    source = operand, Pointer(operand.name)
    return coefficients.copy("load_b" if operand.signed else "load", (NODE, target), source, size)


def load_diagonals(coefficients: Coefficients, root: Pointer, size: int) -> list[Call]:
    """Those further out than n meet only the padding of the vector or of the result."""
    task = coefficients.task
    wrap, margin = -sum(c for _, c in task.ring.tail), size - task.ring.n

    def wrapped(lanes: Lanes[Any], value: Any) -> Any:
        return value if wrap == 1 else lanes.scale(value, wrap)

    return [
        *coefficients.zero("margin", (NODE, root), margin),
        *coefficients.copy("wrap", (NODE, root), (task.a, A), change=wrapped, start=margin),
        *load_operand(coefficients, task.a, root + size, size),
    ]


def tree(title: str, plan: Layers, leaf_cycles: float) -> Node:
    count, splits = plan.nodes(0, len(plan.splits)), enumerate(plan.splits, 1)
    return Node.chain(
        f"{title} of size {plan.size()}, modulo 2^{BITS}",
        *(f"{split.name}: {split.points} of size {plan.size(depth)}" for depth, split in splits),
        f"{count} schoolbook products: {leaf_cycles:,.0f} cycles",
    )


def _layer(machine: Machine, depth: int, split: Split, size: int) -> list[PricedKernel]:
    """The kernels that split a node into children of this size, and join them."""

    def sweep(program: Any, source: Array, blocks: Sequence[int], target: Array) -> Sweep:
        def body(lanes: Lanes[Any]) -> None:
            for block, value in program(lanes, [lanes.load(source.row(k * size)) for k in blocks]):
                lanes.store(target.row(block * size), value)

        return Sweep(program.__name__, BITS, size, body)

    ways, summary = split.ways, f"{split.name}, with children of size {size}."
    splits = [
        sweep(split.diagonals, NODE, range(2 * ways), CHILDREN),
        sweep(split.vectors, NODE, range(2 * ways, 3 * ways), CHILDREN),
    ]
    join = sweep(split.join, CHILDREN, range(0, NODE_BLOCKS * split.points, NODE_BLOCKS), NODE)
    return [
        machine.kernel(f"split{depth}", summary, splits),
        machine.kernel(f"join{depth}", summary, [join]),
    ]


def _leaves(machine: Machine, size: int, count: int) -> PricedKernel:
    """A result replaces diagonals that no later row reads."""
    row, starts = partial(CHILDREN.row, stride=NODE_BLOCKS * size), range(0, size, machine.width)
    parts = -(-len(starts) // machine.leaf_rows)

    def body(lanes: Lanes[Any]) -> None:
        for part in range(parts):
            outputs = starts[part * len(starts) // parts : (part + 1) * len(starts) // parts]
            totals: dict[int, Any] = {}
            windows: dict[int, Any] = {}
            for j in sorted(range(size), key=lambda j: j % machine.width):
                factor = lanes.broadcast(row(VECTOR_BLOCK * size + j))
                for i in reversed(outputs):
                    if i - j not in windows:
                        windows[i - j] = lanes.load(row(size + i - j))
                    totals[i] = lanes.add_product(totals.get(i), windows[i - j], factor)
            for i in outputs:
                lanes.store(row(i), totals[i])

    sweep = Sweep("a node", BITS, machine.width, body, count)
    return machine.kernel("leaves", f"Solves {count} nodes of size {size}.", [sweep])


def _kernels(task: Task, machine: Machine, plan: Layers) -> list[PricedKernel]:
    """The leaves, and then the splitter and the joiner of each layer."""
    if offer := offers(task.cpu, Nodes).get("tmvp"):

        def lower(prefix: str) -> list[Function]:
            *kernels, _unscale = product_kernels(offer.machine, plan, f"{prefix}_tmvp")
            return kernels

        return list(adopt(machine, task.prefix, lower).values())
    layers = (_layer(machine, k, split, plan.size(k + 1)) for k, split in enumerate(plan.splits))
    return [_leaves(machine, plan.leaf, plan.splits[-1].points), *itertools.chain(*layers)]


def _program(task: Task, machine: Machine, plan: Layers) -> Program:
    size, bits = plan.size(), task.q_bits or 0
    factor, shift = plan.unscaling(BITS)
    if bits + shift > BITS:
        raise PlanError(f"these splits keep {BITS - shift} bits, and {bits} are needed")
    leaves, *layers = _kernels(task, machine, plan)
    lengths = [NODE_BLOCKS * one.points * plan.size(k + 1) for k, one in enumerate(plan.splits)]
    starts = [0, *itertools.accumulate(round_up(length, 16) for length in lengths)]
    root = WORK + starts[1]  # it is idle while the lower layers work

    def solve(depth: int, node: Pointer) -> list[Step]:
        children, name = WORK + starts[depth], f"point{depth}"
        below: Step = leaves(children)
        if depth + 1 < len(plan.splits):
            child = children + counter(name) * (NODE_BLOCKS * plan.size(depth + 1))
            below = Repeat(name, plan.splits[depth].points, solve(depth + 1, child))
        return [layers[2 * depth](children, node), below, layers[2 * depth + 1](node, children)]

    coefficients = Coefficients(task, machine)

    def unscaled(lanes: Lanes[Any], value: Any) -> Any:
        if shift:
            value = lanes.shift_right(lanes.scale(value, factor), shift)
        return coefficients.masked(lanes, value)

    steps = [
        *load_diagonals(coefficients, root, size),
        *load_operand(coefficients, task.b, root + 2 * size, size),
        *solve(0, root),
        *coefficients.copy("store", (task.r, R), (NODE, root), change=unscaled),
    ]
    described = tree("TMVP", plan, leaves.cycles * plan.nodes(0, len(plan.splits) - 1))
    product = Routine(round_up(max(starts[-1], starts[1] + NODE_BLOCKS * size), 16), steps)
    sums = coefficients.sums_of_products(product) if task.products else None
    proved = [f"arithmetic modulo 2^{BITS} keeps {BITS - shift} bits, and q has {bits}"]
    return Program(BITS, described, product, sums, proved)


def candidates(task: Task, machines: Sequence[Machine]) -> Iterator[Candidate]:
    machine = next(machine for machine in machines if machine.bits == BITS)
    if not wraps(task):
        yield refused("tmvp", "Toom-Cook and Karatsuba need 16-bit operands, and q a power of two")
    elif not is_binomial(task):
        yield refused("tmvp", "the product is a Toeplitz matrix only modulo x^n - c")
    else:
        for depth, tooms in itertools.product(range(1, MOST_LAYERS + 1), range(MOST_TOOMS + 1)):
            splits = (SPLITS["toom3"],) * tooms + (SPLITS["karatsuba"],) * (depth - tooms)
            ways = [split.ways for split in splits]
            leaf = round_up(-(-task.ring.n // math.prod(ways)), machine.width)
            fits = leaf in machine.leaf_sizes and leaf * math.prod(ways) <= 2 * task.ring.n
            if tooms <= depth and fits:
                name = f"tmvp-{''.join(map(str, ways))}x{leaf}"
                yield Candidate(name, partial(_program, task, machine, Layers(splits, leaf)))
