/* Kernels of striding Toom-4 and two Karatsuba layers (Becker et al., section 4).
 * They work modulo 2^16, so they are exact for two full-size operands and any number of terms. */
#ifndef RINGMUL_RING_SABER_TOOM_H
#define RINGMUL_RING_SABER_TOOM_H

#include "ring/saber/generated/toom.h"
#include "ring/saber/poly.h"

enum {
    TOOM_POINTS = 7,
    KARATSUBA_POINTS = 9,
    TOOM_LEAF_N = 16, /* a leaf is a polynomial modulo y^16 + 1, with y = x^16 */
    TOOM_PART_N = 64, /* a part is the polynomial at one Toom point */
    /* The leaves follow a gap of one part, which lets both levels work in place. */
    TOOM_IMAGE_N = RINGMUL_TOOM_SUM_LENGTH
};

#endif
