/* FIPS 203, Algorithm 7: SampleNTT, a block of each entry's stream at a time. */
#include "kem/mlkem/sample.h"

/* Returns how many coefficients the entry has afterwards. */
static OWN_FRAME size_t accept_into_little_room(stack_use *stack, int16_t *entry, size_t done,
                                                const uint8_t *block) {
    int16_t spare[BLOCK_FIELDS];
    note_frame(stack);
    const size_t accepted = (size_t)(ringmul_mlkem_accept168(spare, block) - spare);
    const size_t taken = accepted < MLKEM_N - done ? accepted : MLKEM_N - done;
    copy_bytes(entry + done, spare, taken * sizeof *spare);
    return done + taken;
}

static void accept_block(stack_use *stack, queue_job *job, const uint8_t *block, size_t room) {
    int16_t *entry = job->out;
    const size_t done = job->done;
    if (done + BLOCK_FIELDS <= room) {
        job->done = (uint16_t)(ringmul_mlkem_accept168(entry + done, block) - entry);
    } else {
        job->done = (uint16_t)accept_into_little_room(stack, entry, done, block);
    }
}

void ringmul_mlkem_sample(stack_use *stack, sponge_queue *queue, size_t count, size_t room) {
    note_frame(stack);
    while (queue_is_behind(queue, count)) {
        ringmul_queue_step(queue);
        for (size_t k = 0; k < QUEUE_STATES; k++) {
            queue_job *job = queue_sampled_job(queue, k);
            if (job != NULL) {
                accept_block(stack, job, (const uint8_t *)queue->blocks[k], room);
            }
        }
    }
}
