/* What the lab calls on the Cortex-M4: the library's decapsulation, and each gadget as that uses
 * it. targets.py lays out the inputs. SET and SET_PARAMETER name the parameter set. */
#include "kem/masked_saber/shares.h"
#include "mask/convert.h"
#include "mask/sponge.h"
#include "sha3/sponge.h"

#include <ringmul/ringmul.h>
#include <string.h>

enum { NOISE_BITS = 2 * SET_PARAMETER(SECRET_BOUND), Q_BITS = 13, P_BITS = 10 };

typedef struct {
    const uint8_t *next, *end;
} supply;

static int draw(void *state, uint8_t *out, size_t length) {
    supply *from = state;
    if (length > (size_t)(from->end - from->next)) {
        return -1;
    }
    memcpy(out, from->next, length);
    from->next += length;
    return 0;
}

/* Defines `name`, which hands `body` its input and the random bytes that follow it. */
#define TARGET(name, input_type)                                                                   \
    static inline void name##_body(input_type *in, mask_random *random);                           \
    int name(input_type *in, const uint8_t *start, const uint8_t *end) {                           \
        supply from = {start, end};                                                                \
        mask_random random = {draw, &from, 0, {0}};                                                \
        name##_body(in, &random);                                                                  \
        return random.failed;                                                                      \
    }                                                                                              \
    static inline void name##_body(input_type *in, mask_random *random)

typedef struct {
    uint8_t sk[SET_PARAMETER(SECRET_KEY_BYTES)];
    uint8_t ct[SET_PARAMETER(CIPHERTEXT_BYTES)];
} exchange;

/* Not a target: it makes the fixed key and a valid ciphertext. */
TARGET(leakage_exchange, exchange) {
    uint8_t pk[SET_PARAMETER(PUBLIC_KEY_BYTES)];
    uint8_t ss[32];
    random->failed = SET(keypair)(pk, in->sk, draw, random->state) ||
                     SET(encaps)(in->ct, ss, pk, draw, random->state);
}

typedef struct {
    uint8_t ct[SET_PARAMETER(CIPHERTEXT_BYTES)];
    uint8_t masked[SET_PARAMETER(MASKED_KEY_BYTES)];
} decapsulation;

TARGET(leakage_decaps, decapsulation) {
    uint8_t ss[32];
    random->failed = SET(masked_decaps)(ss, in->ct, in->masked, draw, random->state);
}

TARGET(leakage_refresh, uint8_t) {
    stack_use stack = STACK_UNUSED;
    ringmul_masked_saber_refresh(&stack, random, in);
}

/* All rounds run the same code, so two show every transition. */
TARGET(leakage_keccak, mask_slice) {
    mask_sponge sponge;
    ringmul_mask_absorb(random, &sponge, SHAKE128_RATE, SHAKE_SUFFIX, in, NULL);
    ringmul_mask_keccak_round(random, &sponge.state, 0);
    ringmul_mask_keccak_round(random, &sponge.state, 1);
    sponge.position = 0;
    ringmul_mask_squeeze(random, &sponge, in);
}

typedef struct {
    uint16_t shares[MASK_SHARES][SLICE_BITS];
    uint16_t ciphertext[SLICE_BITS];
} polynomial;

/* The lab starts the stack as zero, which stands for the wipe before a conversion. */
static void convert(mask_random *random, mask_conversion *work, polynomial *in, uint32_t bits) {
    ringmul_mask_subtract_public(in->shares[0], in->ciphertext, 8, 4, bits);
    for (size_t share = 0; share < MASK_SHARES; share++) {
        ringmul_mask_load_share(work, share, in->shares[share]);
    }
    ringmul_mask_to_boolean(random, work, bits);
}

TARGET(leakage_decode, polynomial) {
    mask_conversion work;
    convert(random, &work, in, P_BITS);
}

TARGET(leakage_compare, polynomial) {
    mask_conversion work;
    mask_slice equal = {{{0}}};
    ringmul_mask_invert(&equal);
    convert(random, &work, in, Q_BITS);
    for (size_t k = Q_BITS - P_BITS; k < Q_BITS; k++) {
        ringmul_mask_and_not(random, &equal, &work.sum[k]);
    }
    ringmul_mask_and_tree(random, &equal);
}

TARGET(leakage_sample, polynomial) {
    mask_conversion work;
    for (size_t share = 0; share < MASK_SHARES; share++) {
        ringmul_mask_load_noise(&work, share, in->shares[share]);
    }
    ringmul_mask_sample(random, &work, NOISE_BITS, Q_BITS);
    for (size_t share = 0; share < MASK_SHARES; share++) {
        ringmul_mask_take_sample(&work, share, in->shares[share], NOISE_BITS, Q_BITS);
    }
}

TARGET(leakage_select, mask_slice) {
    ringmul_mask_select(random, &in[0], &in[1], &in[2]);
}
