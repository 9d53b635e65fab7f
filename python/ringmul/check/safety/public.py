"""Cores for routines whose inputs are all public. An address may then depend on data, so these
keep bounds on what rejection sampling makes its addresses from."""

from collections.abc import Sequence

from ringmul.check.safety.aarch64 import AArch64
from ringmul.check.safety.core import Core
from ringmul.check.safety.helium import Helium
from ringmul.check.safety.thumb import Thumb
from ringmul.check.safety.values import Bytes, Cell, Span, Value, compute, from_cells, to_cells


def masked_by(mask: Value) -> Value:
    """Bound the AND of anything and `mask`."""
    return Span(0, mask, mask & -mask) if isinstance(mask, int) else None


class PublicThumb(Thumb):
    def arithmetic(self, operation: str, sets_flags: bool, operands: Sequence[str]) -> None:
        mask = self.get(operands[1]) if operation == "and" and len(operands) > 2 else None
        super().arithmetic(operation, sets_flags, operands)
        if self.get(operands[0]) is None:
            self.set(operands[0], masked_by(mask))


class PublicHelium(Helium):
    def control(self, mnemonic: str, operands: Sequence[str]) -> None:
        if mnemonic == "vshr.u16":
            self.set_lanes(
                operands[0], [masked_by(compute("lsr", 0xFFFF, self.get(operands[2]), 32))] * 8
            )
        elif mnemonic == "vmlava.u16" and not self.tail_element:
            for a, b in zip(self.lanes(operands[1], 2), self.lanes(operands[2], 2), strict=True):
                self.set(operands[0], self.moved(self.get(operands[0]), compute("mul", a, b, 32)))
        else:
            super().control(mnemonic, operands)


class PublicAArch64(AArch64):
    def bytes_of(self, register: str) -> list[Value]:
        cells = self.vector(int(register[1:].partition(".")[0]))
        return [from_cells([cell]) for cell in cells]

    def set_vector(self, register: str, values: Sequence[Value]) -> None:
        cells: list[Cell] = [to_cells(value, 1)[0] for value in values]
        self.vectors[int(register[1:].partition(".")[0])] = cells

    def step(self, mnemonic: str, operands: Sequence[str]) -> None:
        if mnemonic == "and" and operands[0].endswith(".16b"):
            self.set_vector(operands[0], list(map(masked_by, self.bytes_of(operands[2]))))
        elif mnemonic == "addp" and operands[0].endswith(".8h"):
            both = self.bytes_of(operands[1]) + self.bytes_of(operands[2])
            sums = [compute("add", both[i], both[i + 2], 8) for i in range(32) if i % 4 < 2]
            carries = not all(isinstance(one, Span) for one in sums)
            self.set_vector(operands[0], [None] * 16 if carries else sums)
        elif mnemonic == "fmov" and (operands[0][0], operands[1][0]) == ("x", "d"):
            self.set(operands[0], Bytes(tuple(self.vector(int(operands[1][1:]))[:8])))
        elif mnemonic in ("ubfx", "lsr") and isinstance(word := self.get(operands[1]), Bytes):
            first, odd_bits = divmod(int(operands[2][1:]), 8)
            one_byte = not odd_bits and (operands[3] == "#8" if operands[3:] else first == 7)
            self.set(operands[0], from_cells([word.cells[first]]) if one_byte else None)
        else:
            super().step(mnemonic, operands)


PUBLIC_CORES: dict[str, type[Core]] = {
    "armv7m": PublicThumb,
    "armv7em": PublicThumb,
    "helium": PublicHelium,
    "neon": PublicAArch64,
}
