/* All of A is requested at once, so that no Keccak state waits at the end of a row. */
#define ROWS_HASH_LATE

#include "sign/mldsa/rows/rows.h"

typedef struct {
    mldsa_ntt matrix[ROWS][COLUMNS + 1]; /* verification ends each row with 2^d t1 */
    mldsa_ntt vector[COLUMNS + 1];
    mldsa_poly product;
    w1_room w1;
    sponge_queue queue;
    queue_job jobs[ROWS * COLUMNS];
    const uint8_t *key;
} row_source;

#include "sign/mldsa/rows/held_vector.inc"

static inline void rows_open(row_source *rows, stack_use *stack, const uint8_t *key) {
    (void)stack;
    rows->key = key;
    queue_start(&rows->queue, rows->jobs);
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t column = 0; column < COLUMNS; column++) {
            request_entry(&rows->queue, &rows->matrix[row][column], key, row, column);
        }
    }
}

static inline const int32_t *awaited_row(row_source *rows, size_t row) {
    await_entries(&rows->queue, (row + 1) * COLUMNS);
    return (const int32_t *)rows->matrix[row];
}

static inline int32_t *rows_times_secret(row_source *rows, size_t row) {
    dot_of_columns(rows->product.at, awaited_row(rows, row), (const int32_t *)rows->vector);
    ringmul_mldsa_inverse(rows->product.at);
    return rows->product.at;
}

static inline int32_t *rows_times_response(row_source *rows, size_t row) {
    transform_t1(rows->matrix[row][COLUMNS].at, rows->key, row);
    ringmul_mldsa_reduce(rows->matrix[row][COLUMNS].at);
    dot_of_one_more(rows->product.at, awaited_row(rows, row), (const int32_t *)rows->vector);
    mldsa_inverse_public(rows->product.at);
    return rows->product.at;
}

static inline w1_room *rows_w1(row_source *rows) {
    return &rows->w1;
}

static inline void rows_hash_start(row_source *rows, hash_message message) {
    queue_start_hash(&rows->queue, message);
    queue_hold_back(&rows->queue, message.body_bytes);
}

static inline void rows_hash_add(row_source *rows, const uint8_t *piece, size_t length) {
    (void)piece;
    queue_hold_back(&rows->queue, rows->queue.hash.unwritten - length);
}

/* Entries that are still to come share the hash's permutations. */
static inline void rows_hash_finish(row_source *rows, uint8_t *out, size_t length) {
#ifdef QUEUE_IS_REFILLED
    while (rows->queue.hash.is_absorbing) {
        ringmul_mldsa_advance_entries(&rows->queue);
    }
#endif
    ringmul_queue_finish_hash(&rows->queue, out, length);
}
