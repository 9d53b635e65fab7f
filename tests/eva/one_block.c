/* A step of rejection sampling keeps the first `done` coefficients of an entry in [0, q), for every
 * number that it has and every number that a block adds. */
#include "kem/mlkem/sample_block.h"
#include "stubs.h"

static void check_case(int16_t *entry, size_t room, size_t done) {
    uint8_t block[SHAKE128_RATE];
    stack_use stack = STACK_UNUSED;
    queue_job job = {.out = entry, .done = (uint16_t)done, .length = MLKEM_N, .is_sampled = 1};
    leave_bytes(block, sizeof block);
    leave_coefficients(entry, done, 0, MLKEM_Q - 1);
    accept_block(&stack, &job, block, room);
    if (job.done > 0) {
        need_coefficients(entry, job.done < MLKEM_N ? job.done : MLKEM_N, 0, MLKEM_Q - 1);
    }
    /*@ slevel merge; */
    need(job.done <= room && job.length == MLKEM_N && job.out == entry);
}

static void check_both_rooms(size_t done) {
    int16_t little[MLKEM_N], large[MLKEM_N + BLOCK_FIELDS];
    check_case(little, MLKEM_N, done);
    check_case(large, MLKEM_N + BLOCK_FIELDS, done);
}

int main(void) {
    for (size_t done = 0; done < MLKEM_N; done++) {
        check_both_rooms(done);
    }
    Frama_C_show_each_reached("accept_block", 0);
    return 0;
}
