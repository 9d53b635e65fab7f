/* Stands in for sample.c and the queues with four states, whose jobs end in too many orders for
 * Eva. It does the most and the least that sha3/queue.h and kem/mlkem/sample.h allow. */
#include "kem/mlkem/sample.h"
#include "stubs.h"

static void read_hash(const queue_hash *hash) {
    if (hash->is_absorbing && hash->unwritten < hash->rest.body_bytes) {
        need_to_read(hash->rest.body, hash->rest.body_bytes - hash->unwritten);
    }
}

/* Any unfinished job may advance, but only the first `count` are known to end. */
static void run_jobs(sponge_queue *queue, size_t count, size_t room) {
    need(count <= queue->added);
    for (size_t k = 0; k < queue->added; k++) {
        queue_job *job = &queue->jobs[k];
        if (job_is_done(job)) {
            continue;
        }
        need_to_read(job->input.lanes, job->input.whole_bytes);
        leave_undefined(job->out, job->is_sampled ? room * sizeof(int16_t) : job->length);
        if (k < count && job->is_sampled) {
            leave_coefficients((int16_t *)job->out, MLKEM_N, 0, MLKEM_Q - 1);
        } else if (k < count) {
            leave_bytes(job->out, job->length);
        }
        job->done = k < count ? job->length : 0;
    }
}

void ringmul_mlkem_sample(stack_use *stack, sponge_queue *queue, size_t count, size_t room) {
    (void)stack;
    read_hash(&queue->hash);
    run_jobs(queue, count, room);
}

void ringmul_queue_finish_hash(sponge_queue *queue, uint8_t *out, size_t length) {
    need(queue->hash.is_absorbing);
    for (size_t k = 0; k < queue->added; k++) {
        need(job_is_done(&queue->jobs[k]) || !queue->jobs[k].is_sampled);
    }
    queue_hold_back(queue, 0);
    read_hash(&queue->hash);
    run_jobs(queue, 0, 0);
    queue->hash.is_absorbing = 0;
    leave_bytes(out, length);
}
