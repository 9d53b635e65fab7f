/* The public functions of one parameter set, on expanded keys. */
#define EXPANDED_KEYS

#include "base/key_tag.h"
#include "kem/saber/rows/expanded.inc"
#include "kem/saber/transform.inc"

typedef struct {
    uint32_t tag;
    public_key pk;
} expanded_public_key;

typedef struct {
    uint32_t tag;
    public_key pk;
    secret_key sk;
    uint8_t z[SEED_BYTES];
} expanded_secret_key;

#define TAG_OF(kind) KEY_TAG(kind, TAG_SABER, RANK, SABER_MULTIPLIER_NUMBER)

typedef SABER_API(expanded_public_key) opaque_public_key;
typedef SABER_API(expanded_secret_key) opaque_secret_key;

typedef char expanded_sizes_match_the_public_header[sizeof(expanded_public_key) ==
                                                                sizeof(opaque_public_key) &&
                                                            sizeof(expanded_secret_key) ==
                                                                sizeof(opaque_secret_key)
                                                        ? 1
                                                        : -1];

/* Only the verdict steers a branch. */
OWN_FRAME static int expand_secret_key(stack_use *stack, expanded_secret_key *key,
                                       const uint8_t *sk) {
    note_frame(stack);
    const int status = check_secret_key(stack, sk);
    fill_bytes(key, 0, sizeof *key);
    if (status == RINGMUL_OK) {
        hash_context hashes;
        hashes_start(&hashes, stack);
        foresee_matrix(&hashes, sk + SK_PK + PK_SEED);
        keep_rows(&key->pk, &hashes, sk + SK_PK);
        copy_bytes(key->pk.hash, sk + SK_PK_HASH, SEED_BYTES);
        copy_bytes(key->z, sk + SK_Z, SEED_BYTES);
        keep_secret_key(stack, &key->sk, sk);
        write_key_tag(key, TAG_OF(TAG_SECRET_KEY));
    }
    return status;
}

OWN_FRAME static int decaps_expanded(stack_use *stack, uint8_t *ss, const uint8_t *ct,
                                     const expanded_secret_key *key) {
    note_frame(stack);
    if (!has_key_tag(key, TAG_OF(TAG_SECRET_KEY))) {
        ringmul_wipe(ss, SEED_BYTES);
        return RINGMUL_ERROR_SECRET_KEY;
    }
    decaps_in_parts(stack, ss, ct, &key->sk, &key->pk, key->pk.hash, key->z);
    return RINGMUL_OK;
}

int SABER_API(expand_public_key)(opaque_public_key *expanded, const uint8_t *pk) {
    expanded_public_key *key = (expanded_public_key *)expanded;
    stack_use nothing_secret = STACK_UNUSED;
    hash_context hashes;
    fill_bytes(key, 0, sizeof *key);
    hashes_start(&hashes, &nothing_secret);
    foresee_matrix(&hashes, pk + PK_SEED);
    foresee_h(&hashes, pk, PK_BYTES);
    foreseen_h(&hashes, key->pk.hash, pk, PK_BYTES);
    keep_rows(&key->pk, &hashes, pk);
    write_key_tag(key, TAG_OF(TAG_PUBLIC_KEY));
    return RINGMUL_OK;
}

int SABER_API(expand_secret_key)(opaque_secret_key *expanded, const uint8_t *sk) {
    RETURN_WIPED(expand_secret_key, (expanded_secret_key *)expanded, sk);
}

int SABER_API(encaps_expanded)(uint8_t *ct, uint8_t *ss, const opaque_public_key *expanded,
                               ringmul_rng rng, void *state) {
    const expanded_public_key *key = (const expanded_public_key *)expanded;
    const int verdict =
        has_key_tag(key, TAG_OF(TAG_PUBLIC_KEY)) ? RINGMUL_OK : RINGMUL_ERROR_PUBLIC_KEY;
    RETURN_WIPED(encaps, ct, ss, &key->pk, verdict, rng, state);
}

int SABER_API(decaps_expanded)(uint8_t *ss, const uint8_t *ct, const opaque_secret_key *expanded) {
    RETURN_WIPED(decaps_expanded, ss, ct, (const expanded_secret_key *)expanded);
}
