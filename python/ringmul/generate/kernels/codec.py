"""The signatures of the kernels that go between bytes and coefficients, on every back end.

Packed data is one bit stream, with coefficient 0 and its lowest bit first.
"""

from __future__ import annotations

from ringmul.generate.signature import (
    BYTE,
    INT16,
    UINT16,
    Buffer,
    Scalar,
    Signature,
    reads,
    updates,
    writes,
)

DIGITS_PER_BYTE = 5  # base 3
DIGIT = range(3)


def packed_input(n: int, bits: int) -> Buffer:
    return reads("in", BYTE, n * bits // 8)


def packed_output(n: int, bits: int) -> Buffer:
    return writes("out", BYTE, n * bits // 8)


def unpacks(n: int, bits: int, signed: bool = False) -> Signature:
    lowest = -(1 << (bits - 1)) if signed else 0
    out = writes("out", INT16 if signed else UINT16, n, range(lowest, lowest + (1 << bits)))
    kind = "signed" if signed else "unsigned"
    return Signature(f"Reads {kind} fields of {bits} bits.", out, packed_input(n, bits))


def samples(n: int, bits: int) -> Signature:
    return Signature(
        f"Of each {bits} bits, the ones in the lower half minus those in the upper half.",
        writes("out", INT16, n, bits // 2),
        packed_input(n, bits),
    )


def packs(n: int, bits: int, dropped: int | None = None, signed: bool = True) -> Signature:
    """With `dropped`, it adds an offset first and drops that many low bits."""
    out = packed_output(n, bits)
    if dropped is None:
        values = reads("in", INT16 if signed else UINT16, n)
        return Signature(f"Packs the low {bits} bits of each value.", out, values)
    summary = f"Packs bits {dropped} to {dropped + bits - 1} of each value plus offset."
    return Signature(summary, out, reads("in", UINT16, n), Scalar("offset", "uint32_t"))


def adds_multiple(n: int, bits: int) -> Signature:
    return Signature(
        f"sum += factor a, modulo 2^{bits}.",
        updates("sum", UINT16, n, after=range(1 << bits)),
        reads("a", UINT16, n),
        Scalar("factor", "int32_t"),
    )


def reduces_modulo_3(count: int) -> Signature:
    out = writes("out", UINT16, count, DIGIT)
    return Signature("Reduces each byte modulo 3.", out, reads("in", BYTE, count))


def packs_digits(count: int) -> Signature:
    digits = reads("in", UINT16, DIGITS_PER_BYTE * count, DIGIT)
    return Signature("Puts five digits in each byte.", writes("out", BYTE, count), digits)


def unpacks_digits(count: int) -> Signature:
    digits = writes("out", UINT16, DIGITS_PER_BYTE * count, DIGIT)
    return Signature("Takes five digits from each byte.", digits, reads("in", BYTE, count))
