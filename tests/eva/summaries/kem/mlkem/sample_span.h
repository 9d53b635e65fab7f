/* Stands in for src/kem/mlkem/sample_span.h, and does what one_span.c proves of it. */
#include "kem/mlkem/sample.h"
#include "stubs.h"

static inline int16_t *sample_span(span_sampler *sampler, const int16_t *end) {
    int16_t *beyond = sampler->entry + SPAN;
    const uint32_t position = sampler->sponge.position;
    need(beyond <= end && end < beyond + PIECE_FIELDS);
    need(position % (PIECE_BYTES / 2) == 0 && position <= SHAKE128_RATE);
    need_to_read(sampler->sponge.state, sizeof(uint64_t) * KECCAK_LANES);
    if (Frama_C_abstract_max(end - beyond) > 0) {
        need_untouched(beyond, PIECE_FIELDS);
    }
    leave_coefficients(sampler->entry, SPAN, 0, MLKEM_Q - 1);
    leave_undefined(beyond, PIECE_FIELDS * sizeof *beyond);
    leave_bytes(sampler->sponge.state, sizeof sampler->sponge.state);
    sampler->sponge.position = PIECE_BYTES / 2 * (uint32_t)Frama_C_interval(0, 7);
    return beyond + Frama_C_interval(0, PIECE_FIELDS - 1);
}
