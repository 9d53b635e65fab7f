"""A C file that stands alone, for any instruction set."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from ringmul.generate.ctext.source import LINE, Index, Source, Value
from ringmul.generate.signature import prototype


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
        self.line(f"{prototype(symbol, parameters)};")

    def define(self, kind: str, expression: str, name: str = "v") -> Value:
        return self._define(f"const {kind}", kind, name, expression)

    @contextmanager
    def kernel(
        self, name: str, summary: str, parameters: Mapping[str, str], result: str = "void"
    ) -> Iterator[None]:
        """It keeps its own frame, so that the caller can wipe what it spills."""
        self.need(
            f"#ifdef __GNUC__\n#define PREFIX_KERNEL static __attribute__(({self._attributes}))\n"
            "#else\n#define PREFIX_KERNEL static\n#endif"
        )
        self._values = 0
        self._describe(name, summary)
        head = prototype(self.symbol(name), parameters, result)
        with self.block(f"{self.prefix}_KERNEL {head}"):
            yield

    @contextmanager
    def _definition(
        self, name: str, summary: str, result: str, types: Mapping[str, str], static: bool
    ) -> Iterator[None]:
        """What another lowering writes becomes a kernel."""
        with self.kernel(name, summary, types, result):
            yield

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
