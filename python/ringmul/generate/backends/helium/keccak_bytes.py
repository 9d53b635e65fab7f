"""Between a sponge's bytes and bit-interleaved lanes, two lanes at a time."""

from __future__ import annotations

from ringmul.generate.backends.helium.vectors import broadcast, constant_vectors
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import ByteCount, Function, Pointer, Register
from ringmul.isa import helium
from ringmul.isa.helium import VAND, VECTOR_BYTES, VMUL, gather, scatter, vldr, vstr
from ringmul.isa.thumb import ADD

# Halfwords of two lanes, in the order that pairs the even and the odd bits of each 32 plain bits.
PAIRED = (0, 4, 2, 6, 8, 12, 10, 14)


def _start(name: str, data: str) -> tuple[Code, Pointer, Pointer, Register, Register]:
    """Return the code, the first lane, the bytes, their length, and PAIRED."""
    code = Code(name, f"{name}(uint64_t *state, size_t offset, {data}, size_t length)")
    lanes, offset = code.pointer_argument("state"), code.argument()
    data_pointer, length = code.pointer_argument("bytes"), code.argument()
    code.put(ADD, lanes.register, lanes.register, offset)
    return code, lanes, data_pointer, length, constant_vectors(code, 16, PAIRED)[0]


def absorb(name: str) -> Function:
    code, lanes, source, length, paired = _start(name, "const uint8_t *in")
    masks = [broadcast(code, 8, mask) for mask in (0xAA, 0xCC, 0xF0)]

    def odd_bits(words: Register) -> Register:
        """Gather them in the top half of each word: each product closes every other gap."""
        for step, mask in enumerate(masks):
            words = code(VMUL["i32"], code(VAND, words, mask), code.constant(1 + 2 ** (1 << step)))
        code(helium.VBIC_IMMEDIATE["i16"], words, 0xFF)
        return code(VMUL["i32"], words, code.constant(0x101))

    with code.loop("two lanes", ByteCount(length)):
        words = code(vldr(8, 8), source.at(step=VECTOR_BYTES))
        even = odd_bits(code(helium.VSHL_IMMEDIATE["i32"], words, 1))
        both = code(helium.VSRI["32"], odd_bits(words), even, 16)
        total = code(helium.VEOR, both, code(gather(16, 16), lanes.indexed(paired, PAIRED)))
        code(scatter(16, 16), total, lanes.indexed(paired, PAIRED))
        code.advance(lanes, VECTOR_BYTES)
    return code.finish()


def squeeze(name: str) -> Function:
    code, lanes, out, length, paired = _start(name, "uint8_t *out")
    with code.loop("two lanes", ByteCount(length)):
        halves = code(gather(16, 16), lanes.indexed(paired, PAIRED))
        code.advance(lanes, VECTOR_BYTES)
        # A carry-less square puts a zero between neighbouring bits.
        even, odd = (code(form["p16"], halves, halves) for form in (helium.VMULLB, helium.VMULLT))
        code(helium.VMLA["s32"], even, odd, code.constant(2))
        code(vstr(8, 8), even, out.at(step=VECTOR_BYTES))
    return code.finish()
