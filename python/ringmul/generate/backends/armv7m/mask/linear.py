"""The gadgets that see one share, and so may be scheduled and allocated freely."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence

from ringmul.algebra.keccak import RHO, SIDE
from ringmul.generate.backends.armv7m.keccak_bytes import exchange
from ringmul.generate.backends.armv7m.mask.layout import MIXED, SLICE, SLICE_SHARE, STATE_SHARE
from ringmul.generate.backends.armv7m.mask.share_code import clear_scratch
from ringmul.generate.backends.armv7m.scalar_code import WORD, ScalarCode
from ringmul.generate.machine.code import Address, Function, Pointer, Register, Shifted
from ringmul.isa import thumb
from ringmul.isa.thumb import EOR, LDR, STR

SCRUBBED_BYTES = 96  # the deepest frame of any code on one share
GROUP_BYTES = 64  # of the 32 values that make one word of each slice
Place = Callable[[int], Address]


def scrub(name: str) -> Function:
    code = ScalarCode(name, f"{name}(void)")
    code.function.keeps_order = True
    zero = clear_scratch(code)
    slots = [code.frame_slot() for _ in range(SCRUBBED_BYTES // WORD)]
    for slot in slots:
        code(STR, zero, slot)
    code.put(LDR, zero, slots[0])
    return code.finish()


def _exchange_all(
    code: ScalarCode, source: Place, target: Place, indices: Sequence[int], widths: Sequence[int]
) -> None:
    """Word k starts with values 2k and 2k + 1, and ends as slice `_slice_of(k)`. The exchange of
    width 16 puts bit 0 of the value's number where bit 3 of k was, and that of width 1 takes it."""
    distance = {16: 8, 8: 4, 4: 2, 2: 1, 1: 8}
    words = {k: code(LDR, source(k)) for k in indices}
    for width in widths:
        for k in indices:
            if not k & distance[width]:
                other = k + distance[width]
                words[k], words[other] = exchange(code, words[k], words[other], width)
    for k in indices:
        code(STR, words[k], target(k))


def _slice_of(k: int) -> int:
    return (k & 7) << 1 | k >> 3


def _transposition(name: str, to_slices: bool) -> Function:
    slices_type, values_type = ("", "const ") if to_slices else ("const ", "")
    parameters = f"{slices_type}mask_slice slices[16], size_t share, {values_type}uint16_t v[256]"
    code = ScalarCode(name, f"{name}({parameters})")
    slices, share = code.pointer_argument("slices"), code.argument()
    values = code.pointer_argument("values")
    code.put(thumb.ADD, slices.register, slices.register, Shifted(share, "lsl", 5))

    def sliced(k: int) -> Address:
        return slices.at(SLICE * _slice_of(k))

    def plain(k: int) -> Address:
        return values.at(WORD * k)

    passes = [([range(k, 16, 2) for k in (0, 1)], (16, 8, 4, 1)), ([range(8), range(8, 16)], (2,))]
    source, target = (plain, sliced) if to_slices else (sliced, plain)
    order = 1 if to_slices else -1
    with code.walk("32 values", slices, WORD, SLICE_SHARE // WORD):
        for (groups, widths), start in zip(passes[::order], (source, target), strict=True):
            for indices in groups:
                _exchange_all(code, start, target, indices, widths[::order])
        code.advance(values, GROUP_BYTES)
    return code.finish()


def to_slices(name: str) -> Function:
    return _transposition(name, True)


def from_slices(name: str) -> Function:
    return _transposition(name, False)


def _theta(code: ScalarCode, state: Pointer) -> dict[int, list[Register]]:
    """Column x + 1 needs the parities of x and x + 2, so steps of 2 keep few of them live."""

    def parity(x: int) -> list[Register]:
        result = []
        for half in (0, 1):
            words = (code(LDR, state.at(WORD * (2 * (x + SIDE * y) + half))) for y in range(SIDE))
            result.append(functools.reduce(lambda a, b: code(EOR, a, b), words))
        return result

    effects = {}
    first = left = parity(0)
    for x in range(0, 2 * SIDE, 2):
        right = first if (x + 2) % SIDE == 0 else parity((x + 2) % SIDE)
        shifted = [code(EOR, left[half], Shifted(right[half], "lsl", 1)) for half in (0, 1)]
        effects[(x + 1) % SIDE] = [
            code(EOR, shifted[half], Shifted(right[1 - half], "lsr", 31)) for half in (0, 1)
        ]
        left = right
    return effects


def keccak_mix(name: str) -> Function:
    code = ScalarCode(name, f"{name}(mask_keccak *state, size_t share)\nIt scrubs after itself.")
    state, share = code.pointer_argument("state"), code.argument()
    code.put(thumb.MLA, state.register, share, code.literal(STATE_SHARE), state.register)
    code.section("theta, rho and pi")
    effects = _theta(code, state)
    for x in range(SIDE):
        for y in range(SIDE):
            words = [code(LDR, state.at(WORD * (2 * (x + SIDE * y) + half))) for half in (0, 1)]
            words = [code(EOR, *pair) for pair in zip(words, effects[x], strict=True)]
            swaps, count = divmod(RHO[x, y], 32)
            lane = y + SIDE * ((2 * x + 3 * y) % SIDE)
            for half in (0, 1):
                word = words[half ^ swaps]
                if count:
                    rest = Shifted(words[1 ^ half ^ swaps], "lsr", 32 - count)
                    word = code(thumb.ORR, code(thumb.LSL, word, count), rest)
                code(STR, word, state.at(MIXED + WORD * (2 * lane + half)))
    code(STR, clear_scratch(code), code.frame_slot())
    return code.finish()
