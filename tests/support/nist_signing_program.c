/* A signing program as it is written for pqm4: it knows "api.h" and nothing of ringmul. */
#include "api.h"

#include <stdio.h>
#include <string.h>

#ifndef LENGTH
#define LENGTH size_t
#endif

static uint8_t counter;
static int failing;

int randombytes(uint8_t *out, size_t length) {
    for (size_t i = 0; i < length; i++) {
        out[i] = counter++;
    }
    return failing;
}

enum { MESSAGE_BYTES = 5000 }; /* longer than a signature, so that moves overlap */

static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], signature[CRYPTO_BYTES];
static uint8_t message[MESSAGE_BYTES], both[CRYPTO_BYTES + MESSAGE_BYTES];

int main(void) {
    LENGTH length;
    LENGTH opened;
    int failed = crypto_sign_keypair(pk, sk);
    randombytes(message, sizeof message);
    counter = 0;
    failed |=
        crypto_sign_signature_ctx(signature, &length, message, sizeof message, message, 3, sk);
    failed |= crypto_sign_verify_ctx(signature, length, message, sizeof message, message, 3, pk);
    failed |= crypto_sign_verify(signature, length, message, sizeof message, pk) >= 0;

    memcpy(both, message, sizeof message);
    failed |= crypto_sign(both, &length, both, sizeof message, sk) || length != sizeof both;
    failed |= crypto_sign_verify(both, CRYPTO_BYTES, message, sizeof message, pk);
    failed |= crypto_sign_open(both, &opened, both, length - 1, pk) >= 0 || opened != 0;
    failed |= crypto_sign_open(both, &opened, both, 5, pk) >= 0;
    failed |= crypto_sign_open(both, &opened, both, length, pk) || opened != sizeof message;
    failed |= memcmp(both, message, sizeof message) != 0;

    failing = 1;
    failed |= crypto_sign_signature(both, &length, message, 1, sk) >= 0 || length != 0;

    printf("%s ", CRYPTO_ALGNAME);
    for (size_t i = 0; i < 32; i++) {
        printf("%02x", signature[i]);
    }
    printf("\n");
    return failed;
}
