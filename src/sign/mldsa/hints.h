/* The hints in a signature: OMEGA places, then for each row the count of places so far. */
#ifndef RINGMUL_SIGN_MLDSA_HINTS_H
#define RINGMUL_SIGN_MLDSA_HINTS_H

#include "ring/mldsa/fields.h"
#include "sign/mldsa/parameters.h"

/* FIPS 204, Algorithm 20, for the attempt that is accepted. */
static inline void encode_hints(uint8_t *encoded, const mldsa_bytes hints[ROWS]) {
    size_t count = 0;
    RINGMUL_DECLASSIFY(hints, ROWS * sizeof *hints);
    ringmul_wipe(encoded, OMEGA);
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t first = 0; first < MLDSA_N; first += 4) {
            size_t place = first;
            for (uint32_t four = load_word(&hints[row].at[first]); four != 0; four >>= 8, place++) {
                if (four & 1) {
                    encoded[count++] = (uint8_t)place;
                }
            }
        }
        encoded[OMEGA + row] = (uint8_t)count;
    }
}

/* The checks of Algorithm 21, which leave each set of hints one encoding. */
static inline int hints_are_well_formed(const uint8_t *encoded) {
    size_t at = 0;
    for (size_t row = 0; row < ROWS; row++) {
        const size_t first = at;
        const size_t end = encoded[OMEGA + row];
        if (end < first || end > OMEGA) {
            return 0;
        }
        for (; at < end; at++) {
            if (at > first && encoded[at] <= encoded[at - 1]) {
                return 0;
            }
        }
    }
    for (; at < OMEGA; at++) {
        if (encoded[at] != 0) {
            return 0;
        }
    }
    return 1;
}

/* Algorithm 40, on one row that is already decomposed. All of it is public. */
static inline void use_hints(uint8_t *high, const int32_t *low, const uint8_t *encoded,
                             size_t row) {
    for (size_t at = row > 0 ? encoded[OMEGA + row - 1] : 0; at < encoded[OMEGA + row]; at++) {
        const size_t i = encoded[at];
        const int moved = high[i] + (low[i] > 0 ? 1 : W1_VALUES - 1);
        high[i] = (uint8_t)(moved < W1_VALUES ? moved : moved - W1_VALUES);
    }
}

#endif
