/* NIST's and PQClean's names for one parameter set, so that code written for them compiles as it
 * is.
 *
 * Put this folder on the include path and choose the set: -DRINGMUL_NIST_SCHEME=mlkem768.
 * The program supplies randombytes(), which returns 0 on success. If it returns nothing, also
 * define RINGMUL_NIST_VOID_RANDOMBYTES. The names also exist with the prefix that pqm4's and
 * PQClean's tests are given, in MUPQ_NAMESPACE or PQCLEAN_NAMESPACE. */
#ifndef RINGMUL_NIST_API_H
#define RINGMUL_NIST_API_H

#include "../ringmul.h"

#ifndef RINGMUL_NIST_SCHEME
#error "define RINGMUL_NIST_SCHEME as a parameter set, such as mlkem768"
#endif

#define RINGMUL_NIST_mlkem512(use) use(mlkem512, MLKEM512, "ML-KEM-512")
#define RINGMUL_NIST_mlkem768(use) use(mlkem768, MLKEM768, "ML-KEM-768")
#define RINGMUL_NIST_mlkem1024(use) use(mlkem1024, MLKEM1024, "ML-KEM-1024")
#define RINGMUL_NIST_kyber512(use) use(kyber512, KYBER512, "Kyber512")
#define RINGMUL_NIST_kyber768(use) use(kyber768, KYBER768, "Kyber768")
#define RINGMUL_NIST_kyber1024(use) use(kyber1024, KYBER1024, "Kyber1024")
#define RINGMUL_NIST_lightsaber(use) use(lightsaber, LIGHTSABER, "LightSaber")
#define RINGMUL_NIST_saber(use) use(saber, SABER, "Saber")
#define RINGMUL_NIST_firesaber(use) use(firesaber, FIRESABER, "FireSaber")
#define RINGMUL_NIST_ntruhps2048509(use) use(ntruhps2048509, NTRUHPS2048509, "ntruhps2048509")
#define RINGMUL_NIST_ntruhps2048677(use) use(ntruhps2048677, NTRUHPS2048677, "ntruhps2048677")
#define RINGMUL_NIST_ntruhps4096821(use) use(ntruhps4096821, NTRUHPS4096821, "ntruhps4096821")
#define RINGMUL_NIST_ntruhrss701(use) use(ntruhrss701, NTRUHRSS701, "ntruhrss701")

/* RINGMUL_NIST(use) is use(name, NAME, "title") for the chosen set. */
#define RINGMUL_NIST_ROW(set) RINGMUL_NIST_##set
#define RINGMUL_NIST_EXPAND(set) RINGMUL_NIST_ROW(set)
#define RINGMUL_NIST(use) RINGMUL_NIST_EXPAND(RINGMUL_NIST_SCHEME)(use)

#define RINGMUL_NIST_TITLE(set, SET, title) title
#define RINGMUL_NIST_PK(set, SET, title) RINGMUL_##SET##_PUBLIC_KEY_BYTES
#define RINGMUL_NIST_SK(set, SET, title) RINGMUL_##SET##_SECRET_KEY_BYTES
#define RINGMUL_NIST_CT(set, SET, title) RINGMUL_##SET##_CIPHERTEXT_BYTES
#define RINGMUL_NIST_SS(set, SET, title) RINGMUL_##SET##_SHARED_SECRET_BYTES

#define RINGMUL_NIST_PASTE(left, right) left##right
#define RINGMUL_NIST_JOIN(left, right) RINGMUL_NIST_PASTE(left, right)

/* pqm4 defines its namespace as nothing for most schemes. Only then is the second argument 1. */
#define RINGMUL_NIST_IF_EMPTY_() ~, 1
#define RINGMUL_NIST_SECOND(first, second, ...) second
#define RINGMUL_NIST_IS_EMPTY(pasted) RINGMUL_NIST_SECOND(pasted, 0, ~)

#if defined(PQCLEAN_NAMESPACE)
#define RINGMUL_NIST_NAMESPACE RINGMUL_NIST_JOIN(PQCLEAN_NAMESPACE, _)
#elif defined(MUPQ_NAMESPACE)
#if !RINGMUL_NIST_IS_EMPTY(RINGMUL_NIST_JOIN(RINGMUL_NIST_IF_EMPTY_, MUPQ_NAMESPACE)())
#define RINGMUL_NIST_NAMESPACE MUPQ_NAMESPACE
#endif
#endif

