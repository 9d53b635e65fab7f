/* Fields of up to 24 bits, packed from the lowest bit up: FIPS 204, Algorithms 16 to 19. */
#ifndef RINGMUL_RING_MLDSA_FIELDS_H
#define RINGMUL_RING_MLDSA_FIELDS_H

#include "base/words.h"
#include "ring/mldsa/ring.h"

/* The bits of 3 bytes that Algorithm 14 reads. */
#define CANDIDATE_MASK UINT32_C(0x7FFFFF)

/* So many fields fill whole words, at any width. */
#define FIELD_GROUP 32

/* Unrolled for a constant width, a group has no branch and only constant shifts. */
#if (defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 8)) && defined(UNROLLS_FIELDS) &&     \
    !defined(RINGMUL_PROFILE_SIZE)
#define FIELD_FUNCTION ALWAYS_INLINE
#define EACH_FIELD _Pragma("GCC unroll 32")
#else
#define FIELD_FUNCTION static inline
#define EACH_FIELD
#endif

ALWAYS_INLINE uint32_t load_three_bytes(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16;
}

ALWAYS_INLINE void store_three_bytes(uint8_t *bytes, uint32_t value) {
    bytes[0] = (uint8_t)value;
    bytes[1] = (uint8_t)(value >> 8);
    bytes[2] = (uint8_t)(value >> 16);
}

/* A group of values `top - field`, or `2^d field` if `top` is 0. */
FIELD_FUNCTION void unpack_group(int32_t *a, const uint8_t *bytes, unsigned bits, int32_t top) {
    uint32_t rest = 0;
    unsigned held = 0;
    EACH_FIELD
    for (size_t i = 0; i < FIELD_GROUP; i++) {
        uint32_t field = rest;
        if (held >= bits) {
            rest >>= bits;
            held -= bits;
        } else {
            const uint32_t word = load_word(bytes);
            bytes += sizeof word;
            field |= word << held;
            rest = word >> (bits - held);
            held += 32 - bits;
        }
        field &= (UINT32_C(1) << bits) - 1;
        a[i] = top != 0 ? top - (int32_t)field : (int32_t)(field << MLDSA_DROPPED_BITS);
    }
}

/* A group of fields `top - value`, or `value` if `top` is 0. */
FIELD_FUNCTION void pack_group(uint8_t *bytes, const int32_t *a, unsigned bits, int32_t top) {
    uint32_t word = 0;
    unsigned held = 0;
    EACH_FIELD
    for (size_t i = 0; i < FIELD_GROUP; i++) {
        const uint32_t field = (uint32_t)(top != 0 ? top - a[i] : a[i]);
        word |= field << held;
        held += bits;
        if (held >= 32) {
            store_word(bytes, word);
            bytes += sizeof word;
            held -= 32;
            word = field >> (bits - held);
        }
    }
}

#endif
