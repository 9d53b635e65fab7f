#include "sha3/inputs.h"

void ringmul_sponge_open(ringmul_sponge *sponge, const short_input *input) {
    static const uint8_t last_bit[KECCAK_LANE_BYTES] = {0, 0, 0, 0, 0, 0, 0, 0x80};
    ringmul_sponge_start(sponge, input->rate);
    sponge->position = input->rate;
    ringmul_keccak_absorb(sponge->state, 0, input->lanes, input->whole_bytes);
    ringmul_keccak_absorb(sponge->state, input->whole_bytes, input->last_lane, KECCAK_LANE_BYTES);
    ringmul_keccak_absorb(sponge->state, input->rate - sizeof last_bit, last_bit, sizeof last_bit);
}

OWN_FRAME void ringmul_hash_message(stack_use *stack, uint8_t *out, size_t length,
                                    const hash_message *message) {
    ringmul_sponge sponge;
    note_frame(stack);
    sponge_open_message(&sponge, message);
    ringmul_sponge_squeeze(&sponge, out, length);
    wipe_local(&sponge, sizeof sponge);
}
