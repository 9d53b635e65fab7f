/* The rows of expanded keys, whose polynomials are kept transformed.
 *
 * A key has one size on all back ends. A multiplier whose transform does not fit its room keeps
 * coefficients there, and transforms them at each use. */
#include "kem/saber/parameters.h"
#include "ring/saber/ring.h"

enum {
    OPERAND_ROOM = 1024,
    SECRET_ROOM = 2304,
    KEEPS_IMAGES = sizeof(saber_image) == OPERAND_ROOM,
    KEEPS_PREPARED = sizeof(saber_prepared) <= SECRET_ROOM
};

/* A saber_image if KEEPS_IMAGES, else a saber_poly. */
typedef struct {
    RINGMUL_ALIGNED uint8_t bytes[OPERAND_ROOM];
} kept_operand;

typedef struct {
    kept_operand rows[RANK + 1][RANK]; /* A, then b */
    uint8_t hash[SEED_BYTES];
} public_key;

/* RANK of saber_prepared if KEEPS_PREPARED, else of saber_poly. */
typedef struct {
    RINGMUL_ALIGNED uint8_t bytes[RANK * SECRET_ROOM];
} secret_key;

#include "kem/saber/rows/source.h"

static void keep_operand(kept_operand *kept, const saber_poly *a) {
    if (KEEPS_IMAGES) {
        saber_transform((saber_image *)kept, a->coefficients);
    } else {
        copy_bytes(kept, a, sizeof *a);
    }
}

/* Fills key->rows. The caller has foreseen the matrix. All of it is public. */
OWN_FRAME static void keep_rows(public_key *key, hash_context *hashes, const uint8_t *pk) {
    byte_stream stream;
    saber_poly a, spare;
    note_frame(hashes->stack);
    open_matrix(&stream, hashes, pk + PK_SEED);
    for (size_t row = 0; row < RANK; row++) {
        for (size_t column = 0; column < RANK; column++) {
            next_matrix_entry(&a, &stream, &spare);
            keep_operand(&key->rows[row][column], &a);
        }
        saber_unpack(P_BITS)(a.coefficients, pk + row * P_POLY_BYTES);
        keep_operand(&key->rows[RANK][row], &a);
    }
}

OWN_FRAME static void keep_secret_key(stack_use *stack, secret_key *key, const uint8_t *sk) {
    saber_poly s;
    note_frame(stack);
    for (size_t row = 0; row < RANK; row++) {
        saber_unpack_secret(Q_BITS)(s.small, sk + row * Q_POLY_BYTES);
        if (KEEPS_PREPARED) {
            saber_prepare((saber_prepared *)key + row, s.small);
        } else {
            copy_bytes((saber_poly *)key + row, &s, sizeof s);
        }
    }
    wipe_local(&s, sizeof s);
}

/* There is nothing to draw or to hash. */
static inline void foresee_rows(hash_context *hashes, const public_key *pk) {
    (void)hashes;
    (void)pk;
}

static inline void foresee_key_hash(hash_context *hashes, const public_key *pk) {
    (void)hashes;
    (void)pk;
}

static inline void open_rows(byte_stream *stream, hash_context *hashes, const public_key *pk) {
    (void)stream;
    (void)hashes;
    (void)pk;
}

static inline void key_hash(hash_context *hashes, uint8_t *out, const public_key *pk) {
    (void)hashes;
    copy_bytes(out, pk->hash, SEED_BYTES);
}

static inline void dot_images(saber_image *sum, const saber_image *row, const saber_prepared *s) {
#ifdef SABER_HAS_DOT_INTO
    saber_dot_into(sum, row, s, RANK);
#else
    copy_bytes(sum, row, sizeof *sum);
    saber_dot(sum, s, 1);
    for (size_t column = 1; column < RANK; column++) {
        saber_sum_add(sum, &row[column], &s[column]);
    }
#endif
}

static inline void multiply_row(row_product *row, byte_stream *stream, const public_key *pk,
                                size_t i) {
    (void)stream;
    if (KEEPS_IMAGES) {
        dot_images(&row->terms.single.sum, (const saber_image *)pk->rows[i], row->secret);
    } else {
        for (size_t column = 0; column < RANK; column++) {
            const saber_poly *a = (const saber_poly *)&pk->rows[i][column];
            row_add(row, column, a->coefficients, SABER_SECRET_OPERAND);
        }
    }
    row_finish(row, row->poly.coefficients);
}

static inline void multiply_by_secret_key(row_product *row, const uint8_t *ct,
                                          const secret_key *sk) {
    for (size_t column = 0; column < RANK; column++) {
        const saber_prepared *s =
            KEEPS_PREPARED ? (const saber_prepared *)sk + column : row->secret;
        if (!KEEPS_PREPARED) {
            saber_prepare(row->secret, ((const saber_poly *)sk)[column].small);
        }
        saber_unpack(P_BITS)(row->poly.coefficients, ct + column * P_POLY_BYTES);
        add_term(&row->terms.single.sum, column == 0, row->poly.coefficients, SABER_SECRET_OPERAND,
                 s, &row->terms.single.term, &row->poly);
    }
    row_finish(row, row->poly.coefficients);
}
