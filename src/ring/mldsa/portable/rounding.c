#include "ring/mldsa/scalar.h"

/* From (-q, q) to [0, q). */
static inline int32_t least_positive(int32_t a) {
    return a + (int32_t)(ct_sign_mask((uint32_t)a) & MLDSA_Q);
}

void ringmul_mldsa_power2round(int32_t *low, int32_t *high) {
    const int32_t below_half = (1 << (MLDSA_DROPPED_BITS - 1)) - 1;
    for (size_t i = 0; i < MLDSA_N; i++) {
        const int32_t t = least_positive(reduce_coefficient(low[i] + high[i]));
        high[i] = (t + below_half) >> MLDSA_DROPPED_BITS;
        low[i] = t - (high[i] << MLDSA_DROPPED_BITS);
    }
}

/* The high part is (r + gamma2 - 1) / (2 gamma2), rounded down. 2 gamma2 is a multiple of 2^9, and
 * `reciprocal` / 2^`shift` is near enough to its other factor's that the quotient is exact. */
static inline void decompose(uint8_t *high, int32_t *a, int32_t gamma2, int32_t parts,
                             int32_t reciprocal, unsigned shift) {
    for (size_t i = 0; i < MLDSA_N; i++) {
        const int32_t r = least_positive(a[i]);
        const int32_t quotient = ((r + gamma2 - 1) >> 9) * reciprocal >> shift;
        /* The part after the last is part 0, with q - 1 in place of q. */
        const int32_t wraps = (int32_t)ct_sign_mask((uint32_t)(parts - 1 - quotient));
        high[i] = (uint8_t)(quotient & ~wraps);
        a[i] = r - quotient * 2 * gamma2 + wraps;
    }
}

void ringmul_mldsa_decompose88(uint8_t *high, int32_t *a) {
    decompose(high, a, MLDSA_GAMMA2_88, 44, INT32_C(45101), 24);
}

void ringmul_mldsa_decompose32(uint8_t *high, int32_t *a) {
    decompose(high, a, MLDSA_GAMMA2_32, 16, INT32_C(32801), 25);
}

uint32_t ringmul_mldsa_exceeds(const int32_t *a, int32_t bound) {
    uint32_t signs = 0;
    for (size_t i = 0; i < MLDSA_N; i++) {
        signs |= sign_of_excess(a[i], bound);
    }
    return ct_opaque(signs) >> 31;
}

uint32_t ringmul_mldsa_add_pair(int32_t *a, const int32_t *pair, int32_t bound) {
    uint32_t signs = 0;
    for (size_t i = 0; i < MLDSA_N; i++) {
        const int32_t both = reduce_coefficient(pair[i]);
        const int32_t high = (both + (1 << (MLDSA_PAIR_SHIFT - 1))) >> MLDSA_PAIR_SHIFT;
        a[i] += both - high * (1 << MLDSA_PAIR_SHIFT);
        a[MLDSA_N + i] += high;
        signs |= sign_of_excess(a[i], bound) | sign_of_excess(a[MLDSA_N + i], bound);
    }
    return ct_opaque(signs) >> 31;
}

uint32_t ringmul_mldsa_make_hints(uint8_t *hints, const int32_t *low, const int32_t *shift,
                                  int32_t gamma2) {
    uint32_t count = 0;
    for (size_t i = 0; i < MLDSA_N; i++) {
        const uint32_t hint = hint_of(low[i] + shift[i], is_positive(hints[i]), gamma2);
        hints[i] = (uint8_t)hint;
        count += hint;
    }
    return count;
}
