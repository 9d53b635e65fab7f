/* The challenge grows in two bitmaps, and every step passes over all of their words. */
#include "base/constant_time.h"
#include "ring/mldsa/ring.h"

enum { WORDS = MLDSA_N / 32 };

void ringmul_mldsa_place_challenge(int32_t *c, const uint8_t *places, const uint8_t *signs,
                                   size_t weight) {
    uint32_t nonzero[WORDS] = {0};
    uint32_t negative[WORDS] = {0};
    for (size_t step = 0; step < weight; step++) {
        const size_t i = MLDSA_N - weight + step;
        const uint32_t bit = ct_opaque(UINT32_C(1) << (places[step] & 31));
        const uint32_t sign = ct_bit_mask((uint32_t)signs[step >> 3] >> (step & 7));
        /* Its highest bit is set in the turn of the word that holds j. */
        uint32_t turns = ct_opaque(UINT32_C(0x80000000) >> (places[step] >> 5));
        uint32_t was_nonzero = 0;
        uint32_t was_negative = 0;
        for (size_t word = 0; word < WORDS; word++, turns <<= 1) {
            const uint32_t chosen = bit & ct_sign_mask(turns);
            was_nonzero |= nonzero[word] & chosen;
            was_negative |= negative[word] & chosen;
            nonzero[word] |= chosen;
            negative[word] ^= (negative[word] ^ sign) & chosen;
        }
        /* Coefficient i was zero, so this changes nothing where j is i. */
        nonzero[i >> 5] |= ct_nonzero_mask(was_nonzero) & UINT32_C(1) << (i & 31);
        negative[i >> 5] |= ct_nonzero_mask(was_negative) & UINT32_C(1) << (i & 31);
    }
    for (size_t word = 0; word < WORDS; word++) {
        for (unsigned shift = 0; shift < 32; shift++) {
            *c++ =
                (int32_t)(nonzero[word] >> shift & 1) - 2 * (int32_t)(negative[word] >> shift & 1);
        }
    }
    ringmul_wipe(nonzero, sizeof nonzero);
    ringmul_wipe(negative, sizeof negative);
}
