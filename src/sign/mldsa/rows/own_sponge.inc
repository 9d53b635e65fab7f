/* For the sources that hash each piece at once, in `sponge`. */

static inline void rows_hash_start(row_source *rows, hash_message message) {
    ringmul_sponge_start(&rows->sponge, SHAKE256_RATE);
    ringmul_sponge_absorb(&rows->sponge, message.prefix, message.prefix_bytes);
}

static inline void rows_hash_add(row_source *rows, const uint8_t *piece, size_t length) {
    ringmul_sponge_absorb(&rows->sponge, piece, length);
}

static inline void rows_hash_finish(row_source *rows, uint8_t *out, size_t length) {
    ringmul_sponge_finish(&rows->sponge, SHAKE_SUFFIX);
    ringmul_sponge_squeeze(&rows->sponge, out, length);
}
