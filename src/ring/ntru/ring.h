/* What NTRU needs of its ring, for the NTRU_N of the file that includes this.
 * Every operand is secret. Callers own the workspaces, and wipe them.
 *
 * ntru_multiply(r, a, b, mask, ntru_product_space *)
 *     r = a b modulo x^N - 1, then & mask, which is below 2^NTRU_VALID_BITS. Each array has N
 *     elements of any value, and r may be a or b.
 * ntru_prepare(matrix, a, ntru_product_space *)
 *     Does the work that needs only a, for NTRU_MATRIX_VALUES elements. They are 0 if a is.
 * ntru_multiply_prepared(r, matrix, b, mask, ntru_product_space *)
 *     Does the rest.
 * ntru_invert(r, a, p, ntru_inversion_space *)
 *     r = 1 / a modulo (p, Phi), for p of 2 or 3; r is 0 if a is. Its coefficients are in [0, p),
 *     and the last is 0. For p = 3, a holds digits. r may be a.
 * sort.h and bulk.h describe the rest. */
#ifndef RINGMUL_RING_NTRU_RING_H
#define RINGMUL_RING_NTRU_RING_H

#include "ring/ntru/bulk.h"
#include "ring/ntru/invert.h"
#include "ring/ntru/sort.h"

#ifdef NTRU_VECTOR_BITS
#include "ring/ntru/application/product.h"
#else
#include "ring/ntru/product.h"
#endif

#endif
