/* Where a ciphertext goes as it is made: into `out` or, if that is null, into a comparison with
 * `expected`. Decapsulation thus never stores a second ciphertext. */
#ifndef RINGMUL_KEM_CIPHERTEXT_SINK_H
#define RINGMUL_KEM_CIPHERTEXT_SINK_H

#include "base/constant_time.h"

typedef struct {
    uint8_t *out;
    const uint8_t *expected;
    uint32_t difference; /* zero while all is as expected; it is secret */
} ciphertext_sink;

/* `length` is a multiple of 4. */
static inline void sink_compare(ciphertext_sink *sink, size_t offset, const uint8_t *bytes,
                                size_t length) {
    sink->difference |= ct_difference(bytes, sink->expected + offset, length);
}

/* All ones if the ciphertext is to be rejected, else zero. */
static inline uint32_t sink_rejection_mask(const ciphertext_sink *sink) {
    return ct_nonzero_mask(sink->difference);
}

#endif
