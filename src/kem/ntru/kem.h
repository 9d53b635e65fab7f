/* The public functions of one NTRU parameter set. H is SHA3-256. */
#include "base/stack.h"
#include "kem/ntru/pke.h"
#include "sha3/sponge.h"

#include <ringmul/sha3.h>

/* All arrays lie in one frame, but the loops under it are C, up to four calls deep. */
#define note_ntru_frame(stack) note_frame_reaching(stack, 3 * STACK_REACH / 2)

OWN_FRAME static int keypair(stack_use *stack, uint8_t *pk, uint8_t *sk, ringmul_rng rng,
                             void *state) {
    keypair_secrets secrets;
    note_ntru_frame(stack);
    const int drawn = sample_pair(&secrets.f, &secrets.g, &secrets.space.sample, rng, state) &&
                      rng(state, sk + SK_REJECTION_KEY, REJECTION_KEY_BYTES) == 0;
    if (drawn) {
        pke_keypair(pk, sk, &secrets);
    } else {
        ringmul_wipe(pk, Q_POLY_BYTES);
        ringmul_wipe(sk, SK_BYTES);
    }
    wipe_local(&secrets, sizeof secrets);
    return drawn ? RINGMUL_OK : RINGMUL_ERROR_RNG;
}

int NTRU_API(keypair)(uint8_t *pk, uint8_t *sk, ringmul_rng rng, void *state) {
    RETURN_WIPED(keypair, pk, sk, rng, state);
}

static int fail_encaps(int status, uint8_t *ct, uint8_t *ss) {
    ringmul_wipe(ct, Q_POLY_BYTES);
    ringmul_wipe(ss, SS_BYTES);
    return status;
}

/* ss = H(r || m) */
OWN_FRAME static int encaps(stack_use *stack, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                            ringmul_rng rng, void *state) {
    message_secrets secrets;
    note_ntru_frame(stack);
    const int drawn = sample_pair(&secrets.r, &secrets.m, &secrets.space.sample, rng, state);
    if (drawn) {
        pke_encrypt(ct, pk, &secrets);
        ringmul_sha3_256(ss, secrets.message, sizeof secrets.message);
    }
    wipe_local(&secrets, sizeof secrets);
    return drawn ? RINGMUL_OK : fail_encaps(RINGMUL_ERROR_RNG, ct, ss);
}

int NTRU_API(encaps)(uint8_t *ct, uint8_t *ss, const uint8_t *pk, ringmul_rng rng, void *state) {
    RETURN_WIPED(encaps, ct, ss, pk, rng, state);
}

/* ss = H(rejection key || ct) if `fault` is not zero, and stays if it is. */
OWN_FRAME static void reject_if(stack_use *stack, uint8_t *ss, const uint8_t *ct,
                                const uint8_t *key, uint32_t fault) {
    ringmul_sponge sponge;
    uint8_t rejection[SS_BYTES];
    note_frame(stack);
    ringmul_sponge_start(&sponge, SHA3_256_RATE);
    ringmul_sponge_absorb(&sponge, key, REJECTION_KEY_BYTES);
    ringmul_sponge_absorb(&sponge, ct, Q_POLY_BYTES);
    ringmul_sponge_finish(&sponge, SHA3_SUFFIX);
    ringmul_sponge_squeeze(&sponge, rejection, SS_BYTES);
    ct_copy_if(ss, rejection, SS_BYTES, ct_nonzero_mask(fault));
    wipe_local(&sponge, sizeof sponge);
    wipe_local(rejection, sizeof rejection);
}

OWN_FRAME static int decaps(stack_use *stack, uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    message_secrets secrets;
    note_ntru_frame(stack);
    const uint32_t fault = pke_decrypt(ct, sk, &secrets);
    ringmul_sha3_256(ss, secrets.message, sizeof secrets.message);
    reject_if(stack, ss, ct, sk + SK_REJECTION_KEY, fault);
    wipe_local(&secrets, sizeof secrets);
    return RINGMUL_OK;
}

int NTRU_API(decaps)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    RETURN_WIPED(decaps, ss, ct, sk);
}

/* All ones if every byte is zero. */
static uint32_t blank_mask(const uint8_t *bytes, size_t length) {
    uint32_t bits = 0;
    for (size_t i = 0; i < length; i++) {
        bits |= bytes[i];
    }
    return ~ct_nonzero_mask(bits);
}

/* The key embeds no hash. So this asks that each of its parts is packed as keypair would, and that
 * no polynomial is zero, as in a wiped key: each has an inverse. */
OWN_FRAME static int check_secret_key(stack_use *stack, const uint8_t *sk) {
    note_frame(stack);
    const uint32_t excess = ct_sign_mask(ternary_excess(sk) | ternary_excess(sk + SK_F_INVERSE));
    const uint32_t blank = blank_mask(sk, TERNARY_BYTES) |
                           blank_mask(sk + SK_F_INVERSE, TERNARY_BYTES) |
                           blank_mask(sk + SK_H_INVERSE, Q_POLY_BYTES);
    return ct_key_verdict(excess | blank | unused_bits(sk + SK_H_INVERSE));
}

int NTRU_API(check_secret_key)(const uint8_t *sk) {
    RETURN_WIPED(check_secret_key, sk);
}

OWN_FRAME static void mul(stack_use *stack, uint16_t *r, const uint16_t *a, const uint16_t *b) {
    ntru_product_space space;
    note_ntru_frame(stack);
    ntru_multiply(r, a, b, Q_MASK, &space);
    wipe_local(&space, sizeof space);
}

void NTRU_API(mul)(uint16_t *r, const uint16_t *a, const uint16_t *b) {
    RUN_WIPED(mul, r, a, b);
}

#include "kem/ntru/expanded.h"
