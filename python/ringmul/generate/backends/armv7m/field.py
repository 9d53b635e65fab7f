"""What the scalar NTT needs from its modular arithmetic."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar

from ringmul.generate.backends.armv7m.scalar_code import ScalarCode
from ringmul.generate.kernels.bounds import RangeError
from ringmul.generate.kernels.butterflies import Bounded
from ringmul.generate.machine.code import Address, Register, Shifted
from ringmul.isa import thumb

Pair = tuple[Bounded, Bounded]
WORD_LIMIT, HALFWORD_LIMIT = (1 << 31) - 1, (1 << 15) - 1


class Twiddle:
    """The words that `Field.words` gives for a factor. Each is fetched at its first use."""

    def __init__(self, fetch: Callable[[int], Register]) -> None:
        self._fetch = fetch
        self._words: dict[int, Register] = {}

    def __getitem__(self, index: int) -> Register:
        if index not in self._words:
            self._words[index] = self._fetch(index)
        return self._words[index]

    def fetch_all(self, count: int) -> list[Register]:
        return [self[index] for index in range(count)]


class Field(ABC):
    """Signed arithmetic modulo an odd q. An instance keeps its constants in registers."""

    element_bytes: ClassVar[int] = 4
    lanes: ClassVar[int] = 1  # elements in a register
    limit: ClassVar[int] = WORD_LIMIT  # of an element in a register
    own_registers: ClassVar[int]  # its constants, and the temporaries of a butterfly

    def __init__(self, code: ScalarCode, modulus: int) -> None:
        self.code, self.modulus = code, modulus
        self.q = code.literal(modulus)

    @classmethod
    def stored_limit(cls) -> int:
        return WORD_LIMIT if cls.element_bytes == 4 else HALFWORD_LIMIT

    @abstractmethod
    def words(self, factor: int) -> tuple[int, ...]: ...

    @abstractmethod
    def product_bound(self, bound: int) -> int:
        """Of what `butterfly` adds and subtracts, given that of its second input."""

    @abstractmethod
    def butterfly(self, a: Bounded, b: Bounded, twiddle: Twiddle) -> Pair:
        """Return a + w b and a - w b."""

    def exact_words(self, factor: int) -> tuple[int, ...]:
        return self.words(factor)

    @abstractmethod
    def exact(self, value: Bounded, twiddle: Twiddle) -> Bounded:
        """Multiply, giving the representative that `exact_up_to` promises."""

    @property
    def exact_up_to(self) -> int:
        """If the product has a representative up to this size, `exact` returns that one."""
        return self.modulus // 2

    def reduce(self, value: Bounded) -> Bounded:
        words = self.exact_words(1)
        return self.exact(value, Twiddle(lambda index: self.code.constant(words[index])))

    def bounded(self, register: Register, bound: int) -> Bounded:
        if bound > self.limit:
            raise RangeError(f"{self.code.function.name}: a value may reach {bound}")
        return Bounded(register, bound)

    def require(self, value: Bounded, limit: int) -> None:
        if value.bound > limit:
            raise RangeError(f"{self.code.function.name}: an input may reach {value.bound}")

    def add_and_subtract(self, a: Bounded, b: Register | Shifted, b_bound: int) -> Pair:
        forms = (thumb.UADD16, thumb.USUB16) if self.lanes == 2 else (thumb.ADD, thumb.SUB)
        total, difference = (self.code(form, a.register, b) for form in forms)
        return self.bounded(total, a.bound + b_bound), self.bounded(difference, a.bound + b_bound)

    def with_difference(self, a: Bounded, total: Register, added_bound: int) -> Pair:
        """Given a and a + b, also return a - b, which is 2a - (a + b)."""
        difference = self.code(thumb.RSB, total, Shifted(a.register, "lsl", 1))
        bound = a.bound + added_bound
        return self.bounded(total, bound), self.bounded(difference, bound)

    def eighth_root_butterflies(
        self, a: Pair, b: Pair, roots: Sequence[Twiddle]
    ) -> tuple[Pair, Pair]:
        """Return a[0] +- (w b[0] + w^3 b[1]) and a[1] +- (w^3 b[0] + w b[1]), given w, w^2, w^3."""
        plus, minus = self.butterfly(*b, roots[1])
        return self.butterfly(a[0], plus, roots[0]), self.butterfly(a[1], minus, roots[2])

    def load(self, address: Address) -> Register:
        return self.code(
            thumb.LDR if self.element_bytes * self.lanes == 4 else thumb.LDRSH, address
        )

    def store(self, value: Bounded, address: Address) -> None:
        self.require(value, self.stored_limit())
        form = thumb.STR if self.element_bytes * self.lanes == 4 else thumb.STRH
        self.code(form, value.register, address)

    def load_small(self, address: Address) -> Register:
        """From 16-bit signed coefficients."""
        return self.code(thumb.LDRSH, address)

    def load_centred(self, address: Address, bits: int) -> Register:
        """From 16-bit coefficients, whose low `bits` bits are taken as signed."""
        return self.code(thumb.SBFX, self.code(thumb.LDRH, address), 0, bits)
