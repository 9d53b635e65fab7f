/* The contract of ring.h over a 32-bit and a 16-bit NTT (Abdulrahman et al., section 4.2.2).
 * 44683393 * 769 holds a sum of four products of two full-size operands. */
#include "ring/saber/armv7em/generated/ntt_wide.h"

#define SABER_MULTIPLIER_NAME "ntt-wide"
#define SABER_DOT_TERMS 1

struct saber_image {
    RINGMUL_ALIGNED int32_t mod0[SABER_N];
    int16_t mod1[SABER_N];
};

struct saber_prepared {
    saber_image image;
};

static inline void saber_transform(saber_image *out, const uint16_t a[SABER_N]) {
    ringmul_ntt_wide_mod0_forward(out->mod0, a);
    ringmul_ntt_wide_mod1_forward(out->mod1, a);
}

/* The transforms read 13 bits in two's complement, which a small secret is too. */
static inline void saber_prepare(saber_prepared *out, const int16_t s[SABER_N]) {
    saber_transform(&out->image, (const uint16_t *)s);
}

static inline void saber_dot(saber_image *a, const saber_prepared *s, size_t terms) {
    (void)terms;
    ringmul_ntt_wide_mod0_dot1(a->mod0, s->image.mod0);
    ringmul_ntt_wide_mod1_dot1(a->mod1, s->image.mod1);
}

static inline void saber_sum_add(saber_image *sum, const saber_image *a, const saber_prepared *s) {
    ringmul_ntt_wide_mod0_accumulate(sum->mod0, a->mod0, s->image.mod0);
    ringmul_ntt_wide_mod1_accumulate(sum->mod1, a->mod1, s->image.mod1);
}

static inline void saber_finish(uint16_t r[SABER_N], saber_image *sum) {
    ringmul_ntt_wide_mod0_inverse(sum->mod0);
    ringmul_ntt_wide_mod1_inverse(sum->mod1);
    ringmul_ntt_wide_combine(r, sum->mod0, sum->mod1);
}
