/* The contract of ring.h over the NTTs of AVX2 and NEON, whose kernels all have one shape. Their
 * layouts and bounds are stated above each in its generated header. choice.inc names the kernels.
 */
#if defined(VECTOR_NTT16X3)
#include "ring/saber/avx2/generated/ntt16x3.h"
#define SABER_MULTIPLIER_NAME "ntt16x3"
#define NTT_KERNEL(name) ringmul_ntt16x3_##name
#define NTT_LENGTH(of) RINGMUL_NTT16X3_##of##_LENGTH
typedef int16_t ntt_element;
#elif defined(VECTOR_NTT16X2)
#ifdef RINGMUL_BACKEND_AVX2
#include "ring/saber/avx2/generated/ntt16x2.h"
#else
#include "ring/saber/neon/generated/ntt16x2.h"
#endif
#define SABER_MULTIPLIER_NAME "ntt16x2"
#define NTT_KERNEL(name) ringmul_ntt16x2_##name
#define NTT_LENGTH(of) RINGMUL_NTT16X2_##of##_LENGTH
typedef int16_t ntt_element;
#elif defined(VECTOR_NTT32)
#include "ring/saber/neon/generated/ntt32.h"
#define SABER_MULTIPLIER_NAME "ntt32"
#define NTT_KERNEL(name) ringmul_ntt32_##name
#define NTT_LENGTH(of) RINGMUL_NTT32_##of##_LENGTH
typedef int32_t ntt_element;
#endif
#define SABER_DOT_TERMS 4
#define SABER_HAS_DOT_INTO

typedef void ntt_product(ntt_element *out, const ntt_element *a, const ntt_element *s);

struct saber_prepared {
    RINGMUL_ALIGNED ntt_element residues[NTT_LENGTH(PREPARED)];
};

struct saber_image {
    RINGMUL_ALIGNED ntt_element residues[NTT_LENGTH(SUM)];
};

static inline void saber_prepare(saber_prepared *out, const int16_t s[SABER_N]) {
    NTT_KERNEL(prepare)(out->residues, s);
}

static inline void saber_transform(saber_image *out, const uint16_t a[SABER_N]) {
    NTT_KERNEL(forward)(out->residues, (const int16_t *)a);
}

static inline void saber_dot_into(saber_image *out, const saber_image *a, const saber_prepared *s,
                                  size_t terms) {
    ntt_product *dot = terms == 1   ? NTT_KERNEL(dot1)
                       : terms == 2 ? NTT_KERNEL(dot2)
                       : terms == 3 ? NTT_KERNEL(dot3)
                                    : NTT_KERNEL(dot4);
    dot(out->residues, (const ntt_element *)a, (const ntt_element *)s);
}

static inline void saber_dot(saber_image *a, const saber_prepared *s, size_t terms) {
    saber_dot_into(a, a, s, terms);
}

static inline void saber_sum_add(saber_image *sum, const saber_image *a, const saber_prepared *s) {
    NTT_KERNEL(accumulate)(sum->residues, a->residues, s->residues);
}

static inline void saber_finish(uint16_t r[SABER_N], saber_image *sum) {
    NTT_KERNEL(inverse)(r, sum->residues);
}
