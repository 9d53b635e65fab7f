/* NTRU (round 3), and products in Z[x]/(x^N - 1) modulo Q.
 *
 * KEM functions return RINGMUL_OK or a negative code. Their buffers may have any alignment and
 * do not overlap.
 *   keypair           draws SAMPLE_BYTES, then 32 bytes.
 *   encaps            draws SAMPLE_BYTES once.
 *   decaps            never fails: a wrong ciphertext gives the scheme's rejection key.
 *   check_secret_key  is for imported keys. It checks in constant time that the secret is in
 *                     range and not wiped.
 *   expand_*_key      do once the work that needs only a key, for encaps_expanded and
 *                     decaps_expanded. expand_secret_key makes the check of check_secret_key. After
 *                     an error the expanded key is all zero. Such a key is refused, as is one of
 *                     another set or build. Wipe an expanded secret key after use.
 *   mul               computes r = a b for RINGMUL_ALIGNED arrays of N values in [0, Q) that do
 *                     not overlap, constant term first. Both operands are secret. */
#ifndef RINGMUL_NTRU_H
#define RINGMUL_NTRU_H

#include <ringmul/common.h>

#define RINGMUL_NTRUHPS2048509_PUBLIC_KEY_BYTES 699
#define RINGMUL_NTRUHPS2048509_SECRET_KEY_BYTES 935
#define RINGMUL_NTRUHPS2048509_CIPHERTEXT_BYTES 699
#define RINGMUL_NTRUHPS2048509_SHARED_SECRET_BYTES 32
#define RINGMUL_NTRUHPS2048509_EXPANDED_PUBLIC_KEY_BYTES 8096
#define RINGMUL_NTRUHPS2048509_EXPANDED_SECRET_KEY_BYTES 24256
#define RINGMUL_NTRUHPS2048509_SAMPLE_BYTES 2413
#define RINGMUL_NTRUHPS2048509_N 509
#define RINGMUL_NTRUHPS2048509_Q 2048

#define RINGMUL_NTRUHPS2048677_PUBLIC_KEY_BYTES 930
#define RINGMUL_NTRUHPS2048677_SECRET_KEY_BYTES 1234
#define RINGMUL_NTRUHPS2048677_CIPHERTEXT_BYTES 930
#define RINGMUL_NTRUHPS2048677_SHARED_SECRET_BYTES 32
#define RINGMUL_NTRUHPS2048677_EXPANDED_PUBLIC_KEY_BYTES 10112
#define RINGMUL_NTRUHPS2048677_EXPANDED_SECRET_KEY_BYTES 30304
#define RINGMUL_NTRUHPS2048677_SAMPLE_BYTES 3211
#define RINGMUL_NTRUHPS2048677_N 677
#define RINGMUL_NTRUHPS2048677_Q 2048

#define RINGMUL_NTRUHPS4096821_PUBLIC_KEY_BYTES 1230
#define RINGMUL_NTRUHPS4096821_SECRET_KEY_BYTES 1590
#define RINGMUL_NTRUHPS4096821_CIPHERTEXT_BYTES 1230
#define RINGMUL_NTRUHPS4096821_SHARED_SECRET_BYTES 32
#define RINGMUL_NTRUHPS4096821_EXPANDED_PUBLIC_KEY_BYTES 16032
#define RINGMUL_NTRUHPS4096821_EXPANDED_SECRET_KEY_BYTES 48064
#define RINGMUL_NTRUHPS4096821_SAMPLE_BYTES 3895
#define RINGMUL_NTRUHPS4096821_N 821
#define RINGMUL_NTRUHPS4096821_Q 4096

