"""Sampling, compression and the range check, over the bit fields of ../codec.py."""

from __future__ import annotations

from collections.abc import Callable

from ringmul.generate.backends.avx2 import intrinsics as x86
from ringmul.generate.backends.avx2.codec import top_fields, write_fields
from ringmul.generate.ctext.source import Index, Pointer, Source, Value
from ringmul.generate.kernels import compaction, mlkem
from ringmul.generate.kernels.mlkem import FIELD_BITS, Update
from ringmul.generate.kernels.mlkem_lanes import LANE_BITS, compression_factor
from ringmul.generate.signature import (
    Signature,
)

UPDATES = {Update.ADD: x86.ADD[16], Update.SUBTRACT: x86.SUB[16]}


def _read(
    file: Source,
    name: str,
    signature: Signature,
    n: int,
    bits: int,
    update: Update,
    meaning: Callable[[Value], Value],
) -> None:
    """`meaning` takes fields at the top of their lanes."""
    with file.function(name, signature) as (a, packed):
        for index, fields in top_fields(file, packed, n, bits):
            value = meaning(fields)
            if update in UPDATES:
                value = file(UPDATES[update], file.load(a + index), value)
            file.store(a + index, value)


def unpack(file: Source, name: str, n: int) -> None:
    def lowered(fields: Value) -> Value:
        return file(x86.SHIFT_RIGHT[16], fields, LANE_BITS - FIELD_BITS)

    _read(file, name, mlkem.unpacks(n), n, FIELD_BITS, Update.SET, lowered)


def decompress(file: Source, name: str, n: int, modulus: int, bits: int, update: Update) -> None:
    def scaled(fields: Value) -> Value:
        mask = file.constant(((1 << bits) - 1) << (LANE_BITS - 1 - bits))
        fraction = file(x86.AND, file(x86.SHIFT_RIGHT[16], fields, 1), mask)
        return file(x86.MULHRS, fraction, file.constant(modulus))

    _read(file, name, mlkem.decompresses(bits, update), n, bits, update, scaled)


def noise(file: Source, name: str, n: int, eta: int, update: Update) -> None:
    def binomial(fields: Value) -> Value:
        ones = file.constant([nibble.bit_count() for nibble in range(16)], 8, "ones")
        whole, upper = (file(x86.SHIFT_RIGHT[16], fields, LANE_BITS - k * eta) for k in (2, 1))
        lower = file(x86.AND, whole, file.constant((1 << eta) - 1))
        return file(x86.SUB[16], *(file(x86.SHUFFLE_BYTES, ones, half) for half in (lower, upper)))

    _read(file, name, mlkem.samples_noise(eta, update), n, 2 * eta, update, binomial)


def _write(
    file: Source,
    name: str,
    signature: Signature,
    n: int,
    bits: int,
    field: Callable[[Value], Value],
) -> None:
    with file.function(name, signature) as (out, a):
        write_fields(file, out, n, bits, lambda index: field(file.opaque(file.load(a + index))))


def pack(file: Source, name: str, n: int) -> None:
    _write(file, name, mlkem.PACKS, n, FIELD_BITS, lambda a: a)


def compress(file: Source, name: str, n: int, modulus: int, bits: int) -> None:
    factor = compression_factor(modulus, bits, LANE_BITS)

    def rounded(a: Value) -> Value:
        quotient = file(x86.MULHI, a, file.constant(factor))
        if factor >> LANE_BITS - 1:  # the lane took it as factor - 2^16
            quotient = file(x86.ADD[16], quotient, a)
        multiple = file(x86.MULLO[16], quotient, file.opaque(file.constant(modulus)))
        remainder = file(x86.SUB[16], file(x86.SHIFT_LEFT[16], a, bits), multiple)
        short = file(x86.GREATER[16], remainder, file.constant(modulus // 2))
        return file(x86.AND, file(x86.SUB[16], quotient, short), file.constant((1 << bits) - 1))

    _write(file, name, mlkem.compresses(bits), n, bits, rounded)


def accept(file: Source, name: str, modulus: int, length: int) -> None:
    with file.function(name, mlkem.accepts(length)) as (end, packed):
        table = file.table(compaction.gathering(2), 8, "compaction")
        for _, top in top_fields(file, packed, 8 * length // FIELD_BITS, FIELD_BITS):
            fields = file(x86.SHIFT_RIGHT[16], top, LANE_BITS - FIELD_BITS)
            good = file(x86.GREATER[16], file.opaque(file.constant(modulus)), fields)
            masks = file(x86.BYTE_SIGNS, file(x86.PACK_SIGNED[16], good, good), name="masks")
            for half, values in enumerate((file(x86.LOW_HALF, fields), file(x86.HALF, fields, 1))):
                mask = f"((unsigned){masks} >> {16 * half} & 255)"
                indices = file.load(Pointer(table.name, Index(((mask, 16),))), 16)
                file.store(end, file(x86.SHUFFLE_HALF, values, indices), 16)
                file.line(f"{end} += __builtin_popcount{mask};")
        file.line(f"return {end};")


def out_of_range(file: Source, name: str, n: int, modulus: int) -> None:
    """The junk below a field cannot lift it past the next value."""
    step = n * FIELD_BITS // 8
    with file.function(name, mlkem.CHECKS_RANGE) as (packed, length):
        limit = file.constant((modulus << LANE_BITS - FIELD_BITS) - 1)
        largest = file.variable(limit, "largest")
        with file.block(f"for (; {length} > 0; {length} -= {step}, {packed} += {step})"):
            for _, fields in top_fields(file, packed, n, FIELD_BITS):
                file.assign(largest, file(x86.MAX_UNSIGNED[16], largest, fields))
        file.line(f"return ~(uint32_t){file(x86.BYTE_SIGNS, file(x86.EQUAL[16], largest, limit))};")
