/* The rows of keys in the specification's byte format. */
#include <stdint.h>

typedef uint8_t public_key; /* its first byte */
typedef uint8_t secret_key;

#include "kem/saber/rows/source.h"

static inline void foresee_rows(hash_context *hashes, const public_key *pk) {
    foresee_matrix(hashes, pk + PK_SEED);
}

static inline void foresee_key_hash(hash_context *hashes, const public_key *pk) {
    foresee_h(hashes, pk, PK_BYTES);
}

static inline void key_hash(hash_context *hashes, uint8_t *out, const public_key *pk) {
    foreseen_h(hashes, out, pk, PK_BYTES);
}

static inline void open_rows(byte_stream *stream, hash_context *hashes, const public_key *pk) {
    open_matrix(stream, hashes, pk + PK_SEED);
}

/* row->poly = <b, row->secret>, for a vector b packed modulo p. */
static void inner_product(row_product *row, const uint8_t *b) {
    for (size_t column = 0; column < RANK; column++) {
        saber_unpack(P_BITS)(row->poly.coefficients, b + column * P_POLY_BYTES);
        row_add(row, column, row->poly.coefficients, SABER_SECRET_OPERAND);
    }
    row_finish(row, row->poly.coefficients);
}

static inline void multiply_row(row_product *row, byte_stream *stream, const public_key *pk,
                                size_t i) {
    if (i == RANK) {
        inner_product(row, pk);
        return;
    }
    for (size_t column = 0; column < RANK; column++) {
        next_matrix_entry(&row->poly, stream, row_spare(row));
        row_add(row, column, row->poly.coefficients, SABER_PUBLIC_MATRIX);
    }
    row_finish(row, row->poly.coefficients);
}

static inline void multiply_by_secret_key(row_product *row, const uint8_t *ct,
                                          const secret_key *sk) {
    for (size_t column = 0; column < RANK; column++) {
        saber_unpack_secret(Q_BITS)(row->poly.small, sk + column * Q_POLY_BYTES);
        row_set_secret(row, column, row->poly.small);
    }
    inner_product(row, ct);
}
