"""What the instructions of AArch64's codecs do to data."""

import re
from collections.abc import Sequence
from typing import Any

from ringmul.check.codec import bits
from ringmul.check.codec.bits import Word
from ringmul.check.codec.shadow import (
    ARITHMETIC,
    VECTOR_BITS,
    Meaning,
    Shadow,
    each,
    field,
    immediate,
    multiply,
    rounded_high_half,
    shift_by,
    shifted,
)
from ringmul.check.safety import aarch64
from ringmul.check.safety.values import CONDITIONS

BITS = 64
VECTOR = re.compile(r"\{?v(\d+)\.(16b|8b|8h|4s)\}?")


def _mask_if_higher(a: Any, b: Any) -> Any:
    return -1 * (a > b)


def _ones(byte: Any) -> Any:
    return sum(byte >> k & 1 for k in range(8))


def _entry(index: Any, *entries: Any) -> Any:
    return sum(entry * (index == place) for place, entry in enumerate(entries))


def _looked_up(table: Word, indices: Word) -> Word:
    entries, chosen = bits.cut(table, 8), []
    for index in bits.cut(indices, 8):
        if (place := bits.value_of(index)) is not None:
            chosen.append(entries[place] if place < len(entries) else bits.constant(0, 8))
        elif bits.value_of(table) is not None:
            chosen.append(bits.apply(_entry, index, *entries))
        else:
            return bits.deferred(_looked_up, len(indices), table, indices)
    return bits.joined(chosen)


LANEWISE: dict[str, Meaning] = {
    **ARITHMETIC,
    "cmhi": each(_mask_if_higher),
    "cnt": each(_ones),
    "sqrdmulh": rounded_high_half,
    "ushl": shift_by,
}
SHIFTS = {"shl": "lsl", "ushr": "lsr", "sshr": "asr"}
OF_VERDICTS = "abs", "umax", "umaxv"  # their results may be anything, as may those in w registers


class NeonShadow(Shadow):
    NO_DATA = frozenset(
        {"cmp", "b", "ret", "cbz", "cbnz", "nop", "bti", "adrp", *(f"b.{c}" for c in CONDITIONS)}
    )

    def whole_register(self, name: str) -> str:
        if name[0] != "x" and name != "sp":
            raise self.not_followed()
        return name

    def lanes(self, operand: str) -> list[Word]:
        if not (found := VECTOR.fullmatch(operand)):
            raise self.not_followed()
        count, size = int(found[2][:-1]), 8 * aarch64.SIZES[found[2][-1]]
        return bits.cut(self.vector(int(found[1])), size)[:count]

    def access(self, kind: re.Match[str], operands: Sequence[str]) -> None:
        names = operands[: 2 if kind[4] else 1]
        if kind[2] or kind[3] or names[0][0] not in "xdq":
            raise self.not_followed()
        size, in_core = 8 * aarch64.SIZES[names[0][0]], names[0][0] == "x"
        held = [self.get(n) if in_core else self.vector(int(n[1:]))[:size] for n in names]
        base, offset = self.address(operands[len(names) :])
        if kind[1] == "st":
            self.store(base, offset, bits.joined(held))
            return
        loaded = bits.cut(self.load(base, offset, len(names) * size // 8), size)
        for name, word in zip(names, loaded, strict=True):
            if in_core:
                self.set(name, word)
            else:
                self.vectors[int(name[1:])] = bits.resized(word, VECTOR_BITS)

    def result(self, mnemonic: str, operands: Sequence[str]) -> list[Word]:
        """Return the lanes that an instruction writes to a vector."""
        old = self.lanes(operands[0])
        count, size = len(old), len(old[0])
        if mnemonic in ("movi", "mvni"):
            value = immediate(operands[1])
            word = shifted(bits.constant(value, size), (*operands, "lsl #0")[2])
            return [word if mnemonic == "movi" else tuple(int(bit == 0) for bit in word)] * count
        if mnemonic == "dup" and operands[1][0] == "w":
            return [self.get(f"x{operands[1][1:]}")[:size]] * count
        a = self.lanes(operands[1])
        if mnemonic in SHIFTS:
            return [shifted(lane, f"{SHIFTS[mnemonic]} {operands[2]}") for lane in a]
        if mnemonic in ("sshll", "sshll2", "sxtl", "sxtl2"):
            distance = immediate((*operands, "#0")[2])
            return [bits.shifted(bits.resized(lane, size, True), distance) for lane in a[-count:]]
        others = [self.lanes(one) for one in operands[2:]]
        if mnemonic == "tbl" and len(operands) == 3:
            return bits.cut(_looked_up(bits.joined(a), bits.joined(others[0])), 8)
        if mnemonic in ("addp", "uaddlp"):
            both = [bits.resized(lane, size) for lanes in (a, *others) for lane in lanes]
            return list(map(bits.add, both[::2], both[1::2]))
        if mnemonic in ("zip1", "zip2"):
            zipped = [lane for pair in zip(a, *others, strict=True) for lane in pair]
            return zipped[:count] if mnemonic == "zip1" else zipped[count:]
        if mnemonic in ("saddw", "saddw2"):
            return list(map(bits.add, a, [bits.resized(b, size, True) for b in others[0][-count:]]))
        if mnemonic == "mla":
            return list(map(bits.add, old, map(multiply, a, *others)))
        return list(map(self.meaning(LANEWISE, mnemonic), a, *others))

    def forget(self, register: str) -> None:
        if found := aarch64.VECTOR.match(register):
            self.vectors.pop(int(found[1]), None)
        else:
            self.set(f"x{register[1:]}", bits.unknown(BITS))

    def run(self, mnemonic: str, operands: Sequence[str]) -> None:
        if mnemonic in OF_VERDICTS or (operands and operands[0][0] == "w"):
            self.forget(operands[0])
        elif found := aarch64.ACCESS.fullmatch(mnemonic):
            self.access(found, operands)
        elif operands and (found := VECTOR.fullmatch(operands[0])):
            lanes = self.result(mnemonic, operands)
            self.vectors[int(found[1])] = bits.resized(bits.joined(lanes), VECTOR_BITS)
        elif mnemonic == "add":
            self.set(operands[0], self.plus(operands[1], self.get(*operands[2:])))
        elif mnemonic == "mov":
            self.set(operands[0], self.held(operands[1]))
        elif mnemonic == "fmov" and operands[1][0] == "d":
            self.set(operands[0], self.vector(int(operands[1][1:]))[:BITS])
        elif mnemonic == "ubfx":
            self.set(operands[0], field(self.get(operands[1]), operands[2], operands[3]))
        elif mnemonic == "lsr":
            self.set(operands[0], self.get(operands[1], f"lsr {operands[2]}"))
        elif mnemonic in ("sub", "subs", "movk"):  # of counters and constants, which the core has
            self.set(operands[0], bits.unknown(BITS))
        else:
            raise self.not_followed()
