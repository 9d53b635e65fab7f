/* Several Keccak states at once, on the back ends whose state is plain little-endian lanes and
 * whose vectors hold them side by side: avx2 and neon. */
#ifndef RINGMUL_SHA3_BATCH_H
#define RINGMUL_SHA3_BATCH_H

#include "sha3/keccak.h"

#ifdef RINGMUL_BACKEND_NEON
#define KECCAK_BATCH 3 /* two in vectors, and one in core registers */
#else
#define KECCAK_BATCH 4
#endif

/* With fewer states in use than this, permuting them alone or as a pair is faster. */
#if defined(RINGMUL_KECCAK_EXTERNAL) || defined(RINGMUL_BACKEND_NEON)
#define KECCAK_BATCH_FEWEST KECCAK_BATCH
#else
#define KECCAK_BATCH_FEWEST 2
#endif

/* lanes[i][k] is lane i of state k. The owner wipes it. */
typedef struct {
    __attribute__((aligned(32))) uint64_t lanes[KECCAK_LANES][4];
} ringmul_keccak_batch;

void ringmul_keccak_batch_permute(ringmul_keccak_batch *batch);

/* Writes the first `length` bytes of state k to out + k * stride, for k below KECCAK_BATCH.
 * `length` is from 8 to 168, and may be rounded up to a multiple of 32. */
void ringmul_keccak_batch_squeeze(const ringmul_keccak_batch *batch, uint8_t *out, size_t stride,
                                  size_t length);

/* Permutes two different sponges' states, together where that is faster. */
void ringmul_keccak_permute_pair(uint64_t first[KECCAK_LANES + KECCAK_SCRATCH_LANES],
                                 uint64_t second[KECCAK_LANES + KECCAK_SCRATCH_LANES]);

#endif
