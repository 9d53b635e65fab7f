"""The codecs that feed a multiplier are proved, and faults that are planted in them are refused."""

import operator
import random

import pytest

from check.kernels import planted
from ringmul.check.codec import bits
from ringmul.check.codec.proof import prove_codec
from ringmul.check.contracts.codecs import codec_for
from ringmul.check.errors import Refusal
from ringmul.verify.assembly_proof import shipped
from ringmul.verify.objects import image_of

M3, M55, NEON = (f"mlkem/{backend}/ring" for backend in ("armv7m", "helium", "neon"))
SABER_M3, SABER_M55, SABER_NEON = (f"saber/{one}/codec" for one in ("armv7m", "helium", "neon"))
DSA_M55, DSA_NEON = (f"mldsa/{backend}/ring" for backend in ("helium", "neon"))
FIRST_ENTRIES = r"(compactions?\b:?\s+\.byte .*\s+\.byte) 0, "

# The file, the routine, a pattern in it, its replacement, and the refusal.
FAULTS = [
    (M3, "mlkem_unpack64", r"(ubfx .*), #0, #12", r"\1, #0, #13", r"\[0, 8191\], not in"),
    (M3, "mlkem_unpack64", r"(ubfx .*), #4, #12", r"\1, #5, #12", "wrong for some field"),
    (M3, "mlkem_unpack64", r"str(\.w)? \w+, \[r0, #4\]", "", "without writing coefficient 2"),
    (M3, "mlkem_noise2", "#0x88888888", "#0x80808080", "stores coefficient"),
    (M3, "mlkem_decompress10", "#3329", "#3330", "wrong for some field"),
    (M3, "mlkem_accept48", "#3329", "#3330", "just the kept"),
    (M3, "mlkem_accept48", r"strh(\.w)? \w+, \[r0\]", "", "append field 0"),
    (M3, "mlkem_add_noise2", r"(ldrsh \w+, \[r0), #4", r"\1, #6", "not its old value plus"),
    (M55, "mlkem_subtract_decompressed4", r"vsub\.i16", "vadd.i16", r"not in \[-3328, 0\]"),
    (M55, "mlkem_noise3", r"vsub\.i16", "vadd.i16", r"\[3, 9\], not in \[-3, 3\]"),
    (M55, "mlkem_decompress11", "vqrdmulh", "vqdmulh", "does not follow"),
    (M55, "mlkem_accept48", "#3329", "#3330", "not known to be an element"),
    (M55, "mlkem_accept48", r"(compactions:\s+\.byte(?: \d+,){8}) 0,", r"\1 2,", "append field 0"),
    (NEON, "mlkem_unpack256", r"ushr", "sshr", r"\[-2048, 2047\], not in"),
    (NEON, "mlkem_accept48", "cmhi", "cmhs", "does not follow"),
    (NEON, "mlkem_accept48", r"(begin_table \w+)" + FIRST_ENTRIES, r"\1\2 2, ", "append field 0"),
    (NEON, "mlkem_accept48", r"(add x0, x0, x\d+)(\s+ret)", r"\2", "other than at the present end"),
    (DSA_M55, "mldsa_unpack_t0", r"vsub\.i32", "vadd.i32", r"not in \[-4095, 4096\]"),
    (DSA_M55, "mldsa_unpack_candidates", r"(movt \w+), #127", r"\1, #63", "wrong for some field"),
    (DSA_NEON, "mldsa_unpack_t1", r"(shl .*)#13", r"\1#12", "wrong for some field"),
    (SABER_M3, "saber_unpack_secret4", "sbfx", "ubfx", r"\[0, 15\], not in \[-8, 7\]"),
    (SABER_M55, "saber_add_multiple", "#0xe000", "#0xc000", r"not in \[0, 8191\]"),
    (SABER_NEON, "saber_sample8", "cnt", "mvn", "does not follow"),
    (SABER_NEON, "saber_unpack13", r"(ushr .*)#3", r"\1#2", r"not in \[0, 8191\]"),
]


def prove(file, routine, backend):
    name = f"ringmul_{routine}"
    return prove_codec(image_of(file, backend), name, backend, codec_for(name, backend))


@pytest.mark.parametrize(("name", "routine", "pattern", "replacement", "reason"), FAULTS)
def test_a_planted_fault_is_refused(name, routine, pattern, replacement, reason, tmp_path):
    file, backend, _ = shipped()[name]
    assert prove(file, routine, backend)
    (path := tmp_path / "changed.S").write_text(planted(name, routine, pattern, replacement))
    with pytest.raises(Refusal, match=reason):
        prove(path, routine, backend)


def evaluated(word, inputs):
    def bit(one):
        if isinstance(one, bits.Known):
            return int(
                one.table.values[tuple(inputs >> one.first + k & 1 for k in one.table.inputs)]
            )
        return one

    return sum(bit(one) << place for place, one in enumerate(word))


def test_tables_agree_with_plain_integers():
    rng, x, y = random.Random(1), bits.input_bits(0, 32), bits.input_bits(32, 32)
    mask = bits.constant(0x33333333, 32)
    left, right = (bits.bitwise(operator.and_, one, mask) for one in (x, y))
    guarded = bits.bitwise(operator.or_, left, bits.constant(0x88888888, 32))
    a, b = (bits.resized(one[3:9], 32) for one in (x, y))
    cases = [
        (bits.add(left, right), lambda x, y: (x & 0x33333333) + (y & 0x33333333)),
        (
            bits.subtract(guarded, right),
            lambda x, y: (x & 0x33333333 | 0x88888888) - (y & 0x33333333),
        ),
        (bits.apply(operator.mul, a, b), lambda x, y: (x >> 3 & 63) * (y >> 3 & 63)),
        (bits.subtract(a, b), lambda x, y: (x >> 3 & 63) - (y >> 3 & 63)),
        (bits.shifted(x, -7, signed=True), lambda x, y: bits.as_signed(x, 32) >> 7),
        (bits.bitwise(operator.xor, x, y), operator.xor),
    ]
    for inputs in (0, 2**64 - 1, *(rng.getrandbits(64) for _ in range(200))):
        for word, plain in cases:
            assert evaluated(word, inputs) == plain(inputs % 2**32, inputs >> 32) % 2**32
    assert bits.signed_range(bits.subtract(a, b)) == (-63, 63)
    assert bits.signed_range(bits.add(x, y)) == (-(2**31), 2**31 - 1)
