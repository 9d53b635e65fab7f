/* The masked functions of one Saber parameter set. Only the shared secret is ever unmasked: the
 * verdict of the comparison chooses between K and z under its masks. */
#include "kem/masked_saber/pke.h"

OWN_FRAME static int mask_key(stack_use *stack, uint8_t *masked, const uint8_t *sk, ringmul_rng rng,
                              void *state) {
    mask_random random = {rng, state, 0, {0}};
    note_frame(stack);
    split_key(masked, sk);
    refresh_key(stack, &random, masked);
    if (random.failed) {
        ringmul_wipe(masked, KEY_BYTES);
    }
    return random.failed ? RINGMUL_ERROR_RNG : RINGMUL_OK;
}

int SABER_API(mask_key)(uint8_t *masked, const uint8_t *sk, ringmul_rng rng, void *state) {
    RETURN_WIPED(mask_key, masked, sk, rng, state);
}

OWN_FRAME static void hash_ciphertext(uint8_t *hash, ringmul_sponge *sponge, const uint8_t *ct) {
    ringmul_sponge_start(sponge, SHA3_256_RATE);
    ringmul_sponge_absorb(sponge, ct, CT_BYTES);
    ringmul_sponge_finish(sponge, SHA3_SUFFIX);
    ringmul_sponge_squeeze(sponge, hash, SEED_BYTES);
}

OWN_FRAME static void release_secret(uint8_t *ss, mask_slice *secret) {
    ringmul_mask_gate_unmask(secret);
    ringmul_mask_export(ss, secret->share[1]);
}

OWN_FRAME static void decapsulate(stack_use *stack, mask_random *random, uint8_t *ss,
                                  const uint8_t *ct, const uint8_t *masked) {
    struct {
        masked_work work;
        mask_slice message, key, noise_seed, equal;
    } all;
    masked_work *work = &all.work;
    mask_sponge *sponge = &work->phase.noise.sponge;
    mask_slice *z = &all.message;
    uint8_t *ct_hash = work->step.matrix_bytes;

    note_frame(stack);
    work->stack = stack;
    ringmul_wipe(&all.message, sizeof all.message);
    ringmul_wipe(&all.equal, sizeof all.equal);
    masked_decrypt(random, work, &all.message, ct, masked);

    /* K || noise seed = G(m || H(pk)) */
    ringmul_mask_absorb(random, sponge, SHA3_512_RATE, SHA3_SUFFIX, &all.message,
                        masked + KEY_PK_HASH);
    ringmul_mask_squeeze(random, sponge, &all.key);
    ringmul_mask_squeeze(random, sponge, &all.noise_seed);

    masked_reencrypt(random, work, &all.equal, &all.message, &all.noise_seed, ct, masked + KEY_PK);
    load_z(z, masked);
    ringmul_mask_select(random, &all.key, z, &all.equal);

    /* ss = H(K or z || H(ct)) */
    hash_ciphertext(ct_hash, &work->phase.row.matrix, ct);
    ringmul_mask_absorb(random, sponge, SHA3_256_RATE, SHA3_SUFFIX, &all.key, ct_hash);
    ringmul_mask_squeeze(random, sponge, &all.key);
    if (!random->failed) {
        release_secret(ss, &all.key);
    }
    wipe_local(&all, sizeof all);
}

OWN_FRAME static int masked_decaps(stack_use *stack, uint8_t *ss, const uint8_t *ct,
                                   uint8_t *masked, ringmul_rng rng, void *state) {
    mask_random random = {rng, state, 0, {0}};
    int status = RINGMUL_ERROR_MASKED_KEY;
    note_frame(stack);
    if (has_key_header(masked)) {
        refresh_key(stack, &random, masked);
        if (!random.failed) {
            decapsulate(stack, &random, ss, ct, masked);
        }
        status = random.failed ? RINGMUL_ERROR_RNG : RINGMUL_OK;
    }
    if (status != RINGMUL_OK) {
        ringmul_wipe(ss, SEED_BYTES);
    }
    wipe_local(&random, sizeof random);
    return status;
}

int SABER_API(masked_decaps)(uint8_t *ss, const uint8_t *ct, uint8_t *masked, ringmul_rng rng,
                             void *state) {
    RETURN_WIPED(masked_decaps, ss, ct, masked, rng, state);
}
