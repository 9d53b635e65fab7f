"""The kernels of src/ring/ntru/bulk.h. Bytes are accessed as bytes, so they may lie anywhere."""

from __future__ import annotations

from ringmul.generate.backends.helium import codec
from ringmul.generate.backends.helium.codec import LANE_BITS, LANES
from ringmul.generate.backends.helium.vectors import constant_vectors
from ringmul.generate.kernels.codec import (
    DIGITS_PER_BYTE,
    packs_digits,
    reduces_modulo_3,
    unpacks_digits,
)
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import ByteCount, Function, Pointer, Register
from ringmul.generate.signature import (
    VOID,
    Scalar,
    Signature,
    reads,
    writes,
)
from ringmul.isa.helium import VECTOR_BYTES, VMLA, VMUL, VSHR, VSTRW, gather, scatter, vldr, vstr

DIGIT = 2  # bytes, once unpacked
DIGIT_OFFSETS = tuple(DIGITS_PER_BYTE * DIGIT * lane for lane in range(LANES))


def _start(name: str, signature: Signature) -> tuple[Code, Pointer, Pointer]:
    code = Code(name, signature)
    return code, code.pointer_argument("out"), code.pointer_argument("in")


def _divide_by_3(code: Code, value: Register) -> Register:
    """Leave the remainder in `value`, which is below 256. 171 = ceil(2^9 / 3)."""
    quotient = code(VSHR["u16"], code(VMUL["i16"], value, code.constant(171)), 9)
    code(VMLA["s16"], value, quotient, code.constant(-3))
    return quotient


def _mod3(name: str, count: int) -> Function:
    code, out, source = _start(name, reduces_modulo_3(count))
    with code.loop("eight bytes", count // LANES):
        value = code(vldr(8, 16), source.at(step=LANES))
        _divide_by_3(code, value)
        code(VSTRW, value, out.at(step=VECTOR_BYTES))
    return code.finish()


def _unpack_digits(name: str, count: int) -> Function:
    code, out, source = _start(name, unpacks_digits(count))
    (offsets,) = constant_vectors(code, LANE_BITS, DIGIT_OFFSETS)
    with code.loop("eight bytes", count // LANES, pipelined=False):
        value = code(vldr(8, 16), source.at(step=LANES))
        for _ in range(DIGITS_PER_BYTE):
            rest = _divide_by_3(code, value)
            code(scatter(16, 16), value, out.indexed(offsets, DIGIT_OFFSETS))
            code.advance(out, DIGIT)
            value = rest
        code.seek(out, DIGITS_PER_BYTE * VECTOR_BYTES)
    return code.finish()


def _pack_digits(name: str, count: int) -> Function:
    code, out, source = _start(name, packs_digits(count))
    (offsets,) = constant_vectors(code, LANE_BITS, DIGIT_OFFSETS)
    with code.loop("eight bytes", count // LANES, pipelined=False):
        total = code(gather(16, 16), source.indexed(offsets, DIGIT_OFFSETS))
        for place in range(1, DIGITS_PER_BYTE):
            code.advance(source, DIGIT)
            digit = code(gather(16, 16), source.indexed(offsets, DIGIT_OFFSETS))
            code(VMLA["s16"], total, digit, code.constant(3**place))
        code(vstr(8, 16), total, out.at(step=LANES))
        code.seek(source, DIGITS_PER_BYTE * VECTOR_BYTES)
    return code.finish()


def copy(name: str) -> Function:
    buffers = writes("out", VOID, "length"), reads("in", VOID, "length")
    code, out, source = _start(name, Signature("Copies bytes.", *buffers, Scalar("length")))
    with code.loop("16 bytes", ByteCount(code.argument())):
        value = code(vldr(8, 8), source.at(step=VECTOR_BYTES))
        code(vstr(8, 8), value, out.at(step=VECTOR_BYTES))
    return code.finish()


def bulk_kernels(prefix: str, n: int, bits: int) -> list[Function]:
    """Each takes as many of the first n - 1 coefficients as fill whole passes of its loop."""

    def whole(unit: int) -> int:
        return (n - 1) // unit * unit

    digit_bytes = whole(LANES * DIGITS_PER_BYTE) // DIGITS_PER_BYTE
    return [
        _mod3(f"{prefix}{n}_mod3", whole(LANES)),
        _pack_digits(f"{prefix}{n}_pack_digits", digit_bytes),
        _unpack_digits(f"{prefix}{n}_unpack_digits", digit_bytes),
        codec.pack(f"{prefix}{n}_pack", whole(LANES * LANES), bits, signed=False),
        codec.unpack(f"{prefix}{n}_unpack", whole(LANES), bits),
    ]
