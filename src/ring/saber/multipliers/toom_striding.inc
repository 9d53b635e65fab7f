/* The contract of ring.h over the Toom-Cook kernels. */
#include "ring/saber/toom.h"

#define SABER_MULTIPLIER_NAME "toom-striding"
#define SABER_DOT_TERMS 1

struct saber_prepared {
    RINGMUL_ALIGNED uint16_t leaves[TOOM_IMAGE_N];
};

struct saber_image {
    RINGMUL_ALIGNED uint16_t leaves[TOOM_IMAGE_N];
};

static inline void saber_prepare(saber_prepared *out, const int16_t s[SABER_N]) {
    ringmul_toom_evaluate(out->leaves, (const uint16_t *)s);
}

static inline void saber_transform(saber_image *out, const uint16_t a[SABER_N]) {
    ringmul_toom_evaluate(out->leaves, a);
}

static inline void saber_dot(saber_image *a, const saber_prepared *s, size_t terms) {
    (void)terms;
    ringmul_toom_multiply(a->leaves, s->leaves);
}

static inline void saber_sum_add(saber_image *sum, const saber_image *a, const saber_prepared *s) {
    ringmul_toom_accumulate(sum->leaves, a->leaves, s->leaves);
}

static inline void saber_finish(uint16_t r[SABER_N], saber_image *sum) {
    ringmul_toom_interpolate(r, sum->leaves);
}
