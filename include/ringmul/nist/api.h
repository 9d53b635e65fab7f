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
#define RINGMUL_NIST_mldsa44(use) use(mldsa44, MLDSA44, "ML-DSA-44")
#define RINGMUL_NIST_mldsa65(use) use(mldsa65, MLDSA65, "ML-DSA-65")
#define RINGMUL_NIST_mldsa87(use) use(mldsa87, MLDSA87, "ML-DSA-87")

/* RINGMUL_NIST(use) is use(name, NAME, "title") for the chosen set. */
#define RINGMUL_NIST_ROW(set) RINGMUL_NIST_##set
#define RINGMUL_NIST_EXPAND(set) RINGMUL_NIST_ROW(set)
#define RINGMUL_NIST(use) RINGMUL_NIST_EXPAND(RINGMUL_NIST_SCHEME)(use)

#define RINGMUL_NIST_TITLE(set, SET, title) title
#define RINGMUL_NIST_PK(set, SET, title) RINGMUL_##SET##_PUBLIC_KEY_BYTES
#define RINGMUL_NIST_SK(set, SET, title) RINGMUL_##SET##_SECRET_KEY_BYTES
#define RINGMUL_NIST_CT(set, SET, title) RINGMUL_##SET##_CIPHERTEXT_BYTES
#define RINGMUL_NIST_SS(set, SET, title) RINGMUL_##SET##_SHARED_SECRET_BYTES
#define RINGMUL_NIST_SIGNATURE(set, SET, title) RINGMUL_##SET##_SIGNATURE_BYTES

#define RINGMUL_NIST_PASTE(left, right) left##right
#define RINGMUL_NIST_JOIN(left, right) RINGMUL_NIST_PASTE(left, right)

/* pqm4 defines its namespace as nothing for most schemes. Only then is the second argument 1. */
#define RINGMUL_NIST_IF_EMPTY_() ~, 1
#define RINGMUL_NIST_SECOND(first, second, ...) second
#define RINGMUL_NIST_IS_EMPTY(pasted) RINGMUL_NIST_SECOND(pasted, 0, ~)

/* The same trick tells the sets that sign. */
#define RINGMUL_NIST_SIGNS_mldsa44 ~, 1
#define RINGMUL_NIST_SIGNS_mldsa65 ~, 1
#define RINGMUL_NIST_SIGNS_mldsa87 ~, 1
#define RINGMUL_NIST_SIGNS                                                                         \
    RINGMUL_NIST_IS_EMPTY(RINGMUL_NIST_JOIN(RINGMUL_NIST_SIGNS_, RINGMUL_NIST_SCHEME))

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
#if RINGMUL_NIST_SIGNS
#define CRYPTO_BYTES RINGMUL_NIST(RINGMUL_NIST_SIGNATURE)
#else
#define CRYPTO_CIPHERTEXTBYTES RINGMUL_NIST(RINGMUL_NIST_CT)
#define CRYPTO_BYTES RINGMUL_NIST(RINGMUL_NIST_SS)
#endif
#endif

/* The program's own declaration comes first: pqm4's and PQClean's header, or NIST's. */
#ifdef __has_include
#if __has_include("randombytes.h")
#include "randombytes.h"
#define RINGMUL_NIST_RANDOMBYTES_DECLARED
#elif __has_include("rng.h")
#include "rng.h"
#ifndef RINGMUL_NIST_LENGTH
#define RINGMUL_NIST_LENGTH unsigned long long
#endif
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

#if RINGMUL_NIST_SIGNS

/* The type of a signature's or message's length. NIST's own programs, known by their rng.h, have
 * another than pqm4's and PQClean's. */
#ifndef RINGMUL_NIST_LENGTH
#define RINGMUL_NIST_LENGTH size_t
#endif

/* As memmove, since callers sign and open in place. */
static inline void ringmul_nist_move(uint8_t *to, const uint8_t *from, size_t length) {
    for (size_t i = 0; i < length; i++) {
        const size_t at = (uintptr_t)to < (uintptr_t)from ? i : length - 1 - i;
        to[at] = from[at];
    }
}

