/* The functions that take several calls, in one call for the lab's driver. */
#include <ringmul/ringmul.h>

static int feed(ringmul_mldsa_stream *stream, const uint8_t *message, size_t length, size_t step) {
    int status = ringmul_mldsa_update(stream, NULL, 0);
    for (size_t at = 0; at < length; at += step) {
        status |=
            ringmul_mldsa_update(stream, message + at, length - at < step ? length - at : step);
    }
    return status;
}

#define IN_PIECES(set)                                                                             \
    int sign_##set(uint8_t *signature, const uint8_t *message, size_t length,                      \
                   const uint8_t *context, size_t context_length, const uint8_t *sk, size_t step,  \
                   ringmul_rng rng, void *state) {                                                 \
        ringmul_mldsa_stream stream;                                                               \
        int status = ringmul_##set##_sign_start(&stream, context, context_length, sk);             \
        status |= feed(&stream, message, length, step);                                            \
        return status | (rng ? ringmul_##set##_sign_finish(signature, &stream, sk, rng, state)     \
                             : ringmul_##set##_sign_finish_deterministic(signature, &stream, sk)); \
    }                                                                                              \
    int verify_##set(const uint8_t *signature, size_t signature_length, const uint8_t *message,    \
                     size_t length, const uint8_t *context, size_t context_length,                 \
                     const uint8_t *pk, size_t step) {                                             \
        ringmul_mldsa_stream stream;                                                               \
        int status = ringmul_##set##_verify_start(&stream, context, context_length, pk);           \
        status |= feed(&stream, message, length, step);                                            \
        return status | ringmul_##set##_verify_finish(signature, signature_length, &stream, pk);   \
    }

IN_PIECES(mldsa44)
IN_PIECES(mldsa65)
IN_PIECES(mldsa87)

/* `kind` counts through SHA3-256, SHA3-512, SHAKE128 and SHAKE256. */
int hash_in_pieces(uint8_t *out, size_t out_length, const uint8_t *in, size_t length, int kind,
                   size_t step) {
    void (*const starts[])(ringmul_sha3_state *) = {ringmul_sha3_256_start, ringmul_sha3_512_start,
                                                    ringmul_shake128_start, ringmul_shake256_start};
    ringmul_sha3_state state;
    int status = RINGMUL_OK;
    starts[kind](&state);
    for (size_t at = 0; at < length; at += step) {
        status |= ringmul_sha3_update(&state, in + at, length - at < step ? length - at : step);
    }
    ringmul_sha3_state copy = state;
    for (; kind >= 2 && out_length > step; out += step, out_length -= step) {
        status |= ringmul_shake_squeeze(&copy, out, step);
    }
    return status | ringmul_sha3_finish(&copy, out, out_length);
}
