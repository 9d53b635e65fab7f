#include "base/stack.h"
#include "sha3/sponge.h"

#include <ringmul/sha3.h>

typedef struct {
    uint8_t *out;
    size_t out_length;
    const uint8_t *in;
    size_t in_length;
} hash_buffers;

OWN_FRAME static void run_sponge(stack_use *stack, const hash_buffers *buffers, uint32_t rate,
                                 uint8_t suffix) {
    ringmul_sponge sponge;
    note_frame(stack);
    ringmul_sponge_start(&sponge, rate);
    ringmul_sponge_absorb(&sponge, buffers->in, buffers->in_length);
    ringmul_sponge_finish(&sponge, suffix);
    ringmul_sponge_squeeze(&sponge, buffers->out, buffers->out_length);
    wipe_local(&sponge, sizeof sponge);
}

static void hash(uint8_t *out, size_t out_length, const uint8_t *in, size_t in_length,
                 uint32_t rate, uint8_t suffix) {
    const hash_buffers buffers = {out, out_length, in, in_length};
    RUN_WIPED(run_sponge, &buffers, rate, suffix);
}

void ringmul_sha3_256(uint8_t out[32], const uint8_t *in, size_t in_length) {
    hash(out, 32, in, in_length, SHA3_256_RATE, SHA3_SUFFIX);
}

void ringmul_sha3_512(uint8_t out[64], const uint8_t *in, size_t in_length) {
    hash(out, 64, in, in_length, SHA3_512_RATE, SHA3_SUFFIX);
}

void ringmul_shake128(uint8_t *out, size_t out_length, const uint8_t *in, size_t in_length) {
    hash(out, out_length, in, in_length, SHAKE128_RATE, SHAKE_SUFFIX);
}

void ringmul_shake256(uint8_t *out, size_t out_length, const uint8_t *in, size_t in_length) {
    hash(out, out_length, in, in_length, SHAKE256_RATE, SHAKE_SUFFIX);
}
