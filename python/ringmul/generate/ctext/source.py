"""C with intrinsics, written from data. The C compiler schedules it and allocates its registers.

    file = Source("ringmul_demo")
    with file.function("double", "a = 2 a, for 64 values.", a="int16_t *") as (a,):
        with file.loop(4) as row:
            value = file.load(a + 16 * row)
            file.store(a + 16 * row, file(Intrinsic("_mm256_add_epi16"), value, value))
    file.text()

Offsets count elements of the pointer's type. No access needs any alignment.
"""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from ringmul.generate.machine.emit import comment
from ringmul.generate.signature import Signature, prototype

YMM, XMM = "__m256i", "__m128i"
VECTOR_BITS = 256
LINE = 100


@dataclass(frozen=True)
class Intrinsic:
    name: str
    result: str = YMM  # a C type, or "void"


@dataclass(frozen=True)
class Value:
    """A C variable."""

    name: str
    type: str = YMM

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Index:
    """A constant plus multiples of loop counters."""

    terms: tuple[tuple[str, int], ...] = ()
    constant: int = 0

    def __add__(self, other: Index | int) -> Index:
        if isinstance(other, int):
            return Index(self.terms, self.constant + other)
        return Index(self.terms + other.terms, self.constant + other.constant)

    def __mul__(self, factor: int) -> Index:
        terms = tuple((name, step * factor) for name, step in self.terms if factor)
        return Index(terms, self.constant * factor)

    __radd__ = __add__
    __rmul__ = __mul__

    def __str__(self) -> str:
        parts = [name if step == 1 else f"{step} * {name}" for name, step in self.terms]
        if self.constant or not parts:
            parts.append(str(self.constant))
        return " + ".join(parts).replace("+ -", "- ")


@dataclass(frozen=True)
class Pointer:
    name: str
    offset: Index = Index()

    def __add__(self, offset: Index | int) -> Pointer:
        return Pointer(self.name, self.offset + offset)

    def __str__(self) -> str:
        return self.name if self.offset == Index() else f"{self.name} + {self.offset}"


Operand = Value | Pointer | Index | int

# By the bytes that they move: the intrinsic, and the type of its pointer.
_LOADS = {
    32: (Intrinsic("_mm256_loadu_si256"), YMM),
    16: (Intrinsic("_mm_loadu_si128", XMM), XMM),
    8: (Intrinsic("_mm_loadl_epi64", XMM), XMM),
}
_STORES = {
    32: ("_mm256_storeu_si256", YMM),
    16: ("_mm_storeu_si128", XMM),
    8: ("_mm_storel_epi64", XMM),
}


def _wrapped(values: Sequence[int], bits: int) -> tuple[int, ...]:
    half = 1 << bits - 1
    return tuple((value + half) % (2 * half) - half for value in values)


