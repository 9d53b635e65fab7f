#include "ring/mldsa/fields.h"
#include "ring/mldsa/scalar.h"

enum { BLOCK_BYTES = 136 };

size_t ringmul_mldsa_accept_half_bytes(uint8_t *out, const uint8_t *block, uint32_t limit) {
    uint8_t *next = out;
    for (size_t at = 0; at < BLOCK_BYTES; at += 4) {
        const uint32_t word = load_word(block + at);
        uint32_t kept =
            ~(large_half_bytes(word, 16 - limit) >> 4 | large_half_bytes(word >> 4, 16 - limit));
        /* A half byte that is kept has the same distribution wherever it stood. */
        RINGMUL_DECLASSIFY(&kept, sizeof kept);
        for (unsigned shift = 0; shift < 32; shift += 4) {
            *next = word >> shift & 15;
            next += kept >> shift & 1;
        }
    }
    return (size_t)(next - out);
}