#define RINGMUL_NTRUHRSS701_PUBLIC_KEY_BYTES 1138
#define RINGMUL_NTRUHRSS701_SECRET_KEY_BYTES 1450
#define RINGMUL_NTRUHRSS701_CIPHERTEXT_BYTES 1138
#define RINGMUL_NTRUHRSS701_SHARED_SECRET_BYTES 32
#define RINGMUL_NTRUHRSS701_EXPANDED_PUBLIC_KEY_BYTES 12032
#define RINGMUL_NTRUHRSS701_EXPANDED_SECRET_KEY_BYTES 36064
#define RINGMUL_NTRUHRSS701_SAMPLE_BYTES 1400
#define RINGMUL_NTRUHRSS701_N 701
#define RINGMUL_NTRUHRSS701_Q 8192

/* Where no object can be that large, only the portable code runs, and it needs far less. */
#define RINGMUL_NTRU_ROOM(bytes) ((bytes) < PTRDIFF_MAX ? (bytes) : 8192)

typedef struct {
    RINGMUL_ALIGNED uint16_t opaque[RINGMUL_NTRUHPS2048509_EXPANDED_PUBLIC_KEY_BYTES / 2];
} ringmul_ntruhps2048509_expanded_public_key;

typedef struct {
    RINGMUL_ALIGNED uint16_t opaque[RINGMUL_NTRUHPS2048509_EXPANDED_SECRET_KEY_BYTES / 2];
} ringmul_ntruhps2048509_expanded_secret_key;

typedef struct {
    RINGMUL_ALIGNED uint16_t opaque[RINGMUL_NTRUHPS2048677_EXPANDED_PUBLIC_KEY_BYTES / 2];
} ringmul_ntruhps2048677_expanded_public_key;

typedef struct {
    RINGMUL_ALIGNED uint16_t opaque[RINGMUL_NTRUHPS2048677_EXPANDED_SECRET_KEY_BYTES / 2];
} ringmul_ntruhps2048677_expanded_secret_key;

typedef struct {
    RINGMUL_ALIGNED uint16_t opaque[RINGMUL_NTRUHPS4096821_EXPANDED_PUBLIC_KEY_BYTES / 2];
} ringmul_ntruhps4096821_expanded_public_key;

typedef struct {
    RINGMUL_ALIGNED uint16_t
        opaque[RINGMUL_NTRU_ROOM(RINGMUL_NTRUHPS4096821_EXPANDED_SECRET_KEY_BYTES) / 2];
} ringmul_ntruhps4096821_expanded_secret_key;

typedef struct {
    RINGMUL_ALIGNED uint16_t opaque[RINGMUL_NTRUHRSS701_EXPANDED_PUBLIC_KEY_BYTES / 2];
} ringmul_ntruhrss701_expanded_public_key;

typedef struct {
    RINGMUL_ALIGNED uint16_t
        opaque[RINGMUL_NTRU_ROOM(RINGMUL_NTRUHRSS701_EXPANDED_SECRET_KEY_BYTES) / 2];
} ringmul_ntruhrss701_expanded_secret_key;

