#include "base/constant_time.h"
#include "ring/mlkem/ring.h"

/* Adding this to two 12-bit fields carries out of one if either is q or more. */
#define HEADROOM ((UINT32_C(4096) - MLKEM_Q) * 0x1001U)
#define CARRIES 0x1001000U

static uint32_t word_at(const uint8_t *in) {
    return in[0] | (uint32_t)in[1] << 8 | (uint32_t)in[2] << 16 | (uint32_t)in[3] << 24;
}

static uint32_t carries(uint32_t fields) {
    return (fields + HEADROOM) ^ fields ^ HEADROOM;
}

uint32_t ringmul_mlkem_out_of_range(const uint8_t *in, size_t length) {
    uint32_t found = 0;
    const size_t step = (size_t)ct_opaque(12); /* or clang counts the turns with a long multiply */
    for (const uint8_t *end = in + length; in != end; in += step) {
        found |= carries(word_at(in)) | carries(word_at(in + 3)) | carries(word_at(in + 6)) |
                 carries(word_at(in + 8) >> 8);
    }
    return found & CARRIES;
}
