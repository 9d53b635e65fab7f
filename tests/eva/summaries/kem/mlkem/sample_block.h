/* Stands in for src/kem/mlkem/sample_block.h, and does what one_block.c proves of it. So Eva
 * follows two cases of each entry, not one for each number of coefficients that it may have. */
#include "kem/mlkem/sample.h"
#include "stubs.h"

static void accept_block(stack_use *stack, queue_job *job, const uint8_t *block, size_t room) {
    int16_t *entry = (int16_t *)job->out;
    (void)stack;
    need(job->done < MLKEM_N && (room == MLKEM_N || room == MLKEM_N + BLOCK_FIELDS));
    need_to_read(block, SHAKE128_RATE);
    need_apart(entry, room * sizeof *entry, block, SHAKE128_RATE);
    if (Frama_C_abstract_max(job->done) > 0) {
        need_untouched(entry, MLKEM_N);
    }
    leave_undefined(entry, room * sizeof *entry);
    if (each_of(0, 1)) {
        leave_coefficients(entry, MLKEM_N, 0, MLKEM_Q - 1);
        job->done = (uint16_t)Frama_C_interval(MLKEM_N, (int)room);
    } else {
        job->done = (uint16_t)Frama_C_interval(0, MLKEM_N - 1);
    }
}
