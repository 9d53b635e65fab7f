/* The contract of ring.h over Nussbaumer's transform and Toeplitz products, modulo 2^32.
 * It is exact for two full-size operands and any number of terms. */
#include "ring/saber/armv7m/generated/nussbaumer.h"

#define SABER_MULTIPLIER_NAME "nussbaumer"
#define SABER_DOT_TERMS 1

/* 32 products, each 7 leaves of 4 words, and a gap that lets the transforms work in place. */
struct saber_prepared {
    RINGMUL_ALIGNED uint32_t words[RINGMUL_NUSSBAUMER_PREPARED_LENGTH];
};

struct saber_image {
    RINGMUL_ALIGNED uint32_t words[RINGMUL_NUSSBAUMER_SUM_LENGTH];
};

static inline void saber_prepare(saber_prepared *out, const int16_t s[SABER_N]) {
    ringmul_nussbaumer_evaluate(out->words, s);
}

static inline void saber_transform(saber_image *out, const uint16_t a[SABER_N]) {
    ringmul_nussbaumer_evaluate(out->words, (const int16_t *)a);
}

static inline void saber_dot(saber_image *a, const saber_prepared *s, size_t terms) {
    (void)terms;
    ringmul_nussbaumer_multiply(a->words, s->words);
}

static inline void saber_sum_add(saber_image *sum, const saber_image *a, const saber_prepared *s) {
    ringmul_nussbaumer_accumulate(sum->words, a->words, s->words);
}

static inline void saber_finish(uint16_t r[SABER_N], saber_image *sum) {
    ringmul_nussbaumer_interpolate(r, sum->words);
}
