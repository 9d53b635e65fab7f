/* The loop of HRSS's lift in kem/ntru/pke.h, on four coefficients of a little-endian word. */
#ifndef RINGMUL_RING_NTRU_APPLICATION_LIFT_H
#define RINGMUL_RING_NTRU_APPLICATION_LIFT_H

#include "ring/ntru/poly.h"

#define FOUR(value) (UINT64_C(0x0001000100010001) * (value))

/* Runs `sum` on by each of the first N - 1 digits plus `shift`, and returns it. A digit becomes the
 * change in the sum's residue modulo 3, & mask. */
static inline uint32_t bulk_lift(uint16_t *m, uint32_t sum, uint32_t shift, uint16_t mask) {
    uint64_t previous = ntru_mod3(sum);
    for (size_t i = 0; i < NTRU_N - 1; i += 4) {
        uint64_t word;
        copy_bytes(&word, m + i, sizeof word);
        const uint64_t own_sums = FOUR(word + FOUR(shift)); /* each lane gains those below it */
        const uint64_t sums = own_sums + FOUR(sum);
        const uint64_t folded = (sums >> 6 & FOUR(0xFF)) + (sums & FOUR(0x3F)); /* see pair_mod3 */
        const uint64_t residues = folded - 3 * (folded * 171 >> 9 & FOUR(0x7F));
        word = (residues + FOUR(0x8000) - (residues << 16 | previous)) & FOUR(mask);
        copy_bytes(m + i, &word, sizeof word);
        sum += (uint32_t)(own_sums >> 48);
        previous = residues >> 48;
    }
    return sum;
}

#endif
