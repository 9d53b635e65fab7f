"""Words whose bits are exact functions of the input bits."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ringmul.check.forms import Interval

WIDEST = 20  # input bits in one truth table


@dataclass(frozen=True, eq=False)
class Table:
    """There is one for each function, so equal bits compare equal."""

    inputs: tuple[int, ...]  # counted from the first; the function depends on every one
    values: NDArray[np.int64]  # with an axis for each


class Known(NamedTuple):
    first: int  # of its input bits
    table: Table


@dataclass(frozen=True, eq=False)
class Pending:
    """An operation that is too wide for a table, until some of its bits are assumed."""

    operation: Callable[..., Word]
    operands: tuple[Word, ...]


class Deferred(NamedTuple):
    result_of: Pending
    place: int


Bit = int | Known | Deferred | None  # None may be anything
Word = tuple[Bit, ...]  # from the lowest bit
# Takes the unsigned values of words, as numbers or arrays. Only its low bits count.
Function = Callable[..., Any]


@functools.cache
def _table(inputs: tuple[int, ...], values: bytes) -> Table:
    return Table(inputs, np.frombuffer(values, bool).astype(np.int64).reshape((2,) * len(inputs)))


def input_bits(first: int, count: int) -> Word:
    return tuple(Known(k, _table((0,), b"\0\1")) for k in range(first, first + count))


@functools.cache
def constant(value: int, bits: int) -> Word:
    return tuple(value >> k & 1 for k in range(bits))


def unknown(bits: int) -> Word:
    return (None,) * bits


@functools.lru_cache(maxsize=1 << 12)
def value_of(word: Word) -> int | None:
    known = [bit << k for k, bit in enumerate(word) if isinstance(bit, int)]
    return sum(known) if len(known) == len(word) else None


def resized(word: Word, bits: int, signed: bool = False) -> Word:
    return word[:bits] + (word[-1] if signed else 0,) * (bits - len(word))


def shifted(word: Word, left: int, signed: bool = False) -> Word:
    """A negative count shifts to the right."""
    if left >= 0:
        return ((0,) * left + word)[: len(word)]
    return resized(word, len(word) - left, signed)[-left:]


def cut(word: Word, bits: int) -> list[Word]:
    return [word[start : start + bits] for start in range(0, len(word), bits)]


def joined(words: Sequence[Word]) -> Word:
    return tuple(bit for word in words for bit in word)


def as_signed(value: Any, bits: int) -> Any:
    return value - (value >> bits - 1 << bits)


def _moved(word: Word, by: int) -> Word:
    return tuple(Known(b.first + by, b.table) if isinstance(b, Known) else b for b in word)


def _every_value(words: Sequence[Word]) -> tuple[list[int], list[Any]] | None:
    """Return the input bits, and each word's value for all of their values."""
    known = {bit for word in words for bit in word if isinstance(bit, Known)}
    inputs = sorted({bit.first + k for bit in known for k in bit.table.inputs})
    if len(inputs) > WIDEST:
        return None

    def spread(bit: Bit) -> Any:
        if not isinstance(bit, Known):
            return np.int64(bit == 1)
        shape = [2 if k - bit.first in bit.table.inputs else 1 for k in inputs]
        return bit.table.values.reshape(shape)

    zero = np.zeros((1,) * len(inputs), np.int64)
    return inputs, [sum((spread(b) << k for k, b in enumerate(w) if b != 0), zero) for w in words]


def _bit(inputs: Sequence[int], values: Any) -> Bit:
    used: list[int] = []
    for one in inputs:
        low, high = values.take(0, len(used)), values.take(1, len(used))
        if np.array_equal(low, high):
            values = low
        else:
            used.append(one)
    if not used:
        return int(values)
    return Known(used[0], _table(tuple(k - used[0] for k in used), values.tobytes()))


@functools.lru_cache(maxsize=1 << 16)
def _tabulate(function: Function, bits: int, words: tuple[Word, ...]) -> Word | None:
    if (found := _every_value(words)) is None:
        return None
    inputs, operands = found
    result = np.broadcast_to(np.asarray(function(*operands), np.int64), (2,) * len(inputs))
    return tuple(_bit(inputs, result >> k & 1 == 1) for k in range(bits))


def _exactly(function: Function, bits: int, words: tuple[Word, ...]) -> Word | None:
    """The same work on other input bits is done once."""
    kinds = {type(bit) for word in words for bit in word}
    if not kinds <= {int, Known}:
        return None
    first = min((bit.first for word in words for bit in word if isinstance(bit, Known)), default=0)
    result = _tabulate(function, bits, tuple(_moved(word, -first) for word in words))
    return result and _moved(result, first)


