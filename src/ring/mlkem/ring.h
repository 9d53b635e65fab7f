/* What a back end gives ML-KEM: arithmetic in Z[x]/(x^256 + 1) modulo 3329.
 *
 * Coefficients are signed halfwords in RINGMUL_ALIGNED arrays. The transform domain is that of the
 * wire format: the same order, and no Montgomery factor. Bytes may have any alignment.
 * Each kernel states its own bounds; docs/mlkem.md shows how they fit together. */
#ifndef RINGMUL_RING_MLKEM_RING_H
#define RINGMUL_RING_MLKEM_RING_H

#include "base/config.h"
#include "base/memory.h"

#include <ringmul/mlkem.h>

#define MLKEM_N RINGMUL_MLKEM_N
#define MLKEM_Q RINGMUL_MLKEM_Q
#define MLKEM_PACKED_BYTES(bits) ((size_t)(bits) * (MLKEM_N / 8))

typedef struct {
    RINGMUL_ALIGNED int16_t at[MLKEM_N];
} mlkem_poly;

/* Names the kernel for a width or a length: MLKEM_KERNEL(compress, 10). */
#define MLKEM_KERNEL(name, size) MLKEM_KERNEL_EXPANDED(name, size)
#define MLKEM_KERNEL_EXPANDED(name, size) ringmul_mlkem_##name##size

/* The NTT, in place, for |a| < q. It adds less than 15,000 to that bound. */
void ringmul_mlkem_forward(int16_t *a);

/* Its inverse, in place, for up to four products added to zero. |sum| <= 28,000 afterwards. */
void ringmul_mlkem_inverse(int16_t *sum);

/* Takes any coefficients to [0, q). */
void ringmul_mlkem_reduce(int16_t *a);

/* sum += a b, for 64 or 256 coefficients of the transform domain that start at number `first`.
 * `a` is in [0, q) or comes from `unpack`; so does `b`, or it comes from `forward`.
 * Four products may be added to zero, or, with b in [0, q), to the transform of noise. */
void ringmul_mlkem_multiply_add64(int16_t *sum, const int16_t *a, const int16_t *b, size_t first);
void ringmul_mlkem_multiply_add256(int16_t *sum, const int16_t *a, const int16_t *b, size_t first);

/* A transform that is multiplied by several rows. A factor starts as a `b` of multiply_add, and
 * `prepare` extends it to MLKEM_FACTOR_LENGTH. Then `dot` sets `sum` to the sum of its products,
 * which `inverse` takes, or to which the transform of noise may be added.
 *
 * A wide back end has kernels for that, several Keccak states, and room for a whole matrix. */
#if defined(RINGMUL_BACKEND_AVX2) || defined(RINGMUL_BACKEND_NEON)
#define MLKEM_WIDE 1
#ifdef RINGMUL_BACKEND_AVX2
#define MLKEM_FACTOR_LENGTH (2 * MLKEM_N)
#else
#define MLKEM_FACTOR_LENGTH (3 * MLKEM_N / 2)
#endif
#define MLKEM_WORK __attribute__((aligned(32))) /* no vector then crosses a cache line */
#else
#define MLKEM_WIDE 0
#define MLKEM_FACTOR_LENGTH MLKEM_N
#define MLKEM_WORK
#endif

#if MLKEM_WIDE
void ringmul_mlkem_prepare(int16_t *factor);
void ringmul_mlkem_dot2(int16_t *sum, const int16_t *row, const int16_t *factors);
void ringmul_mlkem_dot3(int16_t *sum, const int16_t *row, const int16_t *factors);
void ringmul_mlkem_dot4(int16_t *sum, const int16_t *row, const int16_t *factors);
#endif

/* Between 12-bit fields and coefficients. `pack` takes [0, q). `unpack` reads 64 or 256 fields,
 * and gives values that are congruent to them. */
void ringmul_mlkem_pack(uint8_t *out, const int16_t *a);
void ringmul_mlkem_unpack64(int16_t *a, const uint8_t *in);
void ringmul_mlkem_unpack256(int16_t *a, const uint8_t *in);

/* Not zero if a 12-bit field of `in` is q or more. `length` is a multiple of 384. Constant time. */
uint32_t ringmul_mlkem_out_of_range(const uint8_t *in, size_t length);

/* Appends those 12-bit fields of 48 or 168 public bytes that are below q, and returns the new end.
 * `end` needs room for all the fields, and only the alignment of its type. */
int16_t *ringmul_mlkem_accept48(int16_t *end, const uint8_t *in);
int16_t *ringmul_mlkem_accept168(int16_t *end, const uint8_t *in);

/* The centred binomial distribution, from 64 eta bytes. */
void ringmul_mlkem_noise2(int16_t *a, const uint8_t *in);
void ringmul_mlkem_noise3(int16_t *a, const uint8_t *in);
void ringmul_mlkem_add_noise2(int16_t *a, const uint8_t *in);

/* Packs round(2^d a / q) modulo 2^d, for any coefficients. It may overwrite `a`. */
void ringmul_mlkem_compress1(uint8_t *out, int16_t *a);
void ringmul_mlkem_compress4(uint8_t *out, int16_t *a);
void ringmul_mlkem_compress5(uint8_t *out, int16_t *a);
void ringmul_mlkem_compress10(uint8_t *out, int16_t *a);
void ringmul_mlkem_compress11(uint8_t *out, int16_t *a);

/* Sets `a` to round(q field / 2^d), adds that, or subtracts it. */
void ringmul_mlkem_decompress10(int16_t *a, const uint8_t *in);
void ringmul_mlkem_decompress11(int16_t *a, const uint8_t *in);
void ringmul_mlkem_add_decompressed1(int16_t *a, const uint8_t *in);
void ringmul_mlkem_subtract_decompressed4(int16_t *a, const uint8_t *in);
void ringmul_mlkem_subtract_decompressed5(int16_t *a, const uint8_t *in);

#endif
