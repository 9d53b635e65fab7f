/* The range of s1 and s2 in an encoded key. FIPS 204, Algorithm 25, leaves this check to us. */
#ifndef RINGMUL_SIGN_MLDSA_SECRET_RANGE_H
#define RINGMUL_SIGN_MLDSA_SECRET_RANGE_H

#include "ring/mldsa/fields.h"
#include "sign/mldsa/parameters.h"

/* Nonzero if a field is above 2 eta: its highest bit is set, and another. */
static inline uint32_t secrets_out_of_range(const uint8_t *sk) {
    uint32_t faults = 0;
    for (size_t at = SK_S1; at < SK_T0; at += ETA_BITS) {
        const uint32_t eight = load_word(sk + at);
        const uint32_t others = eight | eight >> 1 | (ETA_BITS == 4 ? eight >> 2 : 0);
        faults |= eight >> (ETA_BITS - 1) & others;
    }
    return faults & (ETA_BITS == 4 ? UINT32_C(0x11111111) : UINT32_C(0x249249));
}

#endif
