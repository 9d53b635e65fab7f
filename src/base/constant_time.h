/* Comparison and selection with no branch or address that depends on the data. */
#ifndef RINGMUL_BASE_CONSTANT_TIME_H
#define RINGMUL_BASE_CONSTANT_TIME_H

#include "base/memory.h"

#include <ringmul/common.h>

/* Marks bytes that come from a secret but are public by design. The taint tests define it. */
#ifndef RINGMUL_DECLASSIFY
#define RINGMUL_DECLASSIFY(bytes, length) ((void)0)
#endif

/* Hides a value from the optimiser, which would otherwise turn a mask back into a branch. */
static inline uint32_t ct_opaque(uint32_t value) {
#ifdef __GNUC__
    __asm__("" : "+r"(value));
    return value;
#else
    volatile uint32_t hidden = value;
    return hidden;
#endif
}

/* Every mask, selection and conditional addition on a secret goes through the helpers below. Each
 * hides its value before and after it is narrowed: clang turns a value that it knows to be one of
 * two into a branch, on Thumb-1 and RISC-V above all. */

/* The lowest bit, as 0 or 1. Use it to multiply by a secret bit. */
static inline uint32_t ct_bit(uint32_t value) {
    return ct_opaque(ct_opaque(value) & 1);
}

/* All ones if the lowest bit is set, else zero. */
static inline uint32_t ct_bit_mask(uint32_t value) {
    return ct_opaque(0U - ct_bit(value));
}

/* All ones if the highest bit is set, else zero. */
static inline uint32_t ct_sign_mask(uint32_t value) {
    return ct_opaque((uint32_t)((int32_t)ct_opaque(value) >> 31));
}

/* All ones if value is not zero, else zero. */
static inline uint32_t ct_nonzero_mask(uint32_t value) {
    return ct_sign_mask(value | ct_opaque(0U - value));
}

/* `set` if the mask is all ones, and `clear` if it is zero. */
static inline uint32_t ct_select(uint32_t mask, uint32_t set, uint32_t clear) {
    return clear ^ (ct_opaque(mask) & (set ^ clear));
}

/* Ends a check of a secret key: RINGMUL_OK if `faults` is zero. The verdict is public. */
static inline int ct_key_verdict(uint32_t faults) {
    int status = -(int)(ct_nonzero_mask(faults) & -RINGMUL_ERROR_SECRET_KEY);
    RINGMUL_DECLASSIFY(&status, sizeof status);
    return status;
}

/* Zero if a and b are equal. `length` is a multiple of 4. */
static inline uint32_t ct_difference(const uint8_t *a, const uint8_t *b, size_t length) {
    uint32_t difference = 0;
    for (size_t i = 0; i < length; i += 4) {
        uint32_t left;
        uint32_t right;
        copy_bytes(&left, a + i, 4);
        copy_bytes(&right, b + i, 4);
        difference |= left ^ right;
    }
    return ct_opaque(difference);
}

/* Copies `in` over `out` if mask is all ones, and leaves `out` if it is zero. */
static inline void ct_copy_if(uint8_t *out, const uint8_t *in, size_t length, uint32_t mask) {
    for (size_t i = 0; i < length; i++) {
        out[i] = (uint8_t)ct_select(mask, in[i], out[i]);
        KEEP_IN_MEMORY();
    }
}

#endif
