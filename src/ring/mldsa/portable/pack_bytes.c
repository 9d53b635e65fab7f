/* Four values to a word. */
#include "ring/mldsa/fields.h"

/* Closes the gaps between four values of `bits` bits. */
static inline uint32_t join(uint32_t word, unsigned bits) {
    const uint32_t even = word & UINT32_C(0x00FF00FF);
    const uint32_t halves = even | (word ^ even) >> (8 - bits);
    return (halves & 0xFFFF) | halves >> 16 << 2 * bits;
}

/* 13 / 64 is near enough to 1 / 5 below 15, and no product leaves its byte. */
static inline uint32_t modulo5(uint32_t word) {
    return word - 5 * (word * 13 >> 6 & UINT32_C(0x03030303));
}

void ringmul_mldsa_pack_modulo5(uint8_t *bytes, const uint8_t *values) {
    for (size_t i = 0; i < MLDSA_N; i += 8, bytes += 3) {
        const uint32_t low = join(modulo5(load_word(values + i)), 3);
        store_three_bytes(bytes, low | join(modulo5(load_word(values + i + 4)), 3) << 12);
    }
}

void ringmul_mldsa_pack4(uint8_t *bytes, const uint8_t *values) {
    for (size_t i = 0; i < MLDSA_N; i += 8, bytes += 4) {
        const uint32_t low = join(load_word(values + i), 4);
        store_word(bytes, low | join(load_word(values + i + 4), 4) << 16);
    }
}

void ringmul_mldsa_pack6(uint8_t *bytes, const uint8_t *values) {
    for (size_t i = 0; i < MLDSA_N; i += 4, bytes += 3) {
        store_three_bytes(bytes, join(load_word(values + i), 6));
    }
}
