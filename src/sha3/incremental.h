/* What a ringmul_sha3_state holds. */
#ifndef RINGMUL_SHA3_INCREMENTAL_H
#define RINGMUL_SHA3_INCREMENTAL_H

#include "sha3/sponge.h"

#include <ringmul/sha3.h>

/* Blank, erased and wiped memory is in none of these phases. */
#define SHA3_ABSORBS UINT32_C(0x5BA30001)
#define SHAKE_ABSORBS UINT32_C(0x5BA30002)
#define SHAKE_SQUEEZES UINT32_C(0x5BA30003)

typedef struct {
    ringmul_sponge sponge;
    uint32_t phase;
} incremental_hash;

typedef char state_holds_a_hash[sizeof(incremental_hash) <= sizeof(ringmul_sha3_state) ? 1 : -1];

static inline incremental_hash *hash_in(ringmul_sha3_state *state) {
    return (incremental_hash *)state;
}

#endif
