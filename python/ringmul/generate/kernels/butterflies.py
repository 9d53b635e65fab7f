"""Merged NTT layers over any modular arithmetic, with a bound carried beside each value."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from ringmul.generate.machine.code import Register

Factor = TypeVar("Factor", contravariant=True)
F = TypeVar("F")


class Bounded(NamedTuple):
    register: Register
    bound: int  # of the magnitude in every lane


class ModularLanes(Protocol, Generic[Factor]):
    def add(self, a: Bounded, b: Bounded) -> Bounded: ...

    def subtract(self, a: Bounded, b: Bounded) -> Bounded: ...

    def multiply(self, value: Bounded, factor: Factor) -> Bounded: ...


def subtree(node: int, layers: int) -> list[int]:
    """The nodes of the factor tree that `layers` merged layers split, from `node` down."""
    return [(node << depth) + k for depth in range(layers) for k in range(1 << depth)]


def cooley_tukey(
    lanes: ModularLanes[F], values: Sequence[Bounded], root: Callable[[int], F], node: int = 1
) -> list[Bounded]:
    """Split down to single values. `root` takes a node, counted from 1 at the top of this merge."""
    if len(values) == 1:
        return list(values)
    half, factor = len(values) // 2, root(node)
    sums, differences = [], []
    for low, high in zip(values[:half], values[half:], strict=True):
        product = lanes.multiply(high, factor)
        differences.append(lanes.subtract(low, product))
        sums.append(lanes.add(low, product))
    return [
        *cooley_tukey(lanes, sums, root, 2 * node),
        *cooley_tukey(lanes, differences, root, 2 * node + 1),
    ]


def gentleman_sande(
    lanes: ModularLanes[F], values: Sequence[Bounded], root: Callable[[int], F], node: int = 1
) -> list[Bounded]:
    """Undo `cooley_tukey`, given the inverse roots, up to a factor of len(values)."""
    if len(values) == 1:
        return list(values)
    half = len(values) // 2
    lows = gentleman_sande(lanes, values[:half], root, 2 * node)
    highs = gentleman_sande(lanes, values[half:], root, 2 * node + 1)
    factor = root(node)
    sums, products = [], []
    for low, high in zip(lows, highs, strict=True):
        difference = lanes.subtract(low, high)
        sums.append(lanes.add(low, high))
        products.append(lanes.multiply(difference, factor))
    return sums + products
