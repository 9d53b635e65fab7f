/* SampleNTT for the stack profile, a quarter of an entry at a time.
 * `make prove-c` proves this file by itself, for every count. */
#ifndef RINGMUL_KEM_MLKEM_SAMPLE_SPAN_H
#define RINGMUL_KEM_MLKEM_SAMPLE_SPAN_H

#include "kem/mlkem/sample.h"

enum { HALF_PIECE_BYTES = PIECE_BYTES / 2 };

/* Appends the accepted fields of the next piece, whose first half is `carried` unless that is null.
 */
static OWN_FRAME int16_t *accept_piece(int16_t *end, ringmul_sponge *sponge, const void *carried) {
    uint8_t piece[PIECE_BYTES];
    size_t done = 0;
    if (carried != NULL) {
        copy_bytes(piece, carried, HALF_PIECE_BYTES);
        done = HALF_PIECE_BYTES;
    }
    ringmul_keccak_squeeze(sponge->state, sponge->position, piece + done, PIECE_BYTES - done);
    sponge->position += (uint32_t)(PIECE_BYTES - done);
    return ringmul_mlkem_accept48(end, piece);
}

/* Permutes if no whole piece is left, with no frame of a sponge's function on this deepest path.
 * A block is three and a half pieces. Returns null, or `room` with such a half in it. */
static inline const void *make_piece_ready(ringmul_sponge *sponge, void *room) {
    const int has_half = sponge->position == SHAKE128_RATE - HALF_PIECE_BYTES;
    if (has_half) {
        ringmul_keccak_squeeze(sponge->state, sponge->position, room, HALF_PIECE_BYTES);
    }
    if (sponge->position > SHAKE128_RATE - PIECE_BYTES) {
        ringmul_keccak_permute(sponge->state);
        sponge->position = 0;
    }
    return has_half ? room : NULL;
}

/* Fills the first SPAN coefficients anew, starting with those that lay between them and `end`.
 * Returns the `end` for the next call. For a new entry, it is the end of the span. */
static inline int16_t *sample_span(span_sampler *sampler, int16_t *end) {
    int16_t *beyond = sampler->entry + SPAN;
    copy_bytes(sampler->entry, beyond, PIECE_FIELDS * sizeof *end);
    for (end -= SPAN; end < beyond;) {
        end = accept_piece(end, &sampler->sponge, make_piece_ready(&sampler->sponge, beyond));
    }
    return end;
}

#endif
