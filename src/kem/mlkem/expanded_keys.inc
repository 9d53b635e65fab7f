/* The public functions of one parameter set, on expanded keys. */
#define EXPANDED_KEYS

#include "base/key_tag.h"
#include "kem/mlkem/polynomials.h"

typedef struct {
    uint32_t tag;
    mlkem_ntt rows[RANK + 1][RANK]; /* A transposed, then t */
    uint8_t hash[SEED_BYTES];
} public_key;

typedef struct {
    public_key ek; /* with the tag of a secret key */
    mlkem_ntt s[RANK];
    uint8_t z[SEED_BYTES];
} secret_key;

#define TAG_OF(kind) KEY_TAG(kind, IS_MLKEM ? TAG_MLKEM : TAG_KYBER, RANK, 0)

typedef KEM_API(expanded_public_key) opaque_public_key;
typedef KEM_API(expanded_secret_key) opaque_secret_key;

typedef char
    expanded_sizes_match_the_public_header[sizeof(public_key) == sizeof(opaque_public_key) &&
                                                   sizeof(secret_key) == sizeof(opaque_secret_key)
                                               ? 1
                                               : -1];

#include "kem/mlkem/rows/expanded.inc"
#include "kem/mlkem/transform.inc"

static inline int check_public_key(const public_key *ek) {
    return has_key_tag(ek, TAG_OF(TAG_PUBLIC_KEY)) ? RINGMUL_OK : RINGMUL_ERROR_PUBLIC_KEY;
}

static inline void hash_public_key(uint8_t *out, row_source *rows, const public_key *ek) {
    (void)rows;
    copy_bytes(out, ek->hash, SEED_BYTES);
}

/* Algorithm 14, lines 2 to 8, with H(ek) beside the matrix. All of it is public. */
static OWN_FRAME void expand_rows(stack_use *stack, public_key *key, const uint8_t *ek) {
    sponge_queue queue;
    queue_job jobs[RANK * RANK];
    queue_start(&queue, jobs);
    queue_start_hash(&queue, h_of(ek, PK_BYTES));
    for (size_t row = 0; row < RANK; row++) {
        for (size_t column = 0; column < RANK; column++) {
            request_entry(&queue, key->rows[column][row].at,
                          entry_input(ek + PK_SEED, row, column));
        }
    }
    ringmul_mlkem_sample(stack, &queue, queue.added, MLKEM_N);
    ringmul_queue_finish_hash(&queue, key->hash, SEED_BYTES);
    byte_decode_vector(key->rows[RANK], ek);
}

/* The hash of the public key is checked as it comes with the matrix. Only the verdict steers a
 * branch. */
static OWN_FRAME int expand_secret_key(stack_use *stack, secret_key *key, const uint8_t *dk) {
    note_frame(stack);
    fill_bytes(key, 0, sizeof *key);
    expand_rows(stack, &key->ek, dk + SK_PK);
    const int status = judge_secret_key(dk, key->ek.hash);
    if (status == RINGMUL_OK) {
        byte_decode_vector(key->s, dk);
        copy_bytes(key->z, dk + SK_Z, SEED_BYTES);
        write_key_tag(key, TAG_OF(TAG_SECRET_KEY));
    } else {
        ringmul_wipe(key, sizeof *key);
    }
    return status;
}

static OWN_FRAME int decaps_expanded(stack_use *stack, uint8_t *ss, const uint8_t *c,
                                     const secret_key *key) {
    note_frame(stack);
    if (!has_key_tag(key, TAG_OF(TAG_SECRET_KEY))) {
        ringmul_wipe(ss, SEED_BYTES);
        return RINGMUL_ERROR_SECRET_KEY;
    }
    decaps_internal(stack, ss, c, key, &key->ek, key->ek.hash, key->z);
    return RINGMUL_OK;
}

int KEM_API(expand_public_key)(opaque_public_key *expanded, const uint8_t *pk) {
    public_key *key = (public_key *)expanded;
    const int status = judge_public_key(pk);
    fill_bytes(key, 0, sizeof *key);
    if (status == RINGMUL_OK) {
        stack_use nothing_secret = STACK_UNUSED;
        expand_rows(&nothing_secret, key, pk);
        write_key_tag(key, TAG_OF(TAG_PUBLIC_KEY));
    }
    return status;
}

int KEM_API(expand_secret_key)(opaque_secret_key *expanded, const uint8_t *sk) {
    RETURN_WIPED(expand_secret_key, (secret_key *)expanded, sk);
}

int KEM_API(encaps_expanded)(uint8_t *ct, uint8_t *ss, const opaque_public_key *expanded,
                             ringmul_rng rng, void *state) {
    RETURN_WIPED(encaps, ct, ss, (const public_key *)expanded, rng, state);
}

int KEM_API(decaps_expanded)(uint8_t *ss, const uint8_t *ct, const opaque_secret_key *expanded) {
    RETURN_WIPED(decaps_expanded, ss, ct, (const secret_key *)expanded);
}
