/* Runs a list of jobs and one hash through the queue of sponges, for test_queue.py. */
#include "sha3/queue.h"

enum { MOST_JOBS = 12, PREFIX_BYTES = 64, HASH_BYTES = 64, LONGEST_BODY = 1400 };

/* With a nonce, the seed is whole lanes and two bytes follow it. */
typedef struct {
    uint8_t rate, seed_offset, seed_bytes, nonce, output_lanes, is_sampled;
} job_plan;

/* As a sampler that accepts every byte. */
static void take_blocks(sponge_queue *queue) {
    for (size_t k = 0; k < QUEUE_STATES; k++) {
        queue_job *job = queue_sampled_job(queue, k);
        if (job != NULL) {
            size_t length;
            uint8_t *out = job_next_piece(job, &length);
            copy_bytes(out, queue->blocks[k], length);
        }
    }
}

/* Writes the hash, then each job's bytes. The hash's body appears in pieces meanwhile. */
void queue_run_plan(uint8_t *out, const uint8_t *data, const job_plan *plans, size_t count,
                    size_t body_bytes) {
    sponge_queue queue;
    queue_job jobs[MOST_JOBS];
    uint8_t body[LONGEST_BODY] = {0};
    queue_start(&queue, jobs);
    queue_start_hash(
        &queue, (hash_message){data, body, body_bytes, PREFIX_BYTES, SHAKE256_RATE, SHAKE_SUFFIX});
    uint8_t *next = out + HASH_BYTES;
    for (const job_plan *plan = plans; plan != plans + count; plan++) {
        const uint8_t *seed = data + plan->seed_offset;
        const size_t length = plan->output_lanes * KECCAK_LANE_BYTES;
        const short_input input =
            plan->nonce ? seed_and_two_bytes(plan->rate, seed, plan->seed_bytes, plan->nonce, 1)
                        : input_of_bytes(plan->rate, SHAKE_SUFFIX, seed, plan->seed_bytes);
        queue_add(&queue, input, next, length)->is_sampled = plan->is_sampled;
        next += length;
    }
    for (size_t written = 0; queue_is_behind(&queue, queue.added);) {
        written = written + 104 < body_bytes ? written + 104 : body_bytes;
        copy_bytes(body, data + PREFIX_BYTES, written);
        queue_hold_back(&queue, body_bytes - written);
        ringmul_queue_step(&queue);
        take_blocks(&queue);
    }
    copy_bytes(body, data + PREFIX_BYTES, body_bytes);
    ringmul_queue_finish_hash(&queue, out, HASH_BYTES);
}
