/* For the sources that transform the vector once, into `vector`. Its last polynomial is -c. */

static inline void rows_take_secret(row_source *rows, const uint8_t *s1) {
    for (size_t column = 0; column < COLUMNS; column++) {
        unpack_eta(rows->vector[column].at, s1 + column * ETA_BYTES);
        ringmul_mldsa_forward(rows->vector[column].at);
    }
}

static inline int rows_take_response(row_source *rows, const uint8_t *signature) {
    for (size_t column = 0; column < COLUMNS; column++) {
        if (!decode_response(rows->vector[column].at, signature, column)) {
            return 0;
        }
        mldsa_forward_public(rows->vector[column].at);
    }
    transform_negated_challenge(rows->vector[COLUMNS].at, signature);
    return 1;
}
