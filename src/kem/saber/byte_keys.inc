/* The public functions of one parameter set, on keys in the specification's byte format. */
#include "kem/saber/rows/packed.inc"
#include "kem/saber/transform.inc"

OWN_FRAME static void decaps(stack_use *stack, uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    note_frame(stack);
    decaps_in_parts(stack, ss, ct, sk, sk + SK_PK, sk + SK_PK_HASH, sk + SK_Z);
}

OWN_FRAME static void matvec(stack_use *stack, uint16_t *r, const uint16_t *a, const int16_t *s) {
    row_product row;
    note_frame_reaching(stack, SABER_PRODUCT_REACH);
    for (size_t column = 0; column < RANK; column++) {
        row_set_secret(&row, column, s + column * SABER_N);
    }
    for (size_t i = 0; i < RANK; i++) {
        for (size_t column = 0; column < RANK; column++, a += SABER_N) {
            row_add(&row, column, a, SABER_PUBLIC_MATRIX);
        }
        row_finish(&row, r + i * SABER_N);
    }
    wipe_local(&row, sizeof row);
}

int SABER_API(keypair)(uint8_t *pk, uint8_t *sk, ringmul_rng rng, void *state) {
    RETURN_WIPED(keygen, pk, sk, rng, state);
}

int SABER_API(encaps)(uint8_t *ct, uint8_t *ss, const uint8_t *pk, ringmul_rng rng, void *state) {
    RETURN_WIPED(encaps, ct, ss, pk, RINGMUL_OK, rng, state);
}

int SABER_API(decaps)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    RUN_WIPED(decaps, ss, ct, sk);
    return RINGMUL_OK;
}

int SABER_API(check_secret_key)(const uint8_t *sk) {
    RETURN_WIPED(check_secret_key, sk);
}

void SABER_API(matvec)(uint16_t *r, const uint16_t *a, const int16_t *s) {
    RUN_WIPED(matvec, r, a, s);
}
