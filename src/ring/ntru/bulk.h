/* Vector kernels for the byte formats. BULK(name, out, in) converts the first BULK_<NAME> units of
 * a polynomial, and leaves the rest to the caller's loop. Without vectors that is all of them. */
#ifndef RINGMUL_RING_NTRU_BULK_H
#define RINGMUL_RING_NTRU_BULK_H

#include "ring/ntru/kernels.h"
#include "ring/ntru/poly.h"

#if defined(RINGMUL_BACKEND_HELIUM) || defined(NTRU_VECTOR_BITS)
#define BULK_COEFFICIENTS (NTRU_N - 1)
#define BULK_KERNEL(name) NTRU_KERNEL(bulk, NTRU_N, name)
#define BULK(name, out, in) BULK_KERNEL(name)(out, in)
#else
#define BULK_COEFFICIENTS 0
#define BULK(name, out, in) (void)0
#endif

#ifdef RINGMUL_BACKEND_HELIUM
#define copy_coefficients ringmul_ntru_bulk_copy
#else
#define copy_coefficients copy_bytes
#endif

/* The units are bytes that each give a digit, bytes of five digits, groups of eight values, keys
 * for sorting, and coefficients of a lift. */
#ifdef NTRU_VECTOR_BITS
enum {
    BULK_MOD3 = BULK_COEFFICIENTS / 16 * 16,
    BULK_DIGITS = BULK_COEFFICIENTS / 80 * 16,
    /* These access 16 bytes of each group, so they leave a whole group after their last. */
    BULK_PACK = (BULK_COEFFICIENTS / 8 - 1) / 2 * 2,
    BULK_UNPACK = BULK_PACK,
    BULK_KEYS = (BULK_COEFFICIENTS / 4 - 1) / 2 * 8,
    BULK_LIFT = BULK_COEFFICIENTS
};

#define bulk_keys BULK_KERNEL(keys)

#include "ring/ntru/application/lift.h"
#else
enum {
    BULK_MOD3 = BULK_COEFFICIENTS / 8 * 8,
    BULK_DIGITS = BULK_COEFFICIENTS / 40 * 8,
    BULK_PACK = BULK_COEFFICIENTS / 64 * 8,
    BULK_UNPACK = BULK_COEFFICIENTS / 8,
    BULK_KEYS = 0,
    BULK_LIFT = 0
};

#define bulk_keys(out, in) (void)0
#define bulk_lift(m, sum, shift, mask) (sum)
#endif

#endif
