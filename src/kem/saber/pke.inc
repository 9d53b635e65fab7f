/* Saber.PKE, which is secure against chosen plaintexts only, over the rows that were included
 * before this file. Its callers have foreseen the rows, and the hash of what it writes. */
#include "kem/ciphertext_sink.h"

/* Saber.PKE.KeyGen: writes s to sk and b = round(A^T s) to pk, which already holds the matrix seed.
 * A stored matrix is read by columns. One that streams by rows needs a sum for each column. */
#if !defined(EXPANDED_KEYS) && defined(STORES_MATRIX)
OWN_FRAME static void pke_keygen(hash_context *hashes, uint8_t *pk, uint8_t *sk,
                                 const uint8_t noise_seed[SEED_BYTES]) {
    row_product row;
    byte_stream stream;
    note_frame(hashes->stack);

    open_noise(&stream, hashes, noise_seed);
    for (size_t i = 0; i < RANK; i++) {
        next_secret(&row.poly, &stream, row_spare(&row));
        saber_pack_secret(Q_BITS)(sk + i * Q_POLY_BYTES, row.poly.small);
        row_set_secret(&row, i, row.poly.small);
    }

    for (size_t column = 0; column < RANK; column++) {
        for (size_t i = 0; i < RANK; i++) {
            saber_unpack(Q_BITS)(row.poly.coefficients, stored_entry(hashes, i, column));
            row_add(&row, i, row.poly.coefficients, SABER_PUBLIC_MATRIX);
        }
        row_finish(&row, row.poly.coefficients);
        saber_round(P_BITS)(pk + column * P_POLY_BYTES, row.poly.coefficients, H1);
        hold_back(hashes, PK_BYTES - (column + 1) * P_POLY_BYTES);
    }
    wipe_local(&row, sizeof row);
}
#elif !defined(EXPANDED_KEYS)
OWN_FRAME static void pke_keygen(hash_context *hashes, uint8_t *pk, uint8_t *sk,
                                 const uint8_t noise_seed[SEED_BYTES]) {
    struct {
        column_product columns;
        byte_stream stream;
    } work;
    column_product *columns = &work.columns;
    note_frame(hashes->stack);

    open_noise(&work.stream, hashes, noise_seed);
    for (size_t row = 0; row < RANK; row++) {
        next_secret(&columns->poly, &work.stream, column_spare(columns));
        saber_pack_secret(Q_BITS)(sk + row * Q_POLY_BYTES, columns->poly.small);
    }

    open_matrix(&work.stream, hashes, pk + PK_SEED);
    for (size_t row = 0; row < RANK; row++) {
        saber_unpack_secret(Q_BITS)(columns->poly.small, sk + row * Q_POLY_BYTES);
        column_set_secret(columns, columns->poly.small);
        for (size_t column = 0; column < RANK; column++) {
            next_matrix_entry(&columns->poly, &work.stream, column_spare(columns));
            column_add(columns, row, column);
        }
    }
    for (size_t column = 0; column < RANK; column++) {
        column_finish(columns, column);
        saber_round(P_BITS)(pk + column * P_POLY_BYTES, columns->poly.coefficients, H1);
    }
    wipe_local(&work, sizeof work);
}
#endif

static inline void emit(ciphertext_sink *sink, size_t offset, size_t length, saber_rounder *round,
                        const saber_poly *poly, saber_poly *spare) {
    uint8_t *packed = sink->out ? sink->out + offset : (uint8_t *)spare;
    round(packed, poly->coefficients, H1);
    if (!sink->out) {
        sink_compare(sink, offset, packed, length);
    }
}

/* b'[i] = round(product), for row i of A s'. */
static inline void emit_row(ciphertext_sink *sink, size_t i, const saber_poly *product,
                            saber_poly *spare) {
    emit(sink, i * P_POLY_BYTES, P_POLY_BYTES, saber_round(P_BITS), product, spare);
}

/* c = round(product - (p/2) m), for the product <b, s'>. */
static inline void emit_message(ciphertext_sink *sink, const uint8_t message[SEED_BYTES],
                                saber_poly *product, saber_poly *spare) {
    saber_unpack(1)(spare->coefficients, message);
    ringmul_saber_add_multiple(product->coefficients, spare->coefficients, -(1 << (P_BITS - 1)));
    emit(sink, CT_MESSAGE, CT_BYTES - CT_MESSAGE, saber_round(SABER_MESSAGE_BITS), product, spare);
}

/* m = the top bit of product - (p/T) c + h2, for the product <b', s>. */
static inline void recover_message(uint8_t message[SEED_BYTES], const uint8_t *ct,
                                   saber_poly *product, saber_poly *spare) {
    saber_unpack(SABER_MESSAGE_BITS)(spare->coefficients, ct + CT_MESSAGE);
    ringmul_saber_add_multiple(product->coefficients, spare->coefficients,
                               -(1 << (P_BITS - SABER_MESSAGE_BITS)));
    saber_round(1)(message, product->coefficients, H2);
}

/* Saber.PKE.Enc. */
OWN_FRAME static void pke_encrypt(hash_context *hashes, ciphertext_sink *sink,
                                  const uint8_t message[SEED_BYTES],
                                  const uint8_t noise_seed[SEED_BYTES], const public_key *pk) {
    struct {
        row_product row;
        byte_stream stream;
    } work;
    row_product *row = &work.row;
    note_frame(hashes->stack);

    open_noise(&work.stream, hashes, noise_seed);
    for (size_t column = 0; column < RANK; column++) {
        next_secret(&row->poly, &work.stream, row_spare(row));
        row_set_secret(row, column, row->poly.small);
    }

    open_rows(&work.stream, hashes, pk);
    for (size_t i = 0; i <= RANK; i++) {
        multiply_row(row, &work.stream, pk, i);
        if (i < RANK) {
            emit_row(sink, i, &row->poly, row_spare(row));
            hold_back(hashes, sink->out ? CT_BYTES - (i + 1) * P_POLY_BYTES : 0);
        }
    }
    emit_message(sink, message, &row->poly, row_spare(row));
    wipe_local(&work, sizeof work);
}

/* Saber.PKE.Dec. */
OWN_FRAME static void pke_decrypt(stack_use *stack, uint8_t message[SEED_BYTES], const uint8_t *ct,
                                  const secret_key *sk) {
    row_product row;
    note_frame(stack);
    multiply_by_secret_key(&row, ct, sk);
    recover_message(message, ct, &row.poly, row_spare(&row));
    wipe_local(&row, sizeof row);
}
