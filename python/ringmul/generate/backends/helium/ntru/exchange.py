"""Comparisons by VMIN and VMAX. Runs shorter than a vector are gathered."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ringmul.generate.backends.helium.vectors import constant_vectors
from ringmul.generate.backends.thumb_exchanges import NEIGHBOURS, Exchange
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import Address, ByteCount, Pointer, Register
from ringmul.isa.helium import VLDRW, VMAX, VMIN, VSTRW, gather, scatter


@contextmanager
def exchange_loop(code: Code, length: Register, offsets: Sequence[int]) -> Iterator[Exchange]:
    index = None if offsets == NEIGHBOURS else constant_vectors(code, 32, offsets)[0]
    load, store = (gather(32, 32), scatter(32, 32)) if index else (VLDRW, VSTRW)

    def keys(side: Pointer) -> Address:
        return side.indexed(index, tuple(offsets)) if index else side.at()

    def exchange(low: Pointer, high: Pointer) -> None:
        a, b = code(load, keys(low)), code(load, keys(high))
        code(store, code(VMIN["s32"], a, b), keys(low))
        code(store, code(VMAX["s32"], a, b), keys(high))

    with code.loop("four comparisons", ByteCount(length)):
        yield exchange
