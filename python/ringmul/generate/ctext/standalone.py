"""A C file that stands alone, for any instruction set."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ringmul.generate.ctext.source import LINE, Index, Pointer, Source, Value


def signature(symbol: str, parameters: Mapping[str, str]) -> str:
    listed = (f"{kind} {name}".replace("* ", "*") for name, kind in parameters.items())
    return f"void {symbol}({', '.join(listed)})"


class CFile(Source):
    def __init__(self, prefix: str, attributes: str = "") -> None:
        """Its kernels get these attributes, where the compiler knows them."""
        super().__init__(prefix)
        self._attributes = attributes
        self._needs: dict[str, None] = {}

    def need(self, text: str) -> None:
        """Put text at the top of the file, once. PREFIX in it stands for the prefix."""
        self._needs[text.replace("PREFIX", self.prefix)] = None

    def declare(self, symbol: str, parameters: Mapping[str, str]) -> None:
        self.line(f"{signature(symbol, parameters)};")

    def define(self, kind: str, expression: str, name: str = "v") -> Value:
        return self._define(f"const {kind}", kind, name, expression)

    @contextmanager
    def kernel(self, name: str, summary: str, parameters: Mapping[str, str]) -> Iterator[None]:
        """It keeps its own frame, so that the caller can wipe what it spills."""
        self.need(
            f"#ifdef __GNUC__\n#define PREFIX_KERNEL static __attribute__(({self._attributes}))\n"
            "#else\n#define PREFIX_KERNEL static\n#endif"
        )
        self._values = 0
        self.line("")
        self.comment(summary)
        with self.block(f"{self.prefix}_KERNEL {signature(self.symbol(name), parameters)}"):
            yield

    @contextmanager
    def function(self, name: str, /, *rest: Any, **named: Any) -> Iterator[tuple[Pointer, ...]]:
        """What another lowering writes becomes a kernel."""
        named.pop("static", None)
        with self.kernel(name, rest[0], named):
            yield tuple(map(Pointer, named))

    @contextmanager
    def counting(self, name: str, count: int, step: int = 1) -> Iterator[Index]:
        """A block that runs `count` times. Its counter is signed."""
        with self.block(f"for (ptrdiff_t {name} = 0; {name} < {count}; {name}++)" * (count > 1)):
            yield Index(((name, step),) * (count > 1))

    def text(self) -> str:
        parts = ["#include <stddef.h>", *self._needs]
        for (bits, values), name in self._all_tables():
            items = (f"INT{bits}_MIN" if v == -(1 << bits - 1) else str(v) for v in values)
            rows = "".join(f"    {row}\n" for row in textwrap.wrap(", ".join(items), LINE - 4))
            parts.append(f"static const int{bits}_t {name}[{len(values)}] = {{\n{rows}}};")
        return "\n\n".join([*parts, "\n".join(self._lines).lstrip("\n")]) + "\n"
