"""What the methods need from an instruction set, at one lane width."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ringmul.algebra.ntt import rounded_quotient
from ringmul.algebra.splitting import Splitting
from ringmul.generate.ctext.source import Pointer
from ringmul.generate.kernels.butterflies import RangeError
from ringmul.generate.kernels.ntru import layers
from ringmul.generate.machine.target import Target
from ringmul.generate.planner.lanes import Factor, Survey, Sweep
from ringmul.generate.planner.program import Call, Kernel, Output


class Price(NamedTuple):
    """Instructions, or cycles, by the unit that they occupy."""

    multiplies: float
    others: float


class ResidueProduct(NamedTuple):
    """A kernel (image, prepared) that multiplies `image` in place, residue by residue."""

    kernel: Kernel
    bound: int
    undo: int  # the factor that cancels the one that it leaves


class Machine(ABC):
    bits: int
    width: int  # lanes
    rows: int  # the most values that a butterfly network may hold
    residue_lengths: Sequence[int]
    leaf_sizes: Sequence[int] = ()  # of a Toeplitz product
    leaf_rows = 8  # vectors of a leaf that are summed at once
    expands: bool  # a prepared residue b modulo x^m - z is z b and then b
    precision: int  # bits of the fraction that Barrett multiplication rounds
    prices: Mapping[str, Price]  # by the operations of a `Survey`
    call_cycles: int
    loop_cycles: int  # to enter a loop
    frame_bytes: int  # the most that a kernel takes
    target: Target | None = None  # for kernels in assembly
    toeplitz: layers.Machine | None = None  # if it has kernels of its own for Toeplitz products
    branch_cycles, above_floor = 0, 1.03  # of a scheduled loop
    attributes, header = "noinline", ""  # of kernels in C

    @property
    def limit(self) -> int:
        return (1 << self.bits - 1) - 1

    @property
    def largest_modulus(self) -> int:
        return self.limit

    def words(self, factor: int, modulus: int) -> tuple[int, ...]:
        """The constants of a Barrett multiplication: a w - q round(a w' / 2^precision)."""
        return factor, rounded_quotient(factor << self.precision, modulus)

    def product_bound(self, bound: int, factor: Factor) -> int:
        q, error = factor.modulus, factor.modulus // 2
        if not factor.varies:
            plain, scaled = Machine.words(self, factor.values[0], q)
            error = abs((plain << self.precision) - scaled * q)
        return (q << self.precision - 1) + bound * error >> self.precision

    def reduced_bound(self, bound: int, modulus: int) -> int:
        return self.product_bound(bound, Factor((1,), modulus, tight=True))

    def montgomery_bound(self, splitting: Splitting, a_bound: int, b_bound: int) -> int:
        """Of a coefficient of a product of residues, summed in double width and reduced once."""
        total = splitting.residue_length * a_bound * b_bound
        bound = (total + (splitting.modulus << self.bits - 1) >> self.bits) + 1
        if bound > self.limit:
            raise RangeError(f"a sum in a product of residues may reach {total}")
        return bound

    @abstractmethod
    def column_cycles(self, price: Price, survey: Survey) -> float: ...

    def cycles(self, sweep: Sweep) -> float:
        counts = sweep.survey.operations.items()
        price = Price(*(sum(self.prices[name][k] * n for name, n in counts) for k in (0, 1)))
        columns = sweep.length // self.width
        group = columns * self.column_cycles(price, sweep.survey) + len(sweep.survey.factors)
        return self.loop_cycles + sweep.groups * group

    def kernel(self, name: str, summary: str, sweeps: Sequence[Sweep]) -> Kernel:
        """Its parameters are the arrays that the sweeps name, the written ones first."""
        sweeps = [sweep for sweep in sweeps if sweep.length and sweep.groups]
        parameters = {r.array.name: f"{r.array.type} *" for s in sweeps for r in s.survey.stores}
        for row in (row for sweep in sweeps for row in sweep.survey.loads):
            parameters.setdefault(row.array.name, f"const {row.array.type} *")
        return Kernel(
            name,
            parameters,
            self.call_cycles + sum(map(self.cycles, sweeps)),
            self.frame_bytes,
            lambda output: self.write(output, name, summary, parameters, sweeps),
        )

    @abstractmethod
    def write(
        self,
        output: Output,
        name: str,
        summary: str,
        parameters: Mapping[str, str],
        sweeps: Sequence[Sweep],
    ) -> None: ...

    @abstractmethod
    def residue_product(
        self, name: str, splitting: Splitting, a_bound: int, b_bound: int
    ) -> ResidueProduct: ...

    @abstractmethod
    def wipe(self, memory: Pointer, size: int) -> Call:
        """Clear a multiple of 16 bytes, and what else the kernels leave secrets in."""
