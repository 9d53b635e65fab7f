/* The steps in which ML-KEM (FIPS 203) differs from Kyber. as_kyber.h has the same names. */
#ifndef RINGMUL_KEM_MLKEM_AS_MLKEM_H
#define RINGMUL_KEM_MLKEM_AS_MLKEM_H

#include "kem/mlkem/secrets.h"

#define IS_MLKEM 1

/* Algorithm 19, lines 1 and 2: d, then z. */
static inline int draw_key_seed(uint8_t *seed, ringmul_rng rng, void *state) {
    return draw(seed, 2 * SEED_BYTES, rng, state);
}

/* Algorithm 13, line 1: rho || sigma = G(d || k). */
static inline void derive_key_seeds(stack_use *stack, uint8_t *seeds, const uint8_t *d) {
    static const uint8_t rank = RANK;
    hash_g(stack, seeds, d, &rank, sizeof rank);
}

/* Section 7.2: the modulus check. */
static inline int judge_public_key(const uint8_t *ek) {
    return ringmul_mlkem_out_of_range(ek, VECTOR_BYTES) ? RINGMUL_ERROR_PUBLIC_KEY : RINGMUL_OK;
}

/* Algorithm 20, line 1. */
static inline int draw_message(stack_use *stack, uint8_t *m, ringmul_rng rng, void *state) {
    (void)stack;
    return draw(m, SEED_BYTES, rng, state);
}

/* Algorithm 17, line 3: the shared secret is K. */
static inline void give_shared_secret(stack_use *stack, uint8_t *ss, kem_secrets *secrets,
                                      const uint8_t *c) {
    (void)stack;
    (void)c;
    copy_bytes(ss, secrets->key, SEED_BYTES);
}

/* Algorithm 18, line 7: the hash of the ciphertext is the key of a rejection. */
static inline hash_message ciphertext_hash(const uint8_t *z, const uint8_t *c) {
    return j_of(z, c, CT_BYTES);
}

/* Algorithm 18, lines 9 to 12. `ss` holds that hash beforehand. `rejected` is a mask. */
static inline void choose_shared_secret(stack_use *stack, uint8_t *ss, kem_secrets *secrets,
                                        const uint8_t *z, uint32_t rejected) {
    (void)stack;
    (void)z;
    ct_copy_if(secrets->key, ss, SEED_BYTES, rejected);
    copy_bytes(ss, secrets->key, SEED_BYTES);
}

#endif
