"""The data of one run, kept beside the core of the safety pass."""

import functools
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from ringmul.check.codec import bits
from ringmul.check.codec.bits import Function, Word
from ringmul.check.errors import Site
from ringmul.check.safety import core as safety
from ringmul.check.safety.values import Area, Pointer, Unsafe

HALF_BITS, VECTOR_BITS = 16, 128


class Cursor(NamedTuple):
    """A pointer, which data may have moved on."""

    start: Pointer
    steps: tuple[Word, ...] = ()


class Store(NamedTuple):
    """Of a halfword of the output, at `offset` bytes after all of `steps`."""

    steps: tuple[Word, ...]
    offset: Word
    value: Word
    site: Site


Held = Word | Cursor
Meaning = Callable[..., Word]  # of one lane


def each(function: Function) -> Meaning:
    return functools.partial(bits.apply, function)


def rounded_high_half(a: Word, b: Word) -> Word:
    if len(a) != HALF_BITS:
        return bits.unknown(len(a))
    return bits.apply(_rounded_high_half, a, b)


def _rounded_high_half(a: Any, b: Any) -> Any:
    doubled = bits.as_signed(a, HALF_BITS) * bits.as_signed(b, HALF_BITS) * 2
    return (doubled + (1 << HALF_BITS - 1) >> HALF_BITS).clip(max=(1 << HALF_BITS - 1) - 1)


def _shift_by(a: Any, count: Any) -> Any:
    """The low byte of `count` is signed, and a negative one shifts to the right."""
    left = bits.as_signed(count & 0xFF, 8)
    return a << left.clip(0, 32) >> (-left).clip(0, 32)


def _and_not(a: Any, b: Any) -> Any:
    return a & ~b


def multiply(a: Word, b: Word) -> Word:
    """A power of two only moves bits, however many inputs they depend on."""
    if (factor := bits.value_of(b)) and factor.bit_count() == 1:
        return bits.shifted(a, factor.bit_length() - 1)
    return bits.apply(operator.mul, a, b)


def shift_by(a: Word, count: Word) -> Word:
    if (known := bits.value_of(count[:8])) is not None:
        return bits.shifted(a, bits.as_signed(known, 8))
    return bits.apply(_shift_by, a, count)


LOGIC: dict[str, Meaning] = {
    name: functools.partial(bits.bitwise, function)
    for name, function in {
        "and": operator.and_,
        "orr": operator.or_,
        "eor": operator.xor,
        "bic": _and_not,
    }.items()
}
ARITHMETIC: dict[str, Meaning] = {**LOGIC, "add": bits.add, "sub": bits.subtract, "mul": multiply}


def immediate(text: str) -> int:
    if (value := safety.constant(text)) is None:
        raise ValueError(text)
    return value


def shifted(word: Word, shift: str) -> Word:
    """`shift` is like `lsl #2`."""
    kind, count = shift.split()
    direction = {"lsl": 1, "lsr": -1, "asr": -1}[kind]
    return bits.shifted(word, direction * immediate(count), signed=kind == "asr")


def field(word: Word, first: str, length: str, signed: bool = False) -> Word:
    return bits.resized(word[immediate(first) :][: immediate(length)], len(word), signed)


