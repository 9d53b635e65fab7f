/* The source for expanded keys, whose rows are ready. Only noise is left to draw. */
#include "kem/mlkem/rows/factors.h"

struct row_source {
    sponge_queue queue;
    queue_job jobs[2 * RANK + 1];
    uint8_t noise[2 * RANK + 1][NOISE_BYTES(ETA1)];
    size_t jobs_taken;
    stack_use *stack;
    const public_key *ek;
};

struct inner_product {
    secret_vector u;
    mlkem_cell sum;
};

#include "kem/mlkem/rows/stored.inc"

static inline void open_source(row_source *rows, stack_use *stack, const public_key *ek,
                               source_purpose purpose) {
    (void)purpose; /* always encryption */
    queue_start(&rows->queue, rows->jobs);
    rows->jobs_taken = 0;
    rows->stack = stack;
    rows->ek = ek;
}

static inline void wipe_source(row_source *rows) {
    wipe_local(rows, sizeof *rows);
}

static inline void start_noise(row_source *rows, const uint8_t *seed) {
    for (size_t nonce = 0; nonce < noise_count(FOR_ENCRYPTION); nonce++) {
        request_noise(rows, FOR_ENCRYPTION, seed, nonce);
    }
}

static inline void multiply_row(mlkem_ntt *sum, row_source *rows, size_t row,
                                const secret_vector *vector) {
    dot(sum, rows->ek->rows[row], vector);
}

static inline void add_term(inner_product *product, const secret_key *dk, size_t i) {
    prepare(&product->u.terms[i]);
    if (i == RANK - 1) {
        dot(&product->sum.ntt, dk->s, &product->u);
    }
}
