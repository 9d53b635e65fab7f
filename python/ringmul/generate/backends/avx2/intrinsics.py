"""AVX2 intrinsics. Those that come in several lane widths are looked up by it: `ADD[16]`."""

from ringmul.generate.ctext.source import XMM, Intrinsic


def _widths(stem: str, *widths: int) -> dict[int, Intrinsic]:
    return {bits: Intrinsic(f"_mm256_{stem}{bits}") for bits in widths}


ADD = _widths("add_epi", 8, 16, 32, 64)
SUB = _widths("sub_epi", 8, 16, 32, 64)
MIN = _widths("min_epi", 8, 16, 32)
MAX = _widths("max_epi", 8, 16, 32)
MIN_UNSIGNED = _widths("min_epu", 8, 16, 32)
MAX_UNSIGNED = _widths("max_epu", 8, 16, 32)
ABS = _widths("abs_epi", 8, 16, 32)
EQUAL = _widths("cmpeq_epi", 8, 16, 32, 64)
GREATER = _widths("cmpgt_epi", 8, 16, 32, 64)

MULLO = _widths("mullo_epi", 16, 32)
MULHI = Intrinsic("_mm256_mulhi_epi16")
MULHI_UNSIGNED = Intrinsic("_mm256_mulhi_epu16")
MULHRS = Intrinsic("_mm256_mulhrs_epi16")  # round(a b / 2^15)
MUL_EVEN_WORDS = Intrinsic("_mm256_mul_epi32")  # into 64 bits
MADD = Intrinsic("_mm256_madd_epi16")  # sums of two neighbouring products, in 32 bits
MADDUBS = Intrinsic("_mm256_maddubs_epi16")  # the same for unsigned by signed bytes

AND = Intrinsic("_mm256_and_si256")
AND_NOT = Intrinsic("_mm256_andnot_si256")  # the first operand is inverted
OR = Intrinsic("_mm256_or_si256")
XOR = Intrinsic("_mm256_xor_si256")
ZERO = Intrinsic("_mm256_setzero_si256")
BROADCAST = _widths("set1_epi", 8, 16, 32) | {64: Intrinsic("_mm256_set1_epi64x")}

SHIFT_LEFT = _widths("slli_epi", 16, 32, 64)
SHIFT_RIGHT = _widths("srli_epi", 16, 32, 64)
SHIFT_RIGHT_SIGNED = _widths("srai_epi", 16, 32)
SHIFT_LEFT_EACH = _widths("sllv_epi", 32, 64)
SHIFT_RIGHT_EACH = _widths("srlv_epi", 32, 64)

# These stay inside each 128-bit half.
UNPACK_LOW = _widths("unpacklo_epi", 8, 16, 32, 64)
UNPACK_HIGH = _widths("unpackhi_epi", 8, 16, 32, 64)
PACK_SIGNED = _widths("packs_epi", 16, 32)
SHUFFLE_BYTES = Intrinsic("_mm256_shuffle_epi8")
SHUFFLE_HALF = Intrinsic("_mm_shuffle_epi8", XMM)
SELECT_BYTES = Intrinsic("_mm256_blendv_epi8")  # the second operand where the third is negative
SHUFFLE_WORDS = Intrinsic("_mm256_shuffle_epi32")
BLEND = _widths("blend_epi", 16, 32)
SHUFFLE_FLOATS = Intrinsic("_mm256_shuffle_ps", "__m256")  # two words of a, then two of b
AS_FLOATS = Intrinsic("_mm256_castsi256_ps", "__m256")
AS_INTEGERS = Intrinsic("_mm256_castps_si256")

# These cross them.
PERMUTE_HALVES = Intrinsic("_mm256_permute2x128_si256")
PERMUTE_WORDS = Intrinsic("_mm256_permutevar8x32_epi32")
PERMUTE_QUARTERS = Intrinsic("_mm256_permute4x64_epi64")
HALFWORDS_FROM_BYTES = Intrinsic("_mm256_cvtepu8_epi16")
QUARTER_IN_ALL = Intrinsic("_mm256_broadcastq_epi64")
BYTE_SIGNS = Intrinsic("_mm256_movemask_epi8", "int")
WORDS_FROM_BYTES = Intrinsic("_mm256_cvtepu8_epi32")
JOIN_HALVES = Intrinsic("_mm256_setr_m128i")  # low, high
BOTH_HALVES = Intrinsic("_mm256_broadcastsi128_si256")
LOW_HALF = Intrinsic("_mm256_castsi256_si128", XMM)
HALF = Intrinsic("_mm256_extracti128_si256", XMM)
QUARTER = Intrinsic("_mm256_extract_epi64", "long long")
FIRST_WORD = Intrinsic("_mm256_cvtsi256_si32", "int")