#ifdef __cplusplus
extern "C" {
#endif

int ringmul_ntruhps2048509_keypair(uint8_t *pk, uint8_t *sk, ringmul_rng rng, void *state);
int ringmul_ntruhps2048509_encaps(uint8_t *ct, uint8_t *ss, const uint8_t *pk, ringmul_rng rng,
                                  void *state);
int ringmul_ntruhps2048509_decaps(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
int ringmul_ntruhps2048509_check_secret_key(const uint8_t *sk);
int ringmul_ntruhps2048509_expand_public_key(ringmul_ntruhps2048509_expanded_public_key *expanded,
                                             const uint8_t *pk);
int ringmul_ntruhps2048509_expand_secret_key(ringmul_ntruhps2048509_expanded_secret_key *expanded,
                                             const uint8_t *sk);
int ringmul_ntruhps2048509_encaps_expanded(
    uint8_t *ct, uint8_t *ss, const ringmul_ntruhps2048509_expanded_public_key *expanded,
    ringmul_rng rng, void *state);
int ringmul_ntruhps2048509_decaps_expanded(
    uint8_t *ss, const uint8_t *ct, const ringmul_ntruhps2048509_expanded_secret_key *expanded);
void ringmul_ntruhps2048509_mul(uint16_t *r, const uint16_t *a, const uint16_t *b);

int ringmul_ntruhps2048677_keypair(uint8_t *pk, uint8_t *sk, ringmul_rng rng, void *state);
int ringmul_ntruhps2048677_encaps(uint8_t *ct, uint8_t *ss, const uint8_t *pk, ringmul_rng rng,
                                  void *state);
int ringmul_ntruhps2048677_decaps(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
int ringmul_ntruhps2048677_check_secret_key(const uint8_t *sk);
int ringmul_ntruhps2048677_expand_public_key(ringmul_ntruhps2048677_expanded_public_key *expanded,
                                             const uint8_t *pk);
int ringmul_ntruhps2048677_expand_secret_key(ringmul_ntruhps2048677_expanded_secret_key *expanded,
                                             const uint8_t *sk);
int ringmul_ntruhps2048677_encaps_expanded(
    uint8_t *ct, uint8_t *ss, const ringmul_ntruhps2048677_expanded_public_key *expanded,
    ringmul_rng rng, void *state);
int ringmul_ntruhps2048677_decaps_expanded(
    uint8_t *ss, const uint8_t *ct, const ringmul_ntruhps2048677_expanded_secret_key *expanded);
void ringmul_ntruhps2048677_mul(uint16_t *r, const uint16_t *a, const uint16_t *b);

int ringmul_ntruhps4096821_keypair(uint8_t *pk, uint8_t *sk, ringmul_rng rng, void *state);
int ringmul_ntruhps4096821_encaps(uint8_t *ct, uint8_t *ss, const uint8_t *pk, ringmul_rng rng,
                                  void *state);
int ringmul_ntruhps4096821_decaps(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
int ringmul_ntruhps4096821_check_secret_key(const uint8_t *sk);
int ringmul_ntruhps4096821_expand_public_key(ringmul_ntruhps4096821_expanded_public_key *expanded,
                                             const uint8_t *pk);
int ringmul_ntruhps4096821_expand_secret_key(ringmul_ntruhps4096821_expanded_secret_key *expanded,
                                             const uint8_t *sk);
int ringmul_ntruhps4096821_encaps_expanded(
    uint8_t *ct, uint8_t *ss, const ringmul_ntruhps4096821_expanded_public_key *expanded,
    ringmul_rng rng, void *state);
int ringmul_ntruhps4096821_decaps_expanded(
    uint8_t *ss, const uint8_t *ct, const ringmul_ntruhps4096821_expanded_secret_key *expanded);
void ringmul_ntruhps4096821_mul(uint16_t *r, const uint16_t *a, const uint16_t *b);

int ringmul_ntruhrss701_keypair(uint8_t *pk, uint8_t *sk, ringmul_rng rng, void *state);
int ringmul_ntruhrss701_encaps(uint8_t *ct, uint8_t *ss, const uint8_t *pk, ringmul_rng rng,
                               void *state);
int ringmul_ntruhrss701_decaps(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
int ringmul_ntruhrss701_check_secret_key(const uint8_t *sk);
int ringmul_ntruhrss701_expand_public_key(ringmul_ntruhrss701_expanded_public_key *expanded,
                                          const uint8_t *pk);
int ringmul_ntruhrss701_expand_secret_key(ringmul_ntruhrss701_expanded_secret_key *expanded,
                                          const uint8_t *sk);
int ringmul_ntruhrss701_encaps_expanded(uint8_t *ct, uint8_t *ss,
                                        const ringmul_ntruhrss701_expanded_public_key *expanded,
                                        ringmul_rng rng, void *state);
int ringmul_ntruhrss701_decaps_expanded(uint8_t *ss, const uint8_t *ct,
                                        const ringmul_ntruhrss701_expanded_secret_key *expanded);
void ringmul_ntruhrss701_mul(uint16_t *r, const uint16_t *a, const uint16_t *b);

/* The value of RINGMUL_NTRU_MUL that this build runs. */
const char *ringmul_ntru_multiplier(void);

#ifdef __cplusplus
}
#endif

#endif
