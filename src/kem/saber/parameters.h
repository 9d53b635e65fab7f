/* Everything that follows from a parameter set. Each of a set's .c files names the set through
 * SABER_API and SABER_PARAMETER, gives SABER_MESSAGE_BITS, and includes the scheme. */
#ifndef RINGMUL_KEM_SABER_PARAMETERS_H
#define RINGMUL_KEM_SABER_PARAMETERS_H

#include "ring/saber/poly.h"

#define RANK SABER_PARAMETER(RANK)
#define SECRET_BOUND SABER_PARAMETER(SECRET_BOUND)

/* Macros, not constants: they are pasted into the names of kernels. */
#define Q_BITS 13
#define P_BITS 10
#if SECRET_BOUND == 5
#define NOISE_BITS 10
#elif SECRET_BOUND == 4
#define NOISE_BITS 8
#else
#define NOISE_BITS 6
#endif

/* The rounding constants of the specification. */
enum {
    H1 = 1 << (Q_BITS - P_BITS - 1),
    H2 = (1 << (P_BITS - 2)) - (1 << (P_BITS - SABER_MESSAGE_BITS - 1)) + H1
};

#define SEED_BYTES ((size_t)32)
#define Q_POLY_BYTES SABER_PACKED_BYTES(Q_BITS)
#define P_POLY_BYTES SABER_PACKED_BYTES(P_BITS)

/* pk = b || matrix seed;  ct = b' || masked message;  sk = s || pk || H(pk) || z */
#define PK_SEED (RANK * P_POLY_BYTES)
#define PK_BYTES (PK_SEED + SEED_BYTES)
#define CT_MESSAGE (RANK * P_POLY_BYTES)
#define CT_BYTES (CT_MESSAGE + SABER_PACKED_BYTES(SABER_MESSAGE_BITS))
#define SK_PK (RANK * Q_POLY_BYTES)
#define SK_PK_HASH (SK_PK + PK_BYTES)
#define SK_Z (SK_PK_HASH + SEED_BYTES)
#define SK_BYTES (SK_Z + SEED_BYTES)

typedef char sizes_match_the_public_header[PK_BYTES == SABER_PARAMETER(PUBLIC_KEY_BYTES) &&
                                                   SK_BYTES == SABER_PARAMETER(SECRET_KEY_BYTES) &&
                                                   CT_BYTES == SABER_PARAMETER(CIPHERTEXT_BYTES)
                                               ? 1
                                               : -1];

#endif
