#include "base/stack.h"
#include "ring/mlkem/ring.h"

OWN_FRAME static void whole_product(stack_use *stack, uint16_t *r, const uint16_t *a,
                                    const uint16_t *b) {
    mlkem_poly factors[2];
    int16_t *product = (int16_t *)r;
    note_frame(stack);
    copy_bytes(&factors[0], a, sizeof factors[0]);
    copy_bytes(&factors[1], b, sizeof factors[1]);
    ringmul_mlkem_forward(factors[0].at);
    ringmul_mlkem_forward(factors[1].at);
    ringmul_mlkem_reduce(factors[0].at);
    ringmul_wipe(product, sizeof(mlkem_poly));
    ringmul_mlkem_multiply_add256(product, factors[0].at, factors[1].at, 0);
    ringmul_mlkem_inverse(product);
    ringmul_mlkem_reduce(product);
    wipe_local(factors, sizeof factors);
}

void ringmul_mlkem_mul(uint16_t *r, const uint16_t *a, const uint16_t *b) {
    RUN_WIPED(whole_product, r, a, b);
}
