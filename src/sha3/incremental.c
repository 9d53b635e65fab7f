/* SHA-3 and SHAKE of an input in pieces. */
#include "sha3/incremental.h"

#include "base/stack.h"

static void start(ringmul_sha3_state *state, uint32_t rate, uint32_t phase) {
    ringmul_sponge_start(&hash_in(state)->sponge, rate);
    hash_in(state)->phase = phase;
}

void ringmul_sha3_256_start(ringmul_sha3_state *state) {
    start(state, SHA3_256_RATE, SHA3_ABSORBS);
}

void ringmul_sha3_512_start(ringmul_sha3_state *state) {
    start(state, SHA3_512_RATE, SHA3_ABSORBS);
}

void ringmul_shake128_start(ringmul_sha3_state *state) {
    start(state, SHAKE128_RATE, SHAKE_ABSORBS);
}

void ringmul_shake256_start(ringmul_sha3_state *state) {
    start(state, SHAKE256_RATE, SHAKE_ABSORBS);
}

static OWN_FRAME int update(stack_use *stack, incremental_hash *hash, const uint8_t *in,
                            size_t length) {
    note_frame(stack);
    if (hash->phase != SHA3_ABSORBS && hash->phase != SHAKE_ABSORBS) {
        return RINGMUL_ERROR_STATE;
    }
    ringmul_sponge_absorb(&hash->sponge, in, length);
    return RINGMUL_OK;
}

static int refuse(int status, uint8_t *out, size_t length) {
    if (length > 0) {
        ringmul_wipe(out, length);
    }
    return status;
}

static OWN_FRAME int squeeze(stack_use *stack, incremental_hash *hash, uint8_t *out, size_t length,
                             int is_last) {
    note_frame(stack);
    if (hash->phase == SHA3_ABSORBS && is_last) {
        /* The capacity is twice the digest. */
        if (length != (KECCAK_LANES * sizeof(uint64_t) - hash->sponge.rate) >> 1) {
            return refuse(RINGMUL_ERROR_DIGEST, out, length);
        }
        ringmul_sponge_finish(&hash->sponge, SHA3_SUFFIX);
    } else if (hash->phase == SHAKE_ABSORBS) {
        ringmul_sponge_finish(&hash->sponge, SHAKE_SUFFIX);
        hash->phase = SHAKE_SQUEEZES;
    } else if (hash->phase != SHAKE_SQUEEZES) {
        return refuse(RINGMUL_ERROR_STATE, out, length);
    }
    ringmul_sponge_squeeze(&hash->sponge, out, length);
    return RINGMUL_OK;
}

static OWN_FRAME int finish(stack_use *stack, ringmul_sha3_state *state, uint8_t *out,
                            size_t length) {
    const int status = squeeze(stack, hash_in(state), out, length, 1);
    ringmul_wipe(state, sizeof *state);
    return status;
}

int ringmul_sha3_update(ringmul_sha3_state *state, const uint8_t *in, size_t length) {
    RETURN_WIPED(update, hash_in(state), in, length);
}

int ringmul_shake_squeeze(ringmul_sha3_state *state, uint8_t *out, size_t length) {
    RETURN_WIPED(squeeze, hash_in(state), out, length, 0);
}

int ringmul_sha3_finish(ringmul_sha3_state *state, uint8_t *out, size_t length) {
    RETURN_WIPED(finish, state, out, length);
}
