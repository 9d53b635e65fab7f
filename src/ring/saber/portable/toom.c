/* Both levels write a polynomial as a0(y) + a1(y) x + a2(y) x^2 + a3(y) x^3 with y = x^4, and
 * multiply two such cubics. Their coefficients live modulo y^(n/4) + 1, so nothing doubles in
 * length. Arithmetic is modulo 2^16; interpolation divides by 8, which leaves 13 bits. */
#include "ring/saber/toom.h"

#include "base/stack.h"

enum { WAYS = 4, PRODUCT_TERMS = 2 * WAYS - 1 };

/* Inverses modulo 2^16. */
#define THIRD 43691U
#define NINTH 36409U
#define FIFTEENTH 61167U

/* At 0, 1, -1, 2, 1/2, -1/2 and infinity; the values at +-1/2 are scaled by 8. */
static void toom_evaluate(uint16_t *out, const uint16_t a[WAYS]) {
    const uint32_t even = a[0] + a[2];
    const uint32_t odd = a[1] + a[3];
    const uint32_t even_half = 8U * a[0] + 2U * a[2];
    const uint32_t odd_half = 4U * a[1] + a[3];
    const uint32_t values[TOOM_POINTS] = {a[0],
                                          even + odd,
                                          even - odd,
                                          a[0] + 2U * a[1] + 4U * a[2] + 8U * a[3],
                                          even_half + odd_half,
                                          even_half - odd_half,
                                          a[3]};
    for (size_t point = 0; point < TOOM_POINTS; point++) {
        out[point * TOOM_PART_N] = (uint16_t)values[point];
    }
}

/* Divides by 2^shift a multiple of it. The top `shift` bits of the quotient are lost. */
static inline uint32_t shifted(uint32_t value, unsigned shift) {
    return (value & 0xFFFF) >> shift;
}

static void toom_interpolate(uint32_t c[PRODUCT_TERMS], const uint16_t *values) {
    uint32_t w[TOOM_POINTS];
    for (size_t point = 0; point < TOOM_POINTS; point++) {
        w[point] = values[point * TOOM_PART_N];
    }
    c[0] = w[0];
    c[6] = w[6];
    const uint32_t odd = shifted(w[1] - w[2], 1);   /* c1 + c3 + c5 */
    const uint32_t even = w[1] - odd - c[0] - c[6]; /* c2 + c4 */
    /* w4 + w5 = 128 c0 + 32 c2 + 8 c4 + 2 c6 */
    c[2] = shifted((w[4] + w[5] - 128 * c[0] - 2 * c[6] - 8 * even) * THIRD, 3);
    c[4] = even - c[2];
    /* w3 + w4 = 65 (c0 + c6) + 34 (c1 + c5) + 20 (c2 + c4) + 16 c3 */
    const uint32_t symmetric = w[3] + w[4] - 65 * (c[0] + c[6]) - 20 * even;
    const uint32_t outer = shifted((symmetric - 16 * odd) * NINTH, 1); /* c1 + c5 */
    c[3] = odd - outer;
    /* w4 - w5 = 64 c1 + 16 c3 + 4 c5 */
    c[1] = shifted((w[4] - w[5] - 16 * c[3] - 4 * outer) * FIFTEENTH, 2);
    c[5] = outer - c[1];
}

/* Two Karatsuba layers: (a0 + a1 x) and (a2 + a3 x) and their sum, each at 0, 1 and infinity. */
static void karatsuba_evaluate(uint16_t *out, const uint16_t a[WAYS]) {
    const uint16_t pairs[3][2] = {
        {a[0], a[1]}, {(uint16_t)(a[0] + a[2]), (uint16_t)(a[1] + a[3])}, {a[2], a[3]}};
    for (size_t i = 0; i < 3; i++) {
        out[(3 * i) * TOOM_LEAF_N] = pairs[i][0];
        out[(3 * i + 1) * TOOM_LEAF_N] = (uint16_t)(pairs[i][0] + pairs[i][1]);
        out[(3 * i + 2) * TOOM_LEAF_N] = pairs[i][1];
    }
}

