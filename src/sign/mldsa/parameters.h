/* FIPS 204, Table 1, for MLDSA_SET, and the layout of its keys and signatures. */
#ifndef RINGMUL_SIGN_MLDSA_PARAMETERS_H
#define RINGMUL_SIGN_MLDSA_PARAMETERS_H

#include "sign/mldsa/common.h"

#if MLDSA_SET == 44
enum { ROWS = 4, COLUMNS = 4, ETA = 2, TAU = 39, OMEGA = 80, COMMITMENT_HASH_BYTES = 32 };
#define dot_of_columns ringmul_mldsa_dot4
#define dot_of_one_more ringmul_mldsa_dot5
#elif MLDSA_SET == 65
enum { ROWS = 6, COLUMNS = 5, ETA = 4, TAU = 49, OMEGA = 55, COMMITMENT_HASH_BYTES = 48 };
#define dot_of_columns ringmul_mldsa_dot5
#define dot_of_one_more ringmul_mldsa_dot6
#elif MLDSA_SET == 87
enum { ROWS = 8, COLUMNS = 7, ETA = 2, TAU = 60, OMEGA = 75, COMMITMENT_HASH_BYTES = 64 };
#define dot_of_columns ringmul_mldsa_dot7
#define dot_of_one_more ringmul_mldsa_dot8
#else
#error "define MLDSA_SET as 44, 65 or 87"
#endif

#if MLDSA_SET == 44
enum { Z_BITS = 18, W1_BITS = 6, W1_VALUES = 44 };
#define GAMMA2 MLDSA_GAMMA2_88
#define decompose ringmul_mldsa_decompose88
#define pack_w1 ringmul_mldsa_pack6
#define pack_z ringmul_mldsa_pack_z17
#define unpack_z ringmul_mldsa_unpack_z17
#else
enum { Z_BITS = 20, W1_BITS = 4, W1_VALUES = 16 };
#define GAMMA2 MLDSA_GAMMA2_32
#define decompose ringmul_mldsa_decompose32
#define pack_w1 ringmul_mldsa_pack4
#define pack_z ringmul_mldsa_pack_z19
#define unpack_z ringmul_mldsa_unpack_z19
#endif

/* Algorithm 15 keeps the half bytes below ETA_LIMIT, and pack_eta encodes what they stand for. */
#if MLDSA_SET == 65
enum { ETA_BITS = 4, ETA_LIMIT = 9 };
#define pack_eta ringmul_mldsa_pack4
#define unpack_eta ringmul_mldsa_unpack_eta4
#else
enum { ETA_BITS = 3, ETA_LIMIT = 15 };
#define pack_eta ringmul_mldsa_pack_modulo5
#define unpack_eta ringmul_mldsa_unpack_eta2
#endif

#define GAMMA1 (INT32_C(1) << (Z_BITS - 1))
#define BETA ((int32_t)TAU * ETA)

/* Whether a coefficient of c t0 can reach gamma2 at all. */
#define C_T0_NEEDS_A_CHECK (((int32_t)TAU << (MLDSA_DROPPED_BITS - 1)) >= GAMMA2)

/* Bytes of one polynomial. */
enum {
    ETA_BYTES = 32 * ETA_BITS,
    T1_BYTES = 32 * 10,
    T0_BYTES = 32 * MLDSA_DROPPED_BITS,
    Z_BYTES = 32 * Z_BITS,
    W1_BYTES = 32 * W1_BITS,
};

/* Algorithms 22, 24 and 26. Both keys start with rho, and a signature with the commitment hash. */
enum {
    PK_T1 = SEED_BYTES,
    PK_BYTES = PK_T1 + ROWS * T1_BYTES,

    SK_K = SEED_BYTES,
    SK_TR = SK_K + SEED_BYTES,
    SK_S1 = SK_TR + HASH_BYTES,
    SK_S2 = SK_S1 + COLUMNS * ETA_BYTES,
    SK_T0 = SK_S2 + ROWS * ETA_BYTES,
    SK_BYTES = SK_T0 + ROWS * T0_BYTES,

    SIGNATURE_Z = COMMITMENT_HASH_BYTES,
    SIGNATURE_HINTS = SIGNATURE_Z + COLUMNS * Z_BYTES,
    SIGNATURE_BYTES = SIGNATURE_HINTS + OMEGA + ROWS,
};

typedef char
    sizes_match_the_public_header[PK_BYTES == SIGN_PARAMETER(PUBLIC_KEY_BYTES) &&
                                          SK_BYTES == SIGN_PARAMETER(SECRET_KEY_BYTES) &&
                                          SIGNATURE_BYTES == SIGN_PARAMETER(SIGNATURE_BYTES)
                                      ? 1
                                      : -1];

#endif
