"""Comparisons without flags: a saturating difference has the right sign for any two keys."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ringmul.generate.backends.thumb_exchanges import PASS_BYTES, Exchange
from ringmul.generate.machine.builder import Code, chunks
from ringmul.generate.machine.code import ByteCount, Pointer, Register, Shifted
from ringmul.isa.thumb import AND, EOR, LDR, QSUB, STR, SUBS


@contextmanager
def exchange_loop(code: Code, length: Register, offsets: Sequence[int]) -> Iterator[Exchange]:
    def exchange(low: Pointer, high: Pointer) -> None:
        for together in chunks(offsets, 2):
            keys = [(at, code(LDR, low.at(at)), code(LDR, high.at(at))) for at in together]
            for at, a, b in keys:
                change = code(AND, code(EOR, a, b), Shifted(code(QSUB, b, a), "asr", 31))
                code(STR, code(EOR, a, change), low.at(at))
                code(STR, code(EOR, b, change), high.at(at))

    with code.loop("four comparisons", ByteCount(length)):
        yield exchange
        code.put(SUBS, length, length, PASS_BYTES)
