"""The instructions that a `Field` needs from a back end. They know nothing of bounds."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar, Generic, TypeVar

from ringmul.generate.kernels.reducers import Factor

V = TypeVar("V")  # a register or a C variable
W = TypeVar("W")  # the same, or whatever else a multiplication takes as its second operand


class Words(Generic[V]):
    """Where the words of a factor are. Each is fetched at its first use."""

    def __init__(self, fetch: Callable[[int], V]) -> None:
        self._fetch = fetch
        self._fetched: dict[int, V] = {}

    @classmethod
    def held_in(cls, registers: Sequence[V]) -> Words[V]:
        return cls(registers.__getitem__)

    def __getitem__(self, index: int) -> V:
        if index not in self._fetched:
            self._fetched[index] = self._fetch(index)
        return self._fetched[index]

    def fetch_all(self, count: int) -> list[V]:
        return [self[index] for index in range(count)]


class ModularLanes(ABC, Generic[V]):
    """Signed lanes of `bits` bits. Sums and plain products wrap."""

    bits: int
    fuses_butterflies: ClassVar[bool] = False  # `butterfly` may be quicker than its parts

    @abstractmethod
    def add(self, a: V, b: V) -> V: ...

    @abstractmethod
    def subtract(self, a: V, b: V) -> V: ...

    @abstractmethod
    def multiply(self, a: V, factor: Factor) -> V:
        """A representative of the product, within the reducer's bound."""

    def reduce(self, a: V, modulus: int) -> V:
        """It may overwrite `a`."""
        return self.multiply(a, Factor.reducing(modulus))

    def sum_and_difference(self, a: V, b: V) -> tuple[V, V]:
        """The difference comes first, so that the sum can take the register of `a`."""
        difference = self.subtract(a, b)
        return self.add(a, b), difference

    def butterfly(self, a: V, b: V, factor: Factor) -> tuple[V, V]:
        """a + factor b, and a - factor b."""
        return self.sum_and_difference(a, self.multiply(b, factor))

    def zero(self) -> V:
        """Only for operands that are padded with known zeros."""
        raise NotImplementedError

    def scale(self, a: V, factor: int) -> V:
        """A plain product. Only a policy that allows them needs it."""
        raise NotImplementedError


class BarrettLanes(ModularLanes[V], Generic[V, W]):
    """Barrett multiplication for vectors, from three operations that each instruction set has."""

    reduces_in_place: ClassVar[bool] = True  # `less_multiple` overwrites its first operand

    @abstractmethod
    def words(self, factor: Factor) -> Words[W] | Sequence[W]:
        """This turn's w and w'."""

    @abstractmethod
    def low_product(self, a: V, word: W) -> V: ...

    @abstractmethod
    def quotient(self, a: V, word: W) -> V:
        """a word / 2^precision."""

    @abstractmethod
    def less_multiple(self, a: V, quotient: V, modulus: int) -> V:
        """a - modulus quotient."""

    def barrett(self, a: V, words: Words[W] | Sequence[W], modulus: int) -> V:
        product = self.low_product(a, words[0])
        return self.less_multiple(product, self.quotient(a, words[1]), modulus)

    def multiply(self, a: V, factor: Factor) -> V:
        if factor.is_one and not self.reduces_in_place:
            return self.reduce(a, factor.modulus)
        return self.barrett(a, self.words(factor), factor.modulus)

    def reduce(self, a: V, modulus: int) -> V:
        reciprocal = self.words(Factor.reducing(modulus))[1]
        return self.less_multiple(a, self.quotient(a, reciprocal), modulus)