def deferred(operation: Callable[..., Word], bits: int, *words: Word) -> Word:
    if any(None in word for word in words):
        return unknown(bits)
    pending = Pending(operation, words)
    return tuple(Deferred(pending, place) for place in range(bits))


def apply(function: Function, *words: Word) -> Word:
    """The result is as wide as the first operand."""
    bits = len(words[0])
    return _exactly(function, bits, words) or deferred(
        functools.partial(apply, function), bits, *words
    )


def bitwise(function: Function, a: Word, b: Word) -> Word:
    def one(x: Bit, y: Bit) -> Bit:
        if isinstance(x, int):
            results, other = (function(x, 0) & 1, function(x, 1) & 1), y
        elif isinstance(y, int):
            results, other = (function(0, y) & 1, function(1, y) & 1), x
        else:
            return apply(function, (x,), (y,))[0]
        if results[0] == results[1]:
            return int(results[0])
        return other if results[1] else apply(function, (x,), (y,))[0]

    return tuple(map(one, a, b))


def _sum(*terms: Any) -> Any:
    return sum(terms)


def _difference(a: Any, b: Any, borrow: Any = 0) -> Any:
    return a - b - borrow


def opaque(bits: int) -> Word:
    """Return a word that may be anything, but can be recognised."""
    return deferred(lambda: unknown(bits), bits)


def add(a: Word, b: Word) -> Word:
    return _added(a, b, subtracts=False)


def subtract(a: Word, b: Word) -> Word:
    return _added(a, b, subtracts=True)


def added_to(base: Word, total: Word) -> Word | None:
    """Return what was added to an opaque word to make `total`, if one operation did that."""
    size = len(base)
    if not isinstance(total[0], Deferred):
        return None
    pending = total[0].result_of
    if total != tuple(Deferred(pending, place) for place in range(size)):
        return None
    operands = [word[:size] for word in pending.operands]
    if pending.operation is add and base in operands:
        return operands[1 - operands.index(base)]
    if pending.operation is subtract and operands[0] == base:
        return subtract(constant(0, size), operands[1])
    return None


def _added(a: Word, b: Word, subtracts: bool) -> Word:
    """A word of several fields is added bit by bit, as the carries between them are constant."""
    if (left := value_of(a)) is not None and (right := value_of(b)) is not None:
        return constant(left - right if subtracts else left + right, len(a))
    function = _difference if subtracts else _sum
    if whole := _exactly(function, len(a), (a, b)):
        return whole
    result: list[Bit] = []
    carry: Word = (0,)
    for x, y in zip(a, b, strict=True):
        if not (column := _exactly(function, 2, ((x,), (y,), carry))):
            return deferred(subtract if subtracts else add, len(a), a, b)
        result.append(column[0])
        carry = column[1:]
    return tuple(result)


def signed_range(word: Word) -> Interval:
    """It is exact if the word fits a table."""
    if all(isinstance(bit, int | Known) for bit in word):
        first = min((bit.first for bit in word if isinstance(bit, Known)), default=0)
        if exact := _exact_range(_moved(word, -first)):
            return exact
    weights = [1 << k for k in range(len(word) - 1)] + [-1 << len(word) - 1]
    ends = [
        (weight * bit,) if isinstance(bit, int) else (0, weight)
        for weight, bit in zip(weights, word, strict=True)
    ]
    return Interval(sum(map(min, ends)), sum(map(max, ends)))


@functools.lru_cache(maxsize=1 << 10)
def _exact_range(word: Word) -> Interval | None:
    if (found := _every_value([word])) is None:
        return None
    values = as_signed(found[1][0], len(word))
    return Interval(int(values.min()), int(values.max()))


def sources(word: Word) -> Iterator[Known]:
    """Yield the tables from which a word is made."""
    yield from (bit for bit in word if isinstance(bit, Known))
    for pending in {bit.result_of for bit in word if isinstance(bit, Deferred)}:
        for operand in pending.operands:
            yield from sources(operand)


class Assuming:
    """Gives words as they are for the inputs at which some bits have given values."""

    def __init__(self, values: Mapping[Bit, int]) -> None:
        self._values = values
        self._results: dict[Pending, Word] = {}

    def _result(self, pending: Pending) -> Word:
        if pending not in self._results:
            self._results[pending] = pending.operation(*map(self, pending.operands))
        return self._results[pending]

    def __call__(self, word: Word) -> Word:
        return tuple(
            self._result(bit[0])[bit[1]] if type(bit) is Deferred else self._values.get(bit, bit)
            for bit in word
        )
