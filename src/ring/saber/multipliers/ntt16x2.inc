/* The contract of ring.h over two 16-bit NTTs and the Chinese remainder theorem. */
#include "ring/saber/armv7m/generated/ntt16x2.h"

#define SABER_MULTIPLIER_NAME "ntt16x2"
#define SABER_DOT_TERMS 1
#define SABER_MULTIPLIES_IN_HALVES

struct saber_prepared {
    RINGMUL_ALIGNED int16_t mod0[SABER_N], mod1[SABER_N];
};

struct saber_image {
    RINGMUL_ALIGNED int16_t mod0[SABER_N], mod1[SABER_N];
};

static inline void saber_prepare(saber_prepared *out, const int16_t s[SABER_N]) {
    ringmul_ntt16x2_mod0_prepare(out->mod0, s);
    ringmul_ntt16x2_mod1_prepare(out->mod1, s);
}

static inline void saber_transform(saber_image *out, const uint16_t a[SABER_N]) {
    ringmul_ntt16x2_mod0_forward(out->mod0, a);
    ringmul_ntt16x2_mod1_forward(out->mod1, a);
}

static inline void saber_dot(saber_image *a, const saber_prepared *s, size_t terms) {
    (void)terms;
    ringmul_ntt16x2_mod0_dot1(a->mod0, s->mod0);
    ringmul_ntt16x2_mod1_dot1(a->mod1, s->mod1);
}

static inline void saber_multiply_half(saber_image *a, int half, const int16_t s[SABER_N],
                                       saber_poly *room) {
    if (half == 0) {
        ringmul_ntt16x2_mod0_prepare(room->small, s);
        ringmul_ntt16x2_mod0_dot1(a->mod0, room->small);
    } else {
        ringmul_ntt16x2_mod1_prepare(room->small, s);
        ringmul_ntt16x2_mod1_dot1(a->mod1, room->small);
    }
}

static inline void saber_sum_add(saber_image *sum, const saber_image *a, const saber_prepared *s) {
    ringmul_ntt16x2_mod0_accumulate(sum->mod0, a->mod0, s->mod0);
    ringmul_ntt16x2_mod1_accumulate(sum->mod1, a->mod1, s->mod1);
}

static inline void saber_finish(uint16_t r[SABER_N], saber_image *sum) {
    ringmul_ntt16x2_mod0_inverse(sum->mod0);
    ringmul_ntt16x2_mod1_inverse(sum->mod1);
    ringmul_ntt16x2_combine(r, sum->mod0, sum->mod1);
}
