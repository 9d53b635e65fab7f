/* The queue of back ends with one Keccak state. The hash waits until it is asked for. */
#include "sha3/queue.h"

void ringmul_queue_step(sponge_queue *queue) {
    queue_job *job = queue->running[0];
    if (job == NULL || job_is_done(job)) {
        job = queue->running[0] = &queue->jobs[queue->started++];
        ringmul_sponge_open(&queue->states, &job->input);
    }
    job_step_alone(job, &queue->states, queue->blocks[0]);
}

void ringmul_queue_finish_hash(sponge_queue *queue, uint8_t *out, size_t length) {
    sponge_open_message(&queue->states, &queue->hash.rest);
    ringmul_sponge_squeeze(&queue->states, out, length);
    queue->hash.is_absorbing = 0;
}
