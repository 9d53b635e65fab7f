"""The tree of factors of x^n + 1 that a negacyclic NTT walks."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property


def centred(value: int, modulus: int) -> int:
    """Return the representative of least magnitude."""
    return (value + modulus // 2) % modulus - modulus // 2


def rounded_quotient(numerator: int, denominator: int) -> int:
    return (2 * numerator + denominator) // (2 * denominator)


def bit_reversed(value: int, bits: int) -> int:
    return int(f"{value:0{bits}b}"[::-1], 2)


@dataclass(frozen=True)
class Ntt:
    """`layers` splittings of x^n + 1 modulo `modulus`.

    Nodes are numbered as in a heap. Node 1 is x^n + 1, and node k splits into node 2k,
    x^m - root(k), and node 2k + 1, x^m + root(k). The residues are nodes 2^layers and up, in order.
    `psi` has order 2^(layers + 1).
    """

    n: int
    modulus: int
    layers: int
    psi: int

    def __post_init__(self) -> None:
        if self.layers >= self.n.bit_length():
            raise ValueError(f"x^{self.n} + 1 does not split {self.layers} times")
        if pow(self.psi, 1 << self.layers, self.modulus) != self.modulus - 1:
            raise ValueError(
                f"{self.psi} does not have order {2 << self.layers} modulo {self.modulus}"
            )

    @property
    def residues(self) -> int:
        return 1 << self.layers

    @property
    def residue_length(self) -> int:
        return self.n >> self.layers

    @cached_property
    def _roots(self) -> list[int]:
        exponents = (bit_reversed(node, self.layers) for node in range(self.residues))
        return [
            centred(pow(self.psi, exponent, self.modulus), self.modulus) for exponent in exponents
        ]

    def root(self, node: int) -> int:
        return self._roots[node]

    def inverse_root(self, node: int) -> int:
        return centred(pow(self.root(node), -1, self.modulus), self.modulus)

    def modulo(self, factor: int) -> Ntt:
        """The same transform, modulo a factor of the modulus."""
        return Ntt(self.n, factor, self.layers, self.psi % factor)

    @classmethod
    def joined(cls, parts: Sequence[Ntt]) -> Ntt:
        """The transform modulo the product of their moduli, by the Chinese remainder theorem."""
        modulus, psi = math.prod(part.modulus for part in parts), 0
        for part in parts:
            others = modulus // part.modulus
            psi += part.psi * others * pow(others, -1, part.modulus)
        return cls(parts[0].n, modulus, parts[0].layers, psi % modulus)

    def residue_root(self, index: int) -> int:
        """Return z such that residue `index` is taken modulo x^residue_length - z."""
        root = self.root((self.residues + index) // 2)
        return -root if index % 2 else root


def smallest_psi(modulus: int, layers: int) -> int:
    """Return the least root of order 2^(layers + 1) modulo a prime."""
    order = 2 << layers
    if (modulus - 1) % order:
        raise ValueError(f"{layers} layers need a prime that is 1 modulo {order}; {modulus} is not")
    for base in range(2, modulus):
        psi = pow(base, (modulus - 1) // order, modulus)
        if pow(psi, order // 2, modulus) == modulus - 1:
            return min(pow(psi, odd, modulus) for odd in range(1, order, 2))
    raise ValueError(f"{modulus} is not a prime")
