/* The stack profile's sampler fills a span with coefficients in [0, q), and leaves fewer than a
 * piece's worth after it. The proof is an induction: its loop is entered with every number of
 * coefficients and every position in a block. Each turn must end in a call of the kernel, with all
 * coefficients so far in place. The kernel only appends to them, so the next turn is another case.
 */
#include "kem/mlkem/sample.h"
#include "stubs.h"

static int16_t *end_of_turn(int16_t *end, const uint8_t *piece);

#define ringmul_mlkem_accept48 end_of_turn
#include "kem/mlkem/sample_span.h"

static span_sampler sampler;

static int16_t *end_of_turn(int16_t *end, const uint8_t *piece) {
    const uint32_t position = sampler.sponge.position;
    const int count = (int)(end - sampler.entry);
    need(position % HALF_PIECE_BYTES == 0 && position <= SHAKE128_RATE && count < SPAN);
    need_to_read(piece, PIECE_BYTES);
    if (count > 0) {
        need_coefficients(sampler.entry, (size_t)count, 0, MLKEM_Q - 1);
    }
    /* Go on as if this piece, or a later one, had filled the span. */
    leave_coefficients(sampler.entry, SPAN + PIECE_FIELDS, 0, MLKEM_Q - 1);
    return sampler.entry + SPAN + Frama_C_interval(0, PIECE_FIELDS - 1);
}

/* The loop starts with `count` coefficients, of which sample_span moves the first into place. */
static void check_case(size_t count, uint32_t position) {
    int16_t *beyond = sampler.entry + SPAN;
    const size_t moved = count < PIECE_FIELDS ? count : PIECE_FIELDS;
    leave_undefined(&sampler, sizeof sampler);
    leave_coefficients(beyond, moved, 0, MLKEM_Q - 1);
    leave_coefficients(sampler.entry + PIECE_FIELDS, count - moved, 0, MLKEM_Q - 1);
    leave_bytes(sampler.sponge.state, sizeof sampler.sponge.state);
    sampler.sponge.position = position;

    const int16_t *end = sample_span(&sampler, beyond + count);
    need(beyond <= end && end < beyond + PIECE_FIELDS);
    need_coefficients(sampler.entry, SPAN + PIECE_FIELDS, 0, MLKEM_Q - 1);
}

int main(void) {
    for (size_t count = 0; count < SPAN; count++) {
        for (uint32_t position = 0; position <= SHAKE128_RATE; position += HALF_PIECE_BYTES) {
            check_case(count, position);
        }
    }
    Frama_C_show_each_reached("sample_span", 0);
    return 0;
}
