/* The two kinds of polynomial in FIPS 203, and the steps between them and bytes.
 * ring/mlkem/ring.h gives the bounds of the kernels behind each function. */
#ifndef RINGMUL_KEM_MLKEM_POLYNOMIALS_H
#define RINGMUL_KEM_MLKEM_POLYNOMIALS_H

#include "kem/mlkem/parameters.h"

/* An element of T_q. An element of R_q is an mlkem_poly. */
typedef struct {
    RINGMUL_ALIGNED int16_t at[MLKEM_N];
} mlkem_ntt;

/* Room for either, as the transforms work in place. */
typedef union {
    mlkem_poly poly;
    mlkem_ntt ntt;
} mlkem_cell;

/* Algorithm 9: NTT, of cell->poly. */
static inline mlkem_ntt *ntt(mlkem_cell *cell) {
    ringmul_mlkem_forward(cell->poly.at);
    return &cell->ntt;
}

/* Algorithm 10: NTT^-1, of cell->ntt. */
static inline mlkem_poly *inverse_ntt(mlkem_cell *cell) {
    ringmul_mlkem_inverse(cell->ntt.at);
    return &cell->poly;
}

/* Algorithm 11: MultiplyNTTs, added to `sum`. */
static inline void add_product(mlkem_ntt *sum, const mlkem_ntt *a, const mlkem_ntt *b) {
    ringmul_mlkem_multiply_add256(sum->at, a->at, b->at, 0);
}

static inline void set_to_zero(mlkem_ntt *a) {
    ringmul_wipe(a, sizeof *a);
}

/* Algorithm 5: ByteEncode_12. It leaves `a` in [0, q). */
static inline void byte_encode(uint8_t *out, mlkem_ntt *a) {
    ringmul_mlkem_reduce(a->at);
    ringmul_mlkem_pack(out, a->at);
}

/* Algorithm 6: ByteDecode_12. */
static inline void byte_decode(mlkem_ntt *a, const uint8_t *in) {
    ringmul_mlkem_unpack256(a->at, in);
}

static inline void byte_decode_vector(mlkem_ntt vector[RANK], const uint8_t *in) {
    for (size_t i = 0; i < RANK; i++) {
        byte_decode(&vector[i], in + i * POLY_BYTES);
    }
}

/* Algorithm 8: SamplePolyCBD, for eta1; and for eta2, added to `a`. */
static inline void sample_cbd(mlkem_poly *a, const uint8_t bytes[NOISE_BYTES(ETA1)]) {
    MLKEM_KERNEL(noise, ETA1)(a->at, bytes);
}

static inline void add_sample_cbd(mlkem_poly *a, const uint8_t bytes[NOISE_BYTES(ETA2)]) {
    MLKEM_KERNEL(add_noise, ETA2)(a->at, bytes);
}

/* Section 4.2.1: Compress and ByteEncode, of a row of u or of v. It may overwrite `a`. */
static inline void compress_row(uint8_t *out, mlkem_poly *a, int is_u) {
    if (is_u) {
        MLKEM_KERNEL(compress, U_BITS)(out, a->at);
    } else {
        MLKEM_KERNEL(compress, V_BITS)(out, a->at);
    }
}

#endif
