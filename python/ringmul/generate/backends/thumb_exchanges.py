"""The kernels of src/ring/ntru/sort.h, four comparisons to a pass."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import Function, Pointer, Register
from ringmul.generate.signature import (
    INT32,
    Scalar,
    Signature,
    updates,
)
from ringmul.isa import thumb

KEY = 4  # bytes
PASS_BYTES = 4 * KEY
NEIGHBOURS = tuple(range(0, PASS_BYTES, KEY))
SHORT_RUNS = {"singles": (0, 8, 16, 24), "pairs": (0, 4, 16, 20)}

# Opens a loop over as many bytes as the register says. It gives a function that orders the keys at
# the offsets from two pointers.
Exchange = Callable[[Pointer, Pointer], None]
ExchangeLoop = Callable[[Code, Register, Sequence[int]], AbstractContextManager[Exchange]]


def _start(name: str, *more: Scalar) -> tuple[Code, Pointer, Pointer, Register]:
    """The two sides share an array but no key, so they count as different buffers."""
    summary = "Orders low[i] and high[i], for `bytes` of keys in runs that alternate with gaps."
    sides = (updates(side, INT32, "up to bytes / 2").aligned(KEY) for side in ("low", "high"))
    code = Code(name, Signature(summary, *sides, Scalar("bytes"), *more))
    return code, code.pointer_argument("low"), code.pointer_argument("high"), code.argument()


def _short_runs(name: str, offsets: Sequence[int], loop: ExchangeLoop) -> Function:
    code, low, high, length = _start(name)
    with loop(code, length, offsets) as exchange:
        exchange(low, high)
        code.advance(low, 2 * PASS_BYTES)
        code.advance(high, 2 * PASS_BYTES)
    return code.finish()


def _long_runs(name: str, loop: ExchangeLoop) -> Function:
    code, low, high, length = _start(name, Scalar("run_bytes"))
    run = code.argument()
    offset, jump = code.literal(0), code(thumb.ADD, run, PASS_BYTES)
    with loop(code, length, NEIGHBOURS) as exchange:
        sides = (Pointer(code(thumb.ADD, p.register, offset), p.buffer) for p in (low, high))
        exchange(*sides)
        # With the run's bit set, the end of a run carries past the keys that are skipped.
        code.put(thumb.BIC, offset, code(thumb.ADD, offset, jump), run)
    return code.finish()


def exchange_kernels(prefix: str, loop: ExchangeLoop) -> list[Function]:
    short = [_short_runs(f"{prefix}_{name}", offsets, loop) for name, offsets in SHORT_RUNS.items()]
    return [*short, _long_runs(f"{prefix}_runs", loop)]
