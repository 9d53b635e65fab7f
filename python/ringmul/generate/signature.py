"""What a kernel takes and gives. Its comment, its C prototype and the planner's sizes follow.

    Signature("The NTT, in place.", updates("a", INT16, 256, 3328, 14976))

Values are given as a `range`, as a bound on their magnitude, or not at all if any will do. A
contract that several back ends share gives in words the values and lengths that each chooses.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from ringmul.generate.plan import PlanError

ALIGNMENT = 16  # bytes, of coefficients: RINGMUL_ALIGNED

Values = range | int | str | None


class SignatureError(PlanError):
    """A buffer's type cannot hold its values, or a kernel breaks its contract."""


class Element(NamedTuple):
    bits: int
    signed: bool
    name: str = ""  # in C, if it is no plain integer

    def __str__(self) -> str:
        return self.name or f"{'' if self.signed else 'u'}int{self.bits}_t"

    @property
    def values(self) -> range:
        lowest = -(1 << (self.bits - 1)) if self.signed else 0
        return range(lowest, lowest + (1 << self.bits))


BYTE, UINT16, UINT32, UINT64 = (Element(bits, signed=False) for bits in (8, 16, 32, 64))
INT16, INT32 = Element(16, signed=True), Element(32, signed=True)
VOID = Element(8, signed=False, name="void")


def _contains(outer: range | str | None, inner: range | str | None) -> bool:
    if outer is None or inner is None:
        return inner is None
    if isinstance(outer, str) or isinstance(inner, str):
        return True
    return outer.start <= inner.start and inner.stop <= outer.stop


def _interval(values: range) -> str:
    return f"[{values.start}, {values.stop - 1}]"


@dataclass(frozen=True)
class Buffer:
    name: str
    element: Element
    count: int | str  # of elements; text gives it in terms of the other parameters
    alignment: int  # bytes
    reads: range | str | None  # the values that it may hold before the call, if they matter
    writes: range | str | None  # and after it, if it changes

    def __post_init__(self) -> None:
        for values in self.reads, self.writes:
            if isinstance(values, range) and not _contains(self.element.values, values):
                raise SignatureError(
                    f"`{self.name}` takes values in {_interval(values)}, "
                    f"which {self.element} cannot hold"
                )

    @property
    def type(self) -> str:
        return f"{'const ' if self.writes is None else ''}{self.element} *"

    @property
    def size(self) -> int:
        """In bytes."""
        assert isinstance(self.count, int)
        return self.count * self.element.bits // 8

    def aligned(self, alignment: int) -> Buffer:
        return replace(self, alignment=alignment)

    def __str__(self) -> str:
        unit = f"x {self.element}" if self.element.bits > 8 else "bytes"
        facts = [f"{self.count} {unit}"]
        if self.alignment > 1:
            facts.append(f"aligned {self.alignment}")
        for verb, values in ("reads", self.reads), ("writes", self.writes):
            if values == self.element.values:
                facts.append(f"{verb} any")
            elif values is not None:
                facts.append(f"{verb} {values if isinstance(values, str) else _interval(values)}")
        return f"{self.name}: {', '.join(facts)}"

    def meets(self, promised: Buffer) -> bool:
        """Tell whether it takes all that a contract allows, and gives no more than that says."""
        return (
            self.element.bits == promised.element.bits
            and (self.count == promised.count or isinstance(promised.count, str))
            and self.alignment <= promised.alignment
            and (self.reads is None or _contains(self.reads, promised.reads or self.element.values))
            and _contains(promised.writes, self.writes)
        )


class Scalar(NamedTuple):
    name: str
    type: str = "size_t"


def _range(element: Element, values: Values) -> range | str:
    if values is None:
        return element.values
    return range(-values, values + 1) if isinstance(values, int) else values


def updates(
    name: str, element: Element, count: int | str, before: Values = None, after: Values = None
) -> Buffer:
    alignment = 1 if element.bits == 8 else ALIGNMENT
    return Buffer(name, element, count, alignment, _range(element, before), _range(element, after))


def reads(name: str, element: Element, count: int | str, values: Values = None) -> Buffer:
    return replace(updates(name, element, count, before=values), writes=None)


def writes(name: str, element: Element, count: int | str, values: Values = None) -> Buffer:
    return replace(updates(name, element, count, after=values), reads=None)


def prototype(symbol: str, types: Mapping[str, str], result: str = "void") -> str:
    """`types` are those of the parameters, by name."""
    listed = ", ".join(f"{kind} {name}" for name, kind in types.items())
    return f"{result} {symbol}({listed or 'void'})".replace("* ", "*")


@dataclass(frozen=True, init=False)
class Signature:
    summary: str
    parameters: tuple[Buffer | Scalar, ...]
    result: str

    def __init__(self, summary: str, *parameters: Buffer | Scalar, result: str = "void") -> None:
        vars(self).update(summary=summary, parameters=parameters, result=result)

    @property
    def buffers(self) -> list[Buffer]:
        return [one for one in self.parameters if isinstance(one, Buffer)]

    @property
    def types(self) -> dict[str, str]:
        return {one.name: one.type for one in self.parameters}

    @property
    def text(self) -> str:
        """For a comment: the summary, then a line for each buffer."""
        return "\n".join([self.summary, *map(str, self.buffers)])

    def prototype(self, symbol: str) -> str:
        return prototype(symbol, self.types, self.result)

    def require_meets(self, contract: Signature, symbol: str) -> None:
        """Refuse a kernel that takes less than its callers are promised, or gives more."""
        if list(map(type, self.parameters)) != list(map(type, contract.parameters)):
            raise SignatureError(f"{self.prototype(symbol)} must be {contract.prototype(symbol)}")
        for own, promised in zip(self.buffers, contract.buffers, strict=True):
            if not own.meets(promised):
                raise SignatureError(f"{symbol} has `{own}`, and its contract `{promised}`")
