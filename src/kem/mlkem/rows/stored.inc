/* What the sources with whole rows in memory share: products of a row at a time, and noise that is
 * all requested at once. Their row_source has the members queue, jobs, noise and jobs_taken. */
#include "kem/mlkem/rows/queued.inc"

static void request_noise(row_source *rows, source_purpose purpose, const uint8_t *seed,
                          size_t nonce) {
    queue_add(&rows->queue, noise_input(seed, nonce), rows->noise[nonce],
              noise_length(purpose, nonce));
}

/* This also waits for each matrix entry that was requested before that noise. */
static const uint8_t *next_noise(row_source *rows) {
    const queue_job *job;
    do {
        job = &rows->jobs[rows->jobs_taken++];
    } while (job->is_sampled);
    ringmul_mlkem_sample(rows->stack, &rows->queue, rows->jobs_taken, MLKEM_N);
    return job->out;
}

static inline mlkem_cell *vector_cell(secret_vector *vector, size_t i, mlkem_cell *spare) {
    (void)spare;
    return &vector->terms[i].cell;
}

static inline void keep_term(secret_vector *vector, size_t i, mlkem_ntt *term,
                             source_purpose purpose) {
    (void)term;
    (void)purpose;
    prepare(&vector->terms[i]);
}

static inline mlkem_cell *product_cell(inner_product *product, size_t i) {
    return &product->u.terms[i].cell;
}

static inline mlkem_cell *product_sum(inner_product *product) {
    return &product->sum;
}
