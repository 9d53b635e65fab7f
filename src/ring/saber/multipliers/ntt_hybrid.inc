/* The contract of ring.h over the modulus 3329 * 7681 (Abdulrahman et al., section 4.2.1).
 * The full-size operand and the result take one 32-bit NTT; the secret and the base product take
 * 16-bit arithmetic modulo each factor. An image alternates between the two, four halfwords each.
 */
#include "ring/saber/armv7em/generated/ntt_hybrid.h"

#define SABER_MULTIPLIER_NAME "ntt-hybrid"
#define SABER_DOT_TERMS 1
#define SABER_MULTIPLIES_IN_HALVES

enum { HYBRID_MOD1 = 4 }; /* the first halfword of an image that is modulo 7681 */

struct saber_prepared {
    RINGMUL_ALIGNED int16_t mod0[SABER_N], mod1[SABER_N];
};

struct saber_image {
    union {
        RINGMUL_ALIGNED int32_t words[SABER_N];
        int16_t halves[2 * SABER_N];
    } as;
};

static inline void saber_prepare(saber_prepared *out, const int16_t s[SABER_N]) {
    ringmul_ntt_hybrid_mod0_prepare(out->mod0, s);
    ringmul_ntt_hybrid_mod1_prepare(out->mod1, s);
}

static inline void saber_transform(saber_image *out, const uint16_t a[SABER_N]) {
    ringmul_ntt_hybrid_forward(out->as.words, a);
    ringmul_ntt_hybrid_split(out->as.words);
}

static inline void saber_dot(saber_image *a, const saber_prepared *s, size_t terms) {
    (void)terms;
    ringmul_ntt_hybrid_mod0_dot1(a->as.halves, s->mod0);
    ringmul_ntt_hybrid_mod1_dot1(a->as.halves + HYBRID_MOD1, s->mod1);
}

static inline void saber_multiply_half(saber_image *a, int half, const int16_t s[SABER_N],
                                       saber_poly *room) {
    if (half == 0) {
        ringmul_ntt_hybrid_mod0_prepare(room->small, s);
        ringmul_ntt_hybrid_mod0_dot1(a->as.halves, room->small);
    } else {
        ringmul_ntt_hybrid_mod1_prepare(room->small, s);
        ringmul_ntt_hybrid_mod1_dot1(a->as.halves + HYBRID_MOD1, room->small);
    }
}

static inline void saber_sum_add(saber_image *sum, const saber_image *a, const saber_prepared *s) {
    ringmul_ntt_hybrid_mod0_accumulate(sum->as.halves, a->as.halves, s->mod0);
    ringmul_ntt_hybrid_mod1_accumulate(sum->as.halves + HYBRID_MOD1, a->as.halves + HYBRID_MOD1,
                                       s->mod1);
}

static inline void saber_finish(uint16_t r[SABER_N], saber_image *sum) {
    ringmul_ntt_hybrid_merge(sum->as.words);
    ringmul_ntt_hybrid_inverse(r, sum->as.words);
}
