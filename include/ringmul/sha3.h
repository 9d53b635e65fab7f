/* SHA-3 and SHAKE (FIPS 202). Buffers may have any alignment, and `out` may overlap `in`. */
#ifndef RINGMUL_SHA3_H
#define RINGMUL_SHA3_H

#include <ringmul/common.h>

/* A hash that takes its input in pieces. It may be copied, and is no storage format. */
typedef struct {
    uint64_t opaque[57];
} ringmul_sha3_state;

#ifdef __cplusplus
extern "C" {
#endif

void ringmul_sha3_256(uint8_t out[32], const uint8_t *in, size_t in_length);
void ringmul_sha3_512(uint8_t out[64], const uint8_t *in, size_t in_length);
void ringmul_shake128(uint8_t *out, size_t out_length, const uint8_t *in, size_t in_length);
void ringmul_shake256(uint8_t *out, size_t out_length, const uint8_t *in, size_t in_length);

/* In pieces: a start, any number of updates, for SHAKE any number of squeezes, and a finish.
 * A step out of this order gives RINGMUL_ERROR_STATE, and output that is all zero. */
void ringmul_sha3_256_start(ringmul_sha3_state *state);
void ringmul_sha3_512_start(ringmul_sha3_state *state);
void ringmul_shake128_start(ringmul_sha3_state *state);
void ringmul_shake256_start(ringmul_sha3_state *state);
int ringmul_sha3_update(ringmul_sha3_state *state, const uint8_t *in, size_t length);
int ringmul_shake_squeeze(ringmul_sha3_state *state, uint8_t *out, size_t length);

/* Writes the digest, or SHAKE's next bytes, and wipes the state even after an error. For SHA-3,
 * any `length` but the digest's gives RINGMUL_ERROR_DIGEST. */
int ringmul_sha3_finish(ringmul_sha3_state *state, uint8_t *out, size_t length);

#ifdef __cplusplus
}
#endif

#endif
