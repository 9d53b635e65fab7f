"""The meaning of NEON instructions on lanes of 16, 32 and 64 bits."""

from collections.abc import Callable
from functools import partial

from ringmul.check import aarch64, lanes
from ringmul.check.aarch64 import write_vector
from ringmul.check.aarch64_operands import Arranged, Element, General, VectorList
from ringmul.check.arithmetic import Arithmetic
from ringmul.check.machine import VECTOR_BITS, Machine, Meaning, Operands
from ringmul.check.operands import Immediate, Offset, Operand, Shift
from ringmul.check.words import HALF_BITS, HALF_BYTES, Half, Halves, Word, split


def _halves(machine: Machine, operand: Operand) -> Halves:
    match operand:
        case Arranged(number, count, bits):
            return machine.vectors[number][: count * bits // HALF_BITS]
        case Element(number, index, bits):
            return lanes.elements(machine.vectors[number], bits)[index]
    raise machine.unknown()


def _arranged(machine: Machine, operand: Operand) -> Arranged:
    if not isinstance(operand, Arranged) or operand.bits < HALF_BITS:
        raise machine.unknown()
    return operand


def _lanes(machine: Machine, operand: Operand, count: int) -> list[Word]:
    """Return so many lanes: one element or constant in each, or the upper ones of a vector."""
    match operand:
        case Immediate(value):
            return [value] * count
        case Element():
            return [machine.arithmetic.join(_halves(machine, operand))] * count
    parts = lanes.elements(_halves(machine, operand), _arranged(machine, operand).bits)
    return [machine.arithmetic.join(part) for part in parts[-count:]]


def _lanewise(operation: lanes.Operation, sources: int, reads_out: bool = False) -> Meaning:
    """The operation gets the bits of the narrowest lanes."""

    def meaning(machine: Machine, operands: Operands) -> None:
        if len(operands) != 1 + sources:
            raise machine.unknown()
        out = _arranged(machine, operands[0])
        bits = min(one.bits for one in operands if isinstance(one, Arranged))
        columns = [_lanes(machine, one, out.count) for one in operands[0 if reads_out else 1 :]]
        words = map(partial(operation, machine.arithmetic, bits), *columns)
        write_vector(machine, out.number, lanes.vector(words, out.bits))

    return meaning


def _or_scalar(vector: Meaning, scalar: Meaning) -> Meaning:
    def meaning(machine: Machine, operands: Operands) -> None:
        if isinstance(operands[0], General):
            scalar(machine, operands)
        elif machine.instruction.relocations:
            raise machine.refusal("is completed by the linker")
        else:
            vector(machine, operands)

    return meaning


def _multiply_subtract(arithmetic: Arithmetic, bits: int, total: Word, a: Word, b: Word) -> Word:
    return arithmetic.subtract(total, arithmetic.multiply(a, b, bits))


def _add_wide(sign: int, arithmetic: Arithmetic, bits: int, wide: Word, narrow: Word) -> Word:
    return arithmetic.add(wide, arithmetic.extend(narrow, bits), sign)


def _widen(arithmetic: Arithmetic, bits: int, a: Word) -> Word:
    return arithmetic.extend(a, bits)


def _halved_difference(arithmetic: Arithmetic, bits: int, a: Word, b: Word) -> Word:
    difference = arithmetic.subtract(arithmetic.extend(a, bits), arithmetic.extend(b, bits))
    return arithmetic.divide(difference, 1)


def _immediate(machine: Machine, operands: Operands, inverts: bool = False) -> Halves:
    match operands:
        case (Arranged(_, count, 8), Immediate(byte)):
            return [(byte * 0x101, 0)] * (count // 2)
        case (Arranged(_, count, bits), Immediate(value), *shifts):
            value <<= sum(one.count for one in shifts if isinstance(one, Shift))
            return split(~value if inverts else value, bits) * count
    raise machine.unknown()


def _move_immediate(inverts: bool, machine: Machine, operands: Operands) -> None:
    halves = _immediate(machine, operands, inverts)
    assert isinstance(operands[0], Arranged)
    write_vector(machine, operands[0].number, halves)


def _bitwise(operation: Callable[[Arithmetic, Half, Half], Half]) -> Meaning:
    def meaning(machine: Machine, operands: Operands) -> None:
        match operands:
            case (Arranged() as out, Arranged() as first, Arranged() as second):
                a, b = _halves(machine, first), _halves(machine, second)
            case (Arranged() as out, *_):
                a, b = _halves(machine, out), _immediate(machine, operands)
            case _:
                raise machine.unknown()
        write_vector(machine, out.number, list(map(partial(operation, machine.arithmetic), a, b)))

    return meaning


def _move(machine: Machine, operands: Operands) -> None:
    match operands:
        case (Arranged(out), Arranged() as source):
            write_vector(machine, out, _halves(machine, source))
        case (Element(out, index, bits), Element() as source):
            step = bits // HALF_BITS
            machine.vectors[out][index * step : (index + 1) * step] = _halves(machine, source)
        case _:
            raise machine.unknown()


def _duplicate(machine: Machine, operands: Operands) -> None:
    out, source = _arranged(machine, operands[0]), operands[1]
    read = aarch64.read if isinstance(source, General) else _halves
    element = read(machine, source)[: out.bits // HALF_BITS]
    write_vector(machine, out.number, list(element) * out.count)


def _narrow(upper: bool, machine: Machine, operands: Operands) -> None:
    out, source = (_arranged(machine, one) for one in operands)
    wide = lanes.elements(_halves(machine, source), source.bits)
    kept = machine.vectors[out.number][: VECTOR_BITS // HALF_BITS // 2] if upper else []
    write_vector(machine, out.number, [*kept, *(h for one in wide for h in one[: len(one) // 2])])


def _permute(pick: Callable[[int, int], int], machine: Machine, operands: Operands) -> None:
    """`pick` takes a lane and the number of lanes to a lane of both sources in a row."""
    out, a, b = (_arranged(machine, one) for one in operands)
    both = lanes.elements([*_halves(machine, a), *_halves(machine, b)], out.bits)
    picked = (both[pick(lane, out.count)] for lane in range(out.count))
    write_vector(machine, out.number, [half for one in picked for half in one])


def _extract(machine: Machine, operands: Operands) -> None:
    match operands:
        case (Arranged(out, size), a, b, Immediate(start)) if start % HALF_BYTES == 0:
            both = [*_halves(machine, a), *_halves(machine, b)]
            write_vector(machine, out, both[start // HALF_BYTES : (start + size) // HALF_BYTES])
        case _:
            raise machine.unknown()


def _structures(interleaves: bool, loads: bool, machine: Machine, operands: Operands) -> None:
    match operands:
        case (VectorList(vectors), Offset() as at):
            first = _arranged(machine, vectors[0])
        case _:
            raise machine.unknown()
    step, length = first.bits // HALF_BITS, first.count * first.bits // HALF_BITS
    places = [(k, half) for k in range(len(vectors)) for half in range(length)]
    if interleaves:
        places.sort(key=lambda place: place[1] // step)

    def move(address: Word) -> None:
        if not loads:
            halves = [machine.vectors[vectors[k].number][half] for k, half in places]
            machine.store(address, halves, HALF_BYTES)
            return
        loaded = machine.load(address, HALF_BYTES * len(places), HALF_BYTES)
        found = dict(zip(places, loaded, strict=True))
        for k, vector in enumerate(vectors):
            write_vector(machine, vector.number, [found[k, half] for half in range(length)])

    machine.transfer(at, move)


_WIDENING: dict[str, Meaning] = {
    "smull": _lanewise(lanes.multiply, 2),
    "smlal": _lanewise(lanes.multiply_add, 2, reads_out=True),
    "smlsl": _lanewise(_multiply_subtract, 2, reads_out=True),
    "saddw": _lanewise(partial(_add_wide, 1), 2),
    "ssubw": _lanewise(partial(_add_wide, -1), 2),
    "sxtl": _lanewise(_widen, 1),
}

NEON: dict[str, Meaning] = {
    "add": _or_scalar(_lanewise(lanes.add, 2), partial(aarch64.add, 1, False)),
    "sub": _or_scalar(_lanewise(lanes.subtract, 2), partial(aarch64.add, -1, False)),
    "mov": _or_scalar(_move, aarch64.move),
    "neg": _lanewise(lanes.negate, 1),
    "shsub": _lanewise(_halved_difference, 2),
    "umin": _lanewise(lanes.unsigned_minimum, 2),
    "mul": _lanewise(lanes.multiply, 2),
    "mla": _lanewise(lanes.multiply_add, 2, reads_out=True),
    "mls": _lanewise(_multiply_subtract, 2, reads_out=True),
    "sqdmulh": _lanewise(lanes.doubling, 2),
    "sqrdmulh": _lanewise(lanes.rounding, 2),
    **_WIDENING,
    **{f"{name}2": meaning for name, meaning in _WIDENING.items()},
    "xtn": partial(_narrow, False),
    "xtn2": partial(_narrow, True),
    "shl": _lanewise(lanes.shift_left, 2),
    "sshr": _lanewise(lanes.shift_signed, 2),
    "ushr": _lanewise(lanes.shift_unsigned, 2),
    "srshr": _lanewise(lanes.shift_rounding, 2),
    "and": _bitwise(Arithmetic.bitwise_and),
    "bic": _bitwise(Arithmetic.bitwise_clear),
    "movi": partial(_move_immediate, False),
    "mvni": partial(_move_immediate, True),
    "dup": _duplicate,
    "ext": _extract,
    "trn1": partial(_permute, lambda i, n: i // 2 * 2 + i % 2 * n),
    "trn2": partial(_permute, lambda i, n: i // 2 * 2 + i % 2 * n + 1),
    "zip1": partial(_permute, lambda i, n: i // 2 + i % 2 * n),
    "zip2": partial(_permute, lambda i, n: i // 2 + i % 2 * n + n // 2),
    "uzp1": partial(_permute, lambda i, n: 2 * i),
    "uzp2": partial(_permute, lambda i, n: 2 * i + 1),
    **{f"ld{ways}": partial(_structures, ways > 1, True) for ways in (1, 2, 3, 4)},
    **{f"st{ways}": partial(_structures, ways > 1, False) for ways in (1, 2, 3, 4)},
}
