/* Little-endian words at any address. */
#ifndef RINGMUL_BASE_WORDS_H
#define RINGMUL_BASE_WORDS_H

#include "base/memory.h"

#include <stdint.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ &&                        \
    (defined(__ARM_FEATURE_UNALIGNED) || defined(__x86_64__) || defined(__i386__))
ALWAYS_INLINE uint32_t load_word(const uint8_t *bytes) {
    uint32_t word;
    copy_bytes(&word, bytes, sizeof word);
    return word;
}

ALWAYS_INLINE void store_word(uint8_t *bytes, uint32_t word) {
    copy_bytes(bytes, &word, sizeof word);
}
#else
static inline uint32_t load_word(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline void store_word(uint8_t *bytes, uint32_t word) {
    bytes[0] = (uint8_t)word;
    bytes[1] = (uint8_t)(word >> 8);
    bytes[2] = (uint8_t)(word >> 16);
    bytes[3] = (uint8_t)(word >> 24);
}
#endif

#endif
