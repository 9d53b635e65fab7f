#include "ring/mldsa/fields.h"

uint32_t ringmul_mldsa_unpack_candidates(int32_t *a, const uint8_t *bytes, size_t count) {
    /* Adding the gap carries a candidate of q or more into bit 23. */
    const uint32_t gap = CANDIDATE_MASK + 1 - MLDSA_Q;
    uint32_t carries = 0;
    for (const int32_t *end = a + count; a < end; a += 4, bytes += 12) {
        const uint32_t words[3] = {load_word(bytes), load_word(bytes + 4), load_word(bytes + 8)};
        const uint32_t first = words[0] & CANDIDATE_MASK;
        const uint32_t second = (words[0] >> 24 | words[1] << 8) & CANDIDATE_MASK;
        const uint32_t third = (words[1] >> 16 | words[2] << 16) & CANDIDATE_MASK;
        const uint32_t fourth = words[2] >> 8 & CANDIDATE_MASK;
        a[0] = (int32_t)first;
        a[1] = (int32_t)second;
        a[2] = (int32_t)third;
        a[3] = (int32_t)fourth;
        carries |= (first + gap) | (second + gap) | (third + gap) | (fourth + gap);
    }
    return carries >> 23;
}