class Shadow:
    """Each instruction comes here before the core runs it. Where the core knows a register's
    value, as a number or a pointer, that one holds."""

    NO_DATA: ClassVar[frozenset[str]]  # instructions that leave only what the core knows

    def __init__(self, core: safety.Core, output: Area, source: Area | None) -> None:
        self.core, self.output, self.source = core, output, source
        self.registers: dict[str, Held] = {}
        self.vectors: dict[int, Word] = {}
        self.stack: dict[int, Word] = {}  # by byte
        self.stores: list[Store] = []
        self.earlier = bits.cut(bits.opaque(8 * output.size), 8)  # what the caller left there
        self.unchanged = dict(enumerate(self.earlier))

    def run(self, mnemonic: str, operands: Sequence[str]) -> None:
        raise NotImplementedError

    def whole_register(self, name: str) -> str:
        raise NotImplementedError

    def watch(self, site: Site, mnemonic: str, operands: Sequence[str]) -> None:
        self.site, mnemonic = site, mnemonic.removesuffix(".w").removesuffix(".n")
        if mnemonic not in self.NO_DATA:
            self.run(mnemonic, operands)

    def not_followed(self) -> Unsafe:
        return Unsafe("is an instruction that the proof of codecs does not follow")

    def held(self, text: str) -> Held:
        known = self.core.get(text)
        if isinstance(known, int):
            return bits.constant(known, self.core.BITS)
        if isinstance(known, Pointer):
            return Cursor(known)
        return self.registers.get(self.whole_register(text), bits.unknown(self.core.BITS))

    def get(self, text: str, shift: str = "") -> Word:
        held = self.held(text)
        word = bits.unknown(self.core.BITS) if isinstance(held, Cursor) else held
        return shifted(word, shift) if shift else word

    def set(self, name: str, value: Held) -> None:
        self.registers[self.whole_register(name)] = value

    def vector(self, number: int) -> Word:
        return self.vectors.get(number, bits.unknown(VECTOR_BITS))

    def plus(self, base: str, step: Word) -> Held:
        held = self.held(base)
        if isinstance(held, Cursor):
            return Cursor(held.start, (*held.steps, step))
        return bits.add(held, step)

    def address(self, operands: Sequence[str]) -> tuple[Held, Word]:
        """Return the base and the offset. A base that is updated must be one the core knows."""
        base, *index = safety.split(operands[0].strip("[]!"))
        held = self.held(base)
        if len(operands) > 1 or operands[0].endswith("!"):
            self.set(base, bits.unknown(self.core.BITS))
        return held, self.get(*index or ["#0"])

    def advanced(self, offset: Word, distance: int) -> Word:
        return bits.add(offset, bits.constant(distance, self.core.BITS))

    def _place(self, base: Cursor, offset: Word) -> int | None:
        distance = bits.value_of(offset)
        if base.steps or distance is None:
            return None
        return base.start.offset + int(bits.as_signed(distance, len(offset)))

    def _from_table(self, size: int, address: Word) -> Word:
        if (place := bits.value_of(address)) is None:
            return bits.deferred(functools.partial(self._from_table, size), 8 * size, address)
        cells = self.core.read(place, size)
        bytes_ = [bits.constant(c, 8) if isinstance(c, int) else bits.unknown(8) for c in cells]
        return bits.joined(bytes_)

    def load(self, base: Held, offset: Word, size: int) -> Word:
        if not isinstance(base, Cursor):
            return self._from_table(size, bits.add(base, offset))
        area, place = base.start.area, self._place(base, offset)
        if place is not None and area is self.source:
            return bits.input_bits(8 * place, 8 * size)
        if place is not None and area in (self.core.stack, self.output):
            known = self.unchanged if area is self.output else self.stack
            return bits.joined([known.get(place + k, bits.unknown(8)) for k in range(size)])
        return bits.unknown(8 * size)

    def store(self, base: Held, offset: Word, value: Word) -> None:
        if not isinstance(base, Cursor):
            raise Unsafe("stores through a pointer that the proof of codecs has lost")
        area, place = base.start.area, self._place(base, offset)
        if place is not None and area is self.core.stack:
            self.stack.update(enumerate(bits.cut(value, 8), place))
        elif area is self.output and len(value) % HALF_BITS == 0:
            for changed in (
                range(area.size) if place is None else range(place, place + len(value) // 8)
            ):
                self.unchanged.pop(changed, None)
            for k, half in enumerate(bits.cut(value, HALF_BITS)):
                at = self.advanced(offset, base.start.offset + 2 * k)
                self.stores.append(Store(base.steps, at, half, self.site))
        else:
            raise Unsafe("stores something other than whole coefficients")

    def meaning(self, table: Mapping[str, Meaning], name: str) -> Meaning:
        if name not in table:
            raise self.not_followed()
        return table[name]