class Source:
    """One C file: constant tables, then functions, all named after `prefix`."""

    def __init__(self, prefix: str, includes: Sequence[str] = ()) -> None:
        """`includes` are further headers, with their quotes or angle brackets."""
        self.prefix = prefix
        self.signatures: dict[str, Signature] = {}  # by symbol
        self._includes = [*includes, "<immintrin.h>", "<stddef.h>", "<stdint.h>"]
        self._tables: dict[tuple[int, tuple[int, ...]], str] = {}
        self._open_tables: dict[str, tuple[int, list[int]]] = {}
        self._lines: list[str] = []
        self._descriptions: dict[str, int] = {}  # where each function's comment is among them
        self._depth = 0
        self._values = 0

    def __call__(self, intrinsic: Intrinsic, *operands: Operand, name: str = "v") -> Value:
        """Call an intrinsic, or any function, and name its result."""
        call = f"{intrinsic.name}({', '.join(map(str, operands))})"
        if intrinsic.result == "void":
            self.line(f"{call};")
            return Value("", "void")
        return self._define(f"const {intrinsic.result}", intrinsic.result, name, call)

    def load(self, source: Pointer, size: int = 32, name: str = "v") -> Value:
        """Load 32, 16 or 8 bytes; less than 32 gives a 128-bit value."""
        intrinsic, pointee = _LOADS[size]
        return self(intrinsic, Value(f"(const {pointee} *)({source})"), name=name)

    def store(self, target: Pointer, value: Value, size: int = 32) -> None:
        intrinsic, pointee = _STORES[size]
        self.line(f"{intrinsic}(({pointee} *)({target}), {value});")

    def store_scalar(self, target: Pointer, value: Value, size: int) -> None:
        """Store the low 1, 2, 4 or 8 bytes of an integer."""
        piece = self._define(f"const uint{8 * size}_t", "", "piece", f"(uint{8 * size}_t){value}")
        self.line(f"__builtin_memcpy({target}, &{piece}, {size});")

    def open_table(self, name: str = "table", bits: int = 16) -> tuple[Pointer, list[int]]:
        """An array of constants, and the list that fills it as the code is written."""
        symbol = f"{self.prefix}_{name}_{len(self._open_tables)}"
        return Pointer(symbol), self._open_tables.setdefault(symbol, (bits, []))[1]

    def table(self, values: Sequence[int], bits: int = 16, name: str = "table") -> Pointer:
        """A constant array, aligned to 32 bytes. Values wrap, and equal arrays are shared."""
        key = bits, _wrapped(values, bits)
        return Pointer(self._tables.setdefault(key, f"{self.prefix}_{name}{len(self._tables)}"))

    def constant(self, lanes: int | Sequence[int], bits: int = 16, name: str = "k") -> Value:
        """A vector of these lanes, repeated until it is full."""
        pattern = [lanes] if isinstance(lanes, int) else list(lanes)
        repeats, rest = divmod(VECTOR_BITS, bits * len(pattern))
        if rest:
            raise ValueError(f"{len(pattern)} lanes of {bits} bits do not fill a vector")
        return self.load(self.table(pattern * repeats, bits, name), name=name)

    def variable(self, first: Value, name: str = "sum") -> Value:
        """A value that `assign` may change, to carry it round a loop."""
        return self._define(first.type, first.type, name, first.name)

    def assign(self, variable: Value, value: Value) -> None:
        self.line(f"{variable} = {value};")

    def array(self, name: str, element: str, length: int) -> Pointer:
        """Room on the stack, which the caller must wipe if it holds secrets."""
        self.line(f"__attribute__((aligned(32))) {element} {name}[{length}];")
        return Pointer(name)

    def opaque(self, value: Value) -> Value:
        """The same value, in a register, with its origin hidden. Else GCC turns a + (b - c) and
        a - (b - c) into four operations, and repeats a load for each use."""
        copy = self.variable(value, "v")
        self.line(f'__asm__("" : "+x"({copy}));')
        return copy

    def cursor(self, pointer: Pointer, element: str = "int16_t") -> Pointer:
        """The same address, its origin hidden. Else GCC gives each offset from it a register."""
        name = self._define(element, "", "at", str(pointer), "*").name
        self.line(f'__asm__("" : "+r"({name}));')
        return Pointer(name)

    def barrier(self) -> None:
        """Complete all stores, so that the compiler does not merge two passes and spill."""
        self.line('__asm__ volatile("" : : : "memory");')

    def comment(self, text: str) -> None:
        for line in comment(text).splitlines():
            self.line(line)

    def line(self, text: str) -> None:
        """Any C, for what has no method here."""
        self._lines.append("    " * self._depth + text if text else "")

    @contextmanager
    def block(self, opening: str) -> Iterator[None]:
        self.line(f"{opening} {{".lstrip())
        self._depth += 1
        yield
        self._depth -= 1
        self.line("}")

    @contextmanager
    def loop(self, count: int | Value, name: str = "") -> Iterator[Index]:
        """Count from 0. The loop stays rolled; one of a single turn is left out."""
        if count == 1:
            yield Index()
            return
        name = name or f"i{self._depth}"
        self.line("#pragma GCC unroll 1")
        with self.block(f"for (size_t {name} = 0; {name} < {count}; {name}++)"):
            yield Index(((name, 1),))

    @contextmanager
    def short_loop(self, count: int, name: str = "") -> Iterator[Index]:
        """A loop whose counter is hidden, as GCC copies the body of one with two turns and then
        spills what the copies share."""
        with self.loop(count, name) as counter:
            for variable, _ in counter.terms:
                self.line(f'__asm__("" : "+r"({variable}));')
            yield counter

    @contextmanager
    def function(
        self,
        name: str,
        summary: Signature | str,
        result: str = "void",
        /,
        *,
        static: bool = False,
        **types: str,
    ) -> Iterator[tuple[Pointer, ...]]:
        """Define PREFIX_name, or PREFIX alone. A helper without a signature gives its C types.

        It yields each parameter as a Pointer, which for a scalar is just its name.
        """
        if isinstance(summary, Signature):
            self.signatures[self.symbol(name)] = summary
            result, types, summary = summary.result, summary.types, summary.text
        self._values = 0
        with self._definition(name, summary, result, types, static):
            yield tuple(map(Pointer, types))

    @contextmanager
    def _definition(
        self, name: str, summary: str, result: str, types: Mapping[str, str], static: bool
    ) -> Iterator[None]:
        head = prototype(self.symbol(name), types, result)
        self._describe(name, summary)
        if not static:
            self.line(f"{head};")
        with self.block(f"static {head}" if static else head):
            yield

    def _describe(self, name: str, summary: str) -> None:
        self.line("")
        self._descriptions[name] = len(self._lines)
        self.line(comment(summary))

    def restate(self, name: str, signature: Signature) -> None:
        """Give a function the bounds that writing it has found."""
        self.signatures[self.symbol(name)] = signature
        if name in self._descriptions:
            self._lines[self._descriptions[name]] = comment(signature.text)

    def symbol(self, name: str) -> str:
        return f"{self.prefix}_{name}" if name else self.prefix

    def call(self, name: str, *operands: Operand) -> None:
        """Call a function of this file."""
        self(Intrinsic(self.symbol(name), "void"), *operands)

    def _all_tables(self) -> list[tuple[tuple[int, tuple[int, ...]], str]]:
        opened = self._open_tables.items()
        filled = [((bits, _wrapped(row, bits)), name) for name, (bits, row) in opened if row]
        return [*self._tables.items(), *filled]

    def text(self) -> str:
        parts = [f"#include {header}" for header in self._includes]
        for (bits, values), name in self._all_tables():
            lowest = -(1 << bits - 1)  # has no literal at 64 bits
            items = (f"INT{bits}_MIN" if value == lowest else str(value) for value in values)
            rows = textwrap.wrap(", ".join(items), LINE - 4)
            declaration = f"static const int{bits}_t {name}[{len(values)}]"
            parts += ["", f"__attribute__((aligned(32))) {declaration} = {{"]
            parts += [*(f"    {row}" for row in rows), "};"]
        return "\n".join(parts + self._lines) + "\n"

    def _define(
        self, declared: str, kind: str, name: str, expression: str, star: str = ""
    ) -> Value:
        value = Value(f"{name}{self._values}", kind)
        self._values += 1
        self.line(f"{declared} {star}{value} = {expression};")
        return value
