"""Keccak-f[1600] for four bit-interleaved states, with the same word of each in one vector.

The integer pipe is the narrow one, so a rotation is one shift and one VMLA, which adds the other
piece as a multiple of a power of two. Theta keeps no parity in memory: each feeds two of its ten
effects, and those links form one cycle, which it walks with three parities in registers.

A round reads one copy of the states and writes the other. Each copy is followed by its theta.
"""

from __future__ import annotations

from collections import Counter

from ringmul.algebra.keccak import ROUND_CONSTANTS, ROUNDS, SIDE, interleaved, source_of
from ringmul.generate.backends.helium.vectors import constant_vectors
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import Address, ByteCount, Function, Pointer, Register
from ringmul.isa import helium, thumb
from ringmul.isa.helium import VECTOR_BYTES, VEOR, VLDRW, VMLA, VSTRW

STATES, WORD = 4, 4
THETA_ROW = SIDE
COPY_BYTES = 2 * SIDE * (SIDE + 1) * VECTOR_BYTES
CENTRE = COPY_BYTES // 2  # from here, an offset reaches the whole copy
RESIDENT_POWERS = 7  # the core registers left by three pointers, and three for other powers


def _word(copy: Pointer, x: int, y: int, half: int) -> Address:
    return copy.at((2 * (x % SIDE + SIDE * y) + half) * VECTOR_BYTES - CENTRE)


def _resident_rotations() -> list[int]:
    """Theta's, then those that the most rows need."""
    rows = (
        {source_of(x, y, half).rotation for x in range(SIDE) for half in (0, 1)} - {0, 1}
        for y in range(SIDE)
    )
    uses = Counter(rotation for row in rows for rotation in sorted(row))
    return [1, *(rotation for rotation, _ in uses.most_common(RESIDENT_POWERS - 1))]


class _Round:
    def __init__(self, code: Code, source: Pointer, target: Pointer) -> None:
        self.code, self.source, self.target = code, source, target
        self.residents = _resident_rotations()
        self.recent: dict[int, Register] = {}  # powers that the other half of the row may reuse

    def power(self, exponent: int) -> Register:
        if exponent in self.residents:
            return self.code.constant(1 << exponent)
        if exponent not in self.recent:
            self.recent[exponent] = self.code.literal(1 << exponent)
        return self.recent[exponent]

    def rotated(self, words: Register, count: int) -> Register:
        if not count:
            return words
        wrapped = self.code(helium.VSHR["u32"], words, 32 - count)
        return self.code(VMLA["s32"], wrapped, words, self.power(count))

    def parity(self, x: int, half: int) -> Register:
        total = self.code(VLDRW, _word(self.source, x, 0, half))
        for y in range(1, SIDE):
            total = self.code(VEOR, total, self.code(VLDRW, _word(self.source, x, y, half)))
        return total

    def theta(self) -> None:
        first = left = self.parity(0, 0)
        for step in range(2 * SIDE):
            x, half = 2 * step + 1, step % 2
            right = first if step == 2 * SIDE - 1 else self.parity(x + 1, 1 - half)
            effect = self.code(VEOR, left, self.rotated(right, 1 - half))
            self.code(VSTRW, effect, _word(self.source, x, THETA_ROW, half))
            left = right

    def half_row(self, y: int, half: int, constant: Register | None) -> None:
        code, inputs = self.code, []
        for x in range(SIDE):
            old_x, old_y, old_half, rotation = source_of(x, y, half)
            words = (
                code(VLDRW, _word(self.source, old_x, row, old_half)) for row in (old_y, THETA_ROW)
            )
            inputs.append(self.rotated(code(VEOR, *words), rotation))
        for x in range(SIDE):
            a, b, c = (inputs[(x + k) % SIDE] for k in range(3))
            output = code(VEOR, a, code(helium.VBIC, c, b))
            if constant and x == 0:
                output = code(VEOR, output, code(helium.VDUP["32"], constant))
            code(VSTRW, output, _word(self.target, x, y, half))

    def rows(self, constants: Pointer) -> None:
        for y in range(SIDE):
            self.recent = {}
            for half in (0, 1):
                constant = None if y else self.code(thumb.LDR, constants.at(step=WORD))
                self.half_row(y, half, constant)


def permute(name: str) -> Function:
    code = Code(
        name,
        f"{name}(uint32_t words[{2 * COPY_BYTES // VECTOR_BYTES}][{STATES}])\nRows 2k and 2k + 1 "
        f"are the even and the odd bits of lane k. Rows from {2 * SIDE * SIDE} on are scratch.",
    )
    source = code.pointer_argument("source")
    target = Pointer(code(thumb.ADD, source.register, COPY_BYTES + CENTRE), "target", CENTRE)
    code.seek(source, CENTRE)
    constants = code.table(
        "round_constants", (word for constant in ROUND_CONSTANTS for word in interleaved(constant))
    )
    with code.loop("a round", ROUNDS, pipelined=False):
        one = _Round(code, source, target)
        one.theta()
        one.rows(constants)
        old_source = code(thumb.MOV, source.register)
        code.put(thumb.MOV, source.register, target.register)
        code.put(thumb.MOV, target.register, old_source)
    return code.finish()


def squeeze(name: str) -> Function:
    code = Code(
        name,
        f"{name}(const uint32_t words[][{STATES}], uint8_t *out, size_t stride, size_t length)\n"
        "Writes the first bytes of state k to out + k stride. All three are multiples of 8.",
    )
    words, out = code.pointer_argument("words"), code.pointer_argument("out")
    stride, length = code.argument(), code.argument()
    offsets = code(helium.VMUL["i32"], constant_vectors(code, 32, range(STATES))[0], stride)
    # The loop counts 16 bytes for a lane's 8.
    with code.loop("a lane", ByteCount(code(thumb.LSL, length, 1))):
        halves = [code(VLDRW, words.at(step=VECTOR_BYTES)) for _ in range(2)]
        # A carry-less square puts a zero between neighbouring bits.
        for form in (helium.VMULLB, helium.VMULLT):
            even, odd = (code(form["p16"], half, half) for half in halves)
            code(VMLA["s32"], even, odd, code.constant(2))
            code(helium.scatter(32, 32), even, out.indexed(offsets, (0,)))
            code.advance(out, WORD)
    return code.finish()
