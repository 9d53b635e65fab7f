/* Polynomials of digits from random bytes. The last coefficient is always 0. */
#ifndef RINGMUL_KEM_NTRU_SAMPLE_H
#define RINGMUL_KEM_NTRU_SAMPLE_H

#include "kem/ntru/parameters.h"

typedef struct {
    NTRU_SPACE_ALIGNED int32_t keys[STORED + NTRU_SORT_SLACK];
    uint8_t bytes[SAMPLE_BYTES];
} sample_space;

/* The digit's value modulo 2^16. */
static inline uint16_t digit_value(uint16_t digit) {
    return (uint16_t)(digit - 3 * (digit >> 1));
}

OWN_FRAME static void sample_plain(ntru_poly *restrict r, const uint8_t *restrict bytes) {
    BULK(mod3, r->c, bytes);
    UNROLLED for (size_t i = BULK_MOD3; i < STORED; i++) {
        r->c[i] = ntru_mod3(bytes[i]);
    }
    r->c[STORED] = 0;
}

static inline uint32_t little_endian_word(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* Shuffles the digits by sorting them under 30 random bits each. */
static void sample_fixed_weight(ntru_poly *r, const uint8_t *bytes, int32_t *keys) {
    bulk_keys(keys, bytes);
    bytes += (size_t)15 * (BULK_KEYS >> 2);
    for (size_t i = BULK_KEYS; i < STORED; i += 4, bytes += 15) {
        keys[i] = (int32_t)(little_endian_word(bytes) << 2);
        keys[i + 1] = (int32_t)(little_endian_word(bytes + 4) << 4 | (bytes[3] & 0xC0U) >> 4);
        keys[i + 2] = (int32_t)(little_endian_word(bytes + 8) << 6 | (bytes[7] & 0xF0U) >> 2);
        keys[i + 3] = (int32_t)(little_endian_word(bytes + 11) & ~UINT32_C(3));
    }
    const size_t half = NTRU_WEIGHT >> 1;
    for (size_t i = 0; i != half; i++) {
        keys[i] |= 1;
        keys[half + i] |= 2;
    }
    ringmul_ntru_sort(keys, STORED);
    UNROLLED for (size_t i = 0; i < STORED; i++) {
        r->c[i] = (uint16_t)(keys[i] & 3);
    }
    r->c[STORED] = 0;
}

/* Samples f and g, or r and m. Returns 0 if the generator fails. */
OWN_FRAME static int sample_pair(ntru_poly *first, ntru_poly *second, sample_space *space,
                                 ringmul_rng rng, void *state) {
    if (rng == NULL || rng(state, space->bytes, SAMPLE_BYTES) != 0) {
        return 0;
    }
    sample_plain(first, space->bytes);
    if (IS_HRSS) {
        sample_plain(second, space->bytes + STORED);
    } else {
        sample_fixed_weight(second, space->bytes + STORED, space->keys);
    }
    return 1;
}

/* HRSS needs the sum of a[i] a[i + 1] not to be negative. Negating every other term negates it. */
static void correlate_positively(ntru_poly *a) {
    uint32_t sum = 0;
    UNROLLED for (size_t i = 0; i < STORED; i++) {
        sum += (uint32_t)digit_value(a->c[i]) * digit_value(a->c[i + 1]);
    }
    /* Negating a digit swaps its two bits. */
    const uint32_t negative = ct_bit_mask(sum >> 15);
    UNROLLED for (size_t i = 0; i < STORED; i += 2) {
        const uint32_t digit = a->c[i];
        a->c[i] = (uint16_t)ct_select(negative, (digit << 1 | digit >> 1) & 3, digit);
    }
}

#endif
