/* What Saber's encryption and transform ask of a form of key. A translation unit has one form:
 *
 *   packed.inc     keys as bytes, with the matrix drawn from its seed
 *   expanded.inc   expanded keys, whose polynomials are kept transformed
 *
 * Before this file, the types public_key and secret_key say how the keys are stored. */
#ifndef RINGMUL_KEM_SABER_ROWS_SOURCE_H
#define RINGMUL_KEM_SABER_ROWS_SOURCE_H

#include "kem/saber/hashes.h"
#include "kem/saber/products.h"
#include "ring/saber/codec.h"

/* Each is called as early as it can be, and before the function that it prepares. */
static inline void foresee_rows(hash_context *hashes, const public_key *pk);
static inline void foresee_key_hash(hash_context *hashes, const public_key *pk);

/* H(pk). */
static inline void key_hash(hash_context *hashes, uint8_t *out, const public_key *pk);

/* The rows of A may come through `stream`. */
static inline void open_rows(byte_stream *stream, hash_context *hashes, const public_key *pk);

/* row->poly = <row i of A, row->secret>, for the rows in order. Row number RANK is b. */
static inline void multiply_row(row_product *row, byte_stream *stream, const public_key *pk,
                                size_t i);

/* row->poly = <b', s>, for the vector b' that starts the ciphertext. */
static inline void multiply_by_secret_key(row_product *row, const uint8_t *ct,
                                          const secret_key *sk);

/* GenMatrix, one entry at a time. */
static inline void next_matrix_entry(saber_poly *a, byte_stream *matrix, saber_poly *spare) {
    saber_unpack(Q_BITS)(a->coefficients, next_bytes(matrix, Q_POLY_BYTES, spare));
}

/* GenSecret, one polynomial at a time. */
static inline void next_secret(saber_poly *s, byte_stream *noise, saber_poly *spare) {
    saber_sample(NOISE_BITS)(s->small, next_bytes(noise, NOISE_POLY_BYTES, spare));
}

#endif