static void karatsuba_interpolate(uint32_t c[PRODUCT_TERMS], const uint16_t *values) {
    uint32_t p[3][3]; /* the three products of pairs */
    for (size_t i = 0; i < 3; i++) {
        p[i][0] = values[(3 * i) * TOOM_LEAF_N];
        p[i][2] = values[(3 * i + 2) * TOOM_LEAF_N];
        p[i][1] = values[(3 * i + 1) * TOOM_LEAF_N] - p[i][0] - p[i][2];
    }
    c[0] = p[0][0];
    c[1] = p[0][1];
    c[2] = p[0][2] + (p[1][0] - p[0][0] - p[2][0]);
    c[3] = p[1][1] - p[0][1] - p[2][1];
    c[4] = p[2][0] + (p[1][2] - p[0][2] - p[2][2]);
    c[5] = p[2][1];
    c[6] = p[2][2];
}

typedef void interpolation(uint32_t c[PRODUCT_TERMS], const uint16_t *values);

/* Interpolates `count` columns and substitutes x^4 = y: terms 4 to 6 of a column move to the next
 * one, and from the last to the first with their sign changed. */
static inline void recombine(uint16_t *out, const uint16_t *values, size_t count,
                             interpolation *interpolate) {
    uint32_t c[PRODUCT_TERMS];
    interpolate(c, values + count - 1);
    uint32_t carried[WAYS] = {0U - c[4], 0U - c[5], 0U - c[6], 0};
    for (size_t column = 0; column < count; column++) {
        interpolate(c, values + column);
        for (size_t k = 0; k < WAYS; k++) {
            out[WAYS * column + k] = (uint16_t)(c[k] + carried[k]);
        }
        carried[0] = c[4];
        carried[1] = c[5];
        carried[2] = c[6];
    }
}

/* Between the levels, the parts lie in a row from the start of the image. */
static inline size_t first_leaf(size_t point) {
    return TOOM_PART_N + point * KARATSUBA_POINTS * TOOM_LEAF_N;
}

void ringmul_toom_evaluate(uint16_t *image, const uint16_t *a) {
    for (size_t column = 0; column < TOOM_PART_N; column++) {
        toom_evaluate(image + column, a + WAYS * column);
    }
    /* From the last part down, so that leaves cover only parts that are done. */
    for (size_t point = TOOM_POINTS; point-- > 0;) {
        for (size_t column = 0; column < TOOM_LEAF_N; column++) {
            karatsuba_evaluate(image + first_leaf(point) + column,
                               image + point * TOOM_PART_N + WAYS * column);
        }
    }
}

void ringmul_toom_interpolate(uint16_t *r, uint16_t *sum) {
    for (size_t point = 0; point < TOOM_POINTS; point++) {
        recombine(sum + point * TOOM_PART_N, sum + first_leaf(point), TOOM_LEAF_N,
                  karatsuba_interpolate);
    }
    recombine(r, sum, TOOM_PART_N, toom_interpolate);
    for (size_t i = 0; i < SABER_N; i++) {
        r[i] &= SABER_Q - 1;
    }
}

/* out = (out & keep) + a b for every leaf; out may be a. Multiplying b by y^i is a window into
 * (-b, b). */
static inline void multiply_leaves(uint16_t *out, const uint16_t *a, const uint16_t *b,
                                   uint16_t keep) {
    uint16_t wrapped[2 * TOOM_LEAF_N];
    uint16_t product[TOOM_LEAF_N];
    for (size_t leaf = TOOM_PART_N; leaf < TOOM_IMAGE_N; leaf += TOOM_LEAF_N) {
        for (size_t k = 0; k < TOOM_LEAF_N; k++) {
            wrapped[k] = (uint16_t)(0U - b[leaf + k]);
            wrapped[TOOM_LEAF_N + k] = b[leaf + k];
            product[k] = out[leaf + k] & keep;
        }
        for (size_t i = 0; i < TOOM_LEAF_N; i++) {
            for (size_t k = 0; k < TOOM_LEAF_N; k++) {
                product[k] += (uint16_t)((uint32_t)a[leaf + i] * wrapped[TOOM_LEAF_N + k - i]);
            }
        }
        for (size_t k = 0; k < TOOM_LEAF_N; k++) {
            out[leaf + k] = product[k];
        }
    }
    wipe_local(wrapped, sizeof wrapped);
    wipe_local(product, sizeof product);
}

void ringmul_toom_multiply(uint16_t *a, const uint16_t *b) {
    multiply_leaves(a, a, b, 0);
}

void ringmul_toom_accumulate(uint16_t *sum, const uint16_t *a, const uint16_t *b) {
    multiply_leaves(sum, a, b, 0xFFFF);
}
