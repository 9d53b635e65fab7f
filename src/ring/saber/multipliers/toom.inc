/* The contract of ring.h over NEON's Toom-4 and two Karatsuba layers on blocks (Nguyen and Gaj).
 * The kernels work modulo 2^16, so they are exact for two full-size operands. */
#include "ring/saber/neon/generated/toom.h"

#define SABER_MULTIPLIER_NAME "toom"
#define SABER_DOT_TERMS 1

/* Nine leaves of 16 coefficients, with the seven Toom points in eight lanes. A product is twice as
 * long, and as an operand only its first half counts. */
struct saber_prepared {
    RINGMUL_ALIGNED uint16_t leaves[RINGMUL_BLOCK_TOOM_PREPARED_LENGTH];
};

struct saber_image {
    RINGMUL_ALIGNED uint16_t leaves[RINGMUL_BLOCK_TOOM_SUM_LENGTH];
};

static inline void saber_prepare(saber_prepared *out, const int16_t s[SABER_N]) {
    ringmul_block_toom_evaluate(out->leaves, (const uint16_t *)s);
}

static inline void saber_transform(saber_image *out, const uint16_t a[SABER_N]) {
    ringmul_block_toom_evaluate(out->leaves, a);
}

static inline void saber_dot(saber_image *a, const saber_prepared *s, size_t terms) {
    (void)terms;
    ringmul_block_toom_multiply(a->leaves, s->leaves);
}

static inline void saber_sum_add(saber_image *sum, const saber_image *a, const saber_prepared *s) {
    ringmul_block_toom_accumulate(sum->leaves, a->leaves, s->leaves);
}

static inline void saber_finish(uint16_t r[SABER_N], saber_image *sum) {
    ringmul_block_toom_interpolate(r, sum->leaves);
}