/* The tests paste their namespace to these names, which therefore cannot be macros there. */
#ifndef RINGMUL_NIST_NAMESPACE
#define CRYPTO_ALGNAME RINGMUL_NIST(RINGMUL_NIST_TITLE)
#define CRYPTO_PUBLICKEYBYTES RINGMUL_NIST(RINGMUL_NIST_PK)
#define CRYPTO_SECRETKEYBYTES RINGMUL_NIST(RINGMUL_NIST_SK)
#define CRYPTO_CIPHERTEXTBYTES RINGMUL_NIST(RINGMUL_NIST_CT)
#define CRYPTO_BYTES RINGMUL_NIST(RINGMUL_NIST_SS)
#endif

/* The program's own declaration comes first: pqm4's and PQClean's header, or NIST's. */
#ifdef __has_include
#if __has_include("randombytes.h")
#include "randombytes.h"
#define RINGMUL_NIST_RANDOMBYTES_DECLARED
#elif __has_include("rng.h")
#include "rng.h"
#define RINGMUL_NIST_RANDOMBYTES_DECLARED
#endif
#endif

#ifndef RINGMUL_NIST_RANDOMBYTES_DECLARED
#ifdef __cplusplus
extern "C"
#endif
#ifdef RINGMUL_NIST_VOID_RANDOMBYTES
    void randombytes(uint8_t *out, size_t length);
#else
int randombytes(uint8_t *out, size_t length);
#endif
#endif

static inline int ringmul_nist_random(void *state, uint8_t *out, size_t length) {
    (void)state;
#ifdef RINGMUL_NIST_VOID_RANDOMBYTES
    randombytes(out, length);
    return 0;
#else
    return randombytes(out, length);
#endif
}

/* For the _derand functions: `state` is a cursor in the caller's coins. */
static inline int ringmul_nist_replay(void *state, uint8_t *out, size_t length) {
    const uint8_t **coins = (const uint8_t **)state;
    for (size_t i = 0; i < length; i++) {
        out[i] = *(*coins)++;
    }
    return 0;
}

#define RINGMUL_NIST_FUNCTIONS(prefix, set)                                                        \
    static inline int prefix##crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {                       \
        return ringmul_##set##_keypair(pk, sk, ringmul_nist_random, NULL);                         \
    }                                                                                              \
    static inline int prefix##crypto_kem_keypair_derand(uint8_t *pk, uint8_t *sk,                  \
                                                        const uint8_t *coins) {                    \
        return ringmul_##set##_keypair(pk, sk, ringmul_nist_replay, (void *)&coins);               \
    }                                                                                              \
    static inline int prefix##crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {        \
        return ringmul_##set##_encaps(ct, ss, pk, ringmul_nist_random, NULL);                      \
    }                                                                                              \
    static inline int prefix##crypto_kem_enc_derand(uint8_t *ct, uint8_t *ss, const uint8_t *pk,   \
                                                    const uint8_t *coins) {                        \
        return ringmul_##set##_encaps(ct, ss, pk, ringmul_nist_replay, (void *)&coins);            \
    }                                                                                              \
    static inline int prefix##crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {  \
        return ringmul_##set##_decaps(ss, ct, sk);                                                 \
    }

#define RINGMUL_NIST_CONSTANTS(prefix, SET, title)                                                 \
    __attribute__((unused)) static const char prefix##CRYPTO_ALGNAME[] = title;                    \
    enum {                                                                                         \
        prefix##CRYPTO_PUBLICKEYBYTES = RINGMUL_##SET##_PUBLIC_KEY_BYTES,                          \
        prefix##CRYPTO_SECRETKEYBYTES = RINGMUL_##SET##_SECRET_KEY_BYTES,                          \
        prefix##CRYPTO_CIPHERTEXTBYTES = RINGMUL_##SET##_CIPHERTEXT_BYTES,                         \
        prefix##CRYPTO_BYTES = RINGMUL_##SET##_SHARED_SECRET_BYTES                                 \
    };

#define RINGMUL_NIST_NAMES(prefix, set, SET, title)                                                \
    RINGMUL_NIST_FUNCTIONS(prefix, set)                                                            \
    RINGMUL_NIST_CONSTANTS(prefix, SET, title)

#ifdef RINGMUL_NIST_NAMESPACE
#define RINGMUL_NIST_DEFINE(set, SET, title)                                                       \
    RINGMUL_NIST_NAMES(, set, SET, title)                                                          \
    RINGMUL_NIST_NAMES(RINGMUL_NIST_NAMESPACE, set, SET, title)
#else
#define RINGMUL_NIST_DEFINE(set, SET, title)                                                       \
    RINGMUL_NIST_FUNCTIONS(, set)                                                                  \
    RINGMUL_NIST_NAMES(PQCLEAN_##SET##_CLEAN_, set, SET, title)
#endif

RINGMUL_NIST(RINGMUL_NIST_DEFINE)

#endif
