/* The matrix and the noise, as inputs of sponges and as jobs of a queue. */
#ifndef RINGMUL_KEM_MLKEM_SAMPLE_H
#define RINGMUL_KEM_MLKEM_SAMPLE_H

#include "ring/mlkem/ring.h"
#include "sha3/queue.h"

enum { SAMPLE_SEED_BYTES = 32, BLOCK_FIELDS = SHAKE128_RATE * 2 / 3 };

/* The stack profile samples a span of an entry at a time, from pieces of its stream. */
enum { SPAN = 64, PIECE_FIELDS = 32, PIECE_BYTES = 48 };

typedef struct {
    RINGMUL_ALIGNED int16_t entry[SPAN + PIECE_FIELDS];
    ringmul_sponge sponge;
} span_sampler;

/* Section 4.1: the XOF behind one entry of A. Algorithms 13 and 14 give it the column first. */
static inline short_input entry_input(const uint8_t *rho, size_t row, size_t column) {
    return seed_and_two_bytes(SHAKE128_RATE, rho, SAMPLE_SEED_BYTES, column, row);
}

/* Section 4.1: PRF. */
static inline short_input noise_input(const uint8_t *seed, size_t nonce) {
    return seed_and_byte(SHAKE256_RATE, seed, SAMPLE_SEED_BYTES, nonce);
}

static inline void request_entry(sponge_queue *queue, int16_t *entry, short_input input) {
    queue_add_sampled(queue, input, entry, MLKEM_N);
}

/* Runs the queue until its first `count` jobs are done. Each entry has room for `room`
 * coefficients: MLKEM_N, or BLOCK_FIELDS more, which saves a copy. */
void ringmul_mlkem_sample(stack_use *stack, sponge_queue *queue, size_t count, size_t room);

#endif