#define RINGMUL_NIST_FUNCTIONS(prefix, set, SET)                                                   \
    static inline int prefix##crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {                      \
        return ringmul_##set##_keypair(pk, sk, ringmul_nist_random, NULL);                         \
    }                                                                                              \
    static inline int prefix##crypto_sign_signature_ctx(                                           \
        uint8_t *sig, RINGMUL_NIST_LENGTH *siglen, const uint8_t *m, size_t mlen,                  \
        const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {                                    \
        const int status =                                                                         \
            ringmul_##set##_sign(sig, m, mlen, ctx, ctxlen, sk, ringmul_nist_random, NULL);        \
        *siglen = status == RINGMUL_OK ? RINGMUL_##SET##_SIGNATURE_BYTES : 0;                      \
        return status;                                                                             \
    }                                                                                              \
    static inline int prefix##crypto_sign_verify_ctx(                                              \
        const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen, const uint8_t *ctx,      \
        size_t ctxlen, const uint8_t *pk) {                                                        \
        return ringmul_##set##_verify(sig, siglen, m, mlen, ctx, ctxlen, pk);                      \
    }                                                                                              \
    static inline int prefix##crypto_sign_ctx(uint8_t *sm, RINGMUL_NIST_LENGTH *smlen,             \
                                              const uint8_t *m, size_t mlen, const uint8_t *ctx,   \
                                              size_t ctxlen, const uint8_t *sk) {                  \
        uint8_t *moved = sm + RINGMUL_##SET##_SIGNATURE_BYTES;                                     \
        ringmul_nist_move(moved, m, mlen);                                                         \
        const int status =                                                                         \
            prefix##crypto_sign_signature_ctx(sm, smlen, moved, mlen, ctx, ctxlen, sk);            \
        *smlen += status == RINGMUL_OK ? mlen : 0;                                                 \
        return status;                                                                             \
    }                                                                                              \
    static inline int prefix##crypto_sign_open_ctx(                                                \
        uint8_t *m, RINGMUL_NIST_LENGTH *mlen, const uint8_t *sm, size_t smlen,                    \
        const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {                                    \
        const size_t siglen =                                                                      \
            smlen < RINGMUL_##SET##_SIGNATURE_BYTES ? smlen : RINGMUL_##SET##_SIGNATURE_BYTES;     \
        const int status =                                                                         \
            ringmul_##set##_verify(sm, siglen, sm + siglen, smlen - siglen, ctx, ctxlen, pk);      \
        *mlen = status == RINGMUL_OK ? smlen - siglen : 0;                                         \
        ringmul_nist_move(m, sm + siglen, (size_t)*mlen);                                          \
        return status;                                                                             \
    }                                                                                              \
    static inline int prefix##crypto_sign_signature(uint8_t *sig, RINGMUL_NIST_LENGTH *siglen,     \
                                                    const uint8_t *m, size_t mlen,                 \
                                                    const uint8_t *sk) {                           \
        return prefix##crypto_sign_signature_ctx(sig, siglen, m, mlen, NULL, 0, sk);               \
    }                                                                                              \
    static inline int prefix##crypto_sign_verify(                                                  \
        const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen, const uint8_t *pk) {     \
        return prefix##crypto_sign_verify_ctx(sig, siglen, m, mlen, NULL, 0, pk);                  \
    }                                                                                              \
    static inline int prefix##crypto_sign(uint8_t *sm, RINGMUL_NIST_LENGTH *smlen,                 \
                                          const uint8_t *m, size_t mlen, const uint8_t *sk) {      \
        return prefix##crypto_sign_ctx(sm, smlen, m, mlen, NULL, 0, sk);                           \
    }                                                                                              \
    static inline int prefix##crypto_sign_open(uint8_t *m, RINGMUL_NIST_LENGTH *mlen,              \
                                               const uint8_t *sm, size_t smlen,                    \
                                               const uint8_t *pk) {                                \
        return prefix##crypto_sign_open_ctx(m, mlen, sm, smlen, NULL, 0, pk);                      \
    }

#define RINGMUL_NIST_OUTPUT_SIZES(prefix, SET)                                                     \
    prefix##CRYPTO_BYTES = RINGMUL_##SET##_SIGNATURE_BYTES

#else

/* For the _derand functions: `state` is a cursor in the caller's coins. */
static inline int ringmul_nist_replay(void *state, uint8_t *out, size_t length) {
    const uint8_t **coins = (const uint8_t **)state;
    for (size_t i = 0; i < length; i++) {
        out[i] = *(*coins)++;
    }
    return 0;
}

#define RINGMUL_NIST_FUNCTIONS(prefix, set, SET)                                                   \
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

#define RINGMUL_NIST_OUTPUT_SIZES(prefix, SET)                                                     \
    prefix##CRYPTO_CIPHERTEXTBYTES = RINGMUL_##SET##_CIPHERTEXT_BYTES,                             \
    prefix##CRYPTO_BYTES = RINGMUL_##SET##_SHARED_SECRET_BYTES

#endif

#define RINGMUL_NIST_CONSTANTS(prefix, SET, title)                                                 \
    __attribute__((unused)) static const char prefix##CRYPTO_ALGNAME[] = title;                    \
    enum {                                                                                         \
        prefix##CRYPTO_PUBLICKEYBYTES = RINGMUL_##SET##_PUBLIC_KEY_BYTES,                          \
        prefix##CRYPTO_SECRETKEYBYTES = RINGMUL_##SET##_SECRET_KEY_BYTES,                          \
        RINGMUL_NIST_OUTPUT_SIZES(prefix, SET)                                                     \
    };

#define RINGMUL_NIST_NAMES(prefix, set, SET, title)                                                \
    RINGMUL_NIST_FUNCTIONS(prefix, set, SET)                                                       \
    RINGMUL_NIST_CONSTANTS(prefix, SET, title)

#ifdef RINGMUL_NIST_NAMESPACE
#define RINGMUL_NIST_DEFINE(set, SET, title)                                                       \
    RINGMUL_NIST_NAMES(, set, SET, title)                                                          \
    RINGMUL_NIST_NAMES(RINGMUL_NIST_NAMESPACE, set, SET, title)
#else
#define RINGMUL_NIST_DEFINE(set, SET, title)                                                       \
    RINGMUL_NIST_FUNCTIONS(, set, SET)                                                             \
    RINGMUL_NIST_NAMES(PQCLEAN_##SET##_CLEAN_, set, SET, title)
#endif

RINGMUL_NIST(RINGMUL_NIST_DEFINE)

#endif
