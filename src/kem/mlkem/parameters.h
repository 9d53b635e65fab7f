/* Everything that follows from a parameter set. Each of a set's two .c files names the set through
 * KEM_API and KEM_PARAMETER, and gives RANK, which is k in FIPS 203. */
#ifndef RINGMUL_KEM_MLKEM_PARAMETERS_H
#define RINGMUL_KEM_MLKEM_PARAMETERS_H

#include "ring/mlkem/ring.h"

#include <ringmul/kyber.h>

/* Macros, not constants: they are pasted into the names of kernels. */
#if RANK == 2
#define ETA1 3
#else
#define ETA1 2
#endif
#define ETA2 2

#if RANK == 4
#define U_BITS 11
#define V_BITS 5
#else
#define U_BITS 10
#define V_BITS 4
#endif

#define SEED_BYTES ((size_t)32)
#define POLY_BYTES MLKEM_PACKED_BYTES(12)
#define U_BYTES MLKEM_PACKED_BYTES(U_BITS)
#define V_BYTES MLKEM_PACKED_BYTES(V_BITS)
#define NOISE_BYTES(eta) MLKEM_PACKED_BYTES(2 * (eta))

/* pk = t || matrix seed;  ct = u || v;  sk = s || pk || H(pk) || z */
#define VECTOR_BYTES (RANK * POLY_BYTES)
#define PK_SEED VECTOR_BYTES
#define PK_BYTES (PK_SEED + SEED_BYTES)
#define CT_V (RANK * U_BYTES)
#define CT_BYTES (CT_V + V_BYTES)
#define SK_PK VECTOR_BYTES
#define SK_PK_HASH (SK_PK + PK_BYTES)
#define SK_Z (SK_PK_HASH + SEED_BYTES)
#define SK_BYTES (SK_Z + SEED_BYTES)

typedef char sizes_match_the_public_header[PK_BYTES == KEM_PARAMETER(PUBLIC_KEY_BYTES) &&
                                                   SK_BYTES == KEM_PARAMETER(SECRET_KEY_BYTES) &&
                                                   CT_BYTES == KEM_PARAMETER(CIPHERTEXT_BYTES)
                                               ? 1
                                               : -1];

#endif
