#include "sign/mldsa/packed.h"

void ringmul_mldsa_packed_store(uint8_t *packed, const int32_t *a) {
    for (size_t i = 0; i < MLDSA_N; i++, packed += 3) {
        packed_put(packed, reduce_coefficient(a[i]));
    }
}

void ringmul_mldsa_packed_load(int32_t *a, const uint8_t *packed) {
    for (size_t i = 0; i < MLDSA_N; i++, packed += 3) {
        a[i] = packed_get(packed);
    }
}

void ringmul_mldsa_packed_multiply(int32_t *a, const uint8_t *packed) {
    for (size_t i = 0; i < MLDSA_N; i++, packed += 3) {
        a[i] = montgomery_multiply(packed_get(packed), a[i]);
    }
}

OWN_FRAME void ringmul_mldsa_packed_add_entry(stack_use *stack, uint8_t *packed,
                                              const short_input *input, const int32_t *b) {
    ringmul_sponge sponge;
    uint8_t piece[3 * KECCAK_LANE_BYTES];
    note_frame(stack);
    ringmul_sponge_open(&sponge, input);
    for (const int32_t *end = b + MLDSA_N; b < end;) {
        ringmul_sponge_squeeze(&sponge, piece, sizeof piece);
        for (const uint8_t *at = piece; at < piece + sizeof piece && b < end; at += 3) {
            const int32_t candidate = (int32_t)(load_three_bytes(at) & CANDIDATE_MASK);
            if (candidate < MLDSA_Q) {
                const int32_t sum = packed_get(packed) + montgomery_multiply(candidate, *b++);
                packed_put(packed, reduce_coefficient(sum));
                packed += 3;
            }
        }
    }
}
