"""Between a sponge's bytes and the interleaved, rotated lanes of `keccak.permute`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ringmul.generate.backends.armv7m.keccak import WORDS, resting_rotations
from ringmul.generate.backends.armv7m.scalar_code import WORD, ScalarCode
from ringmul.generate.machine.code import ByteCount, Function, Pointer, Register, Shifted
from ringmul.isa import thumb
from ringmul.isa.thumb import EOR, LDR, LDRB, ROR, STR

LANE = 2 * WORD

# Each step exchanges the index of the word with one bit of the position inside it. From the widest
# down, they move the lowest bit of the position to the index.
EXCHANGES = {16: 0xFFFF, 8: 0x00FF00FF, 4: 0x0F0F0F0F, 2: 0x33333333, 1: 0x55555555}


def exchange(
    code: ScalarCode, low: Register, high: Register, width: int
) -> tuple[Register, Register]:
    if width == 16:
        upper = code(thumb.LSR, low, 16)
        return code(thumb.BFI, low, high, 16, 16), code(thumb.BFI, high, upper, 0, 16)
    changes = code(thumb.AND, code(EOR, high, Shifted(low, "lsr", width)), EXCHANGES[width])
    return code(EOR, low, Shifted(changes, "lsl", width)), code(EOR, high, changes)


@contextmanager
def _each_lane(code: ScalarCode, sign: int) -> Iterator[tuple[Pointer, Pointer, list[Register]]]:
    """Yield a lane, its bytes, and `sign` times the rotation that each of its words owes."""
    lanes, offset = code.pointer_argument("state"), code.argument()
    data, length = code.pointer_argument("bytes"), code.argument()
    table = code.table("rotations", (sign * resting_rotations()[word] % 32 for word in WORDS), 1)
    code.put(thumb.ADD, lanes.register, lanes.register, offset)
    code.put(thumb.ADD, table.register, table.register, Shifted(offset, "lsr", 2))
    with code.loop("a lane", ByteCount(length)):
        second = code(LDRB, table.at(1))
        yield lanes, data, [code(LDRB, table.at(step=2)), second]
        code.put(thumb.SUBS, length, length, LANE)


def absorb(name: str) -> Function:
    code = ScalarCode(
        name, f"{name}(uint64_t *state, size_t offset, const uint8_t *in, size_t length)"
    )
    with _each_lane(code, -1) as (lanes, source, counts):
        high = code(LDR, source.at(WORD))
        words = code(LDR, source.at(step=LANE)), high
        old = [code(LDR, lanes.at(half * WORD)) for half in (0, 1)]
        for width in EXCHANGES:
            words = exchange(code, *words, width)
        for half in (1, 0):
            total = code(EOR, old[half], code(ROR, words[half], counts[half]))
            code(STR, total, lanes.at(half * WORD, 0 if half else LANE))
    return code.finish()


def squeeze(name: str) -> Function:
    code = ScalarCode(name, f"{name}(uint64_t *state, size_t offset, uint8_t *out, size_t length)")
    with _each_lane(code, 1) as (lanes, out, counts):
        odd = code(ROR, code(LDR, lanes.at(WORD)), counts[1])
        words = code(ROR, code(LDR, lanes.at(step=LANE)), counts[0]), odd
        for width in reversed(EXCHANGES):
            words = exchange(code, *words, width)
        code(STR, words[1], out.at(WORD))
        code(STR, words[0], out.at(step=LANE))
    return code.finish()
