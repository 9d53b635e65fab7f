/* A single product in the least memory that the multiplier allows.
 *
 * A multiplier that defines SABER_MULTIPLIES_IN_HALVES never holds a whole prepared secret: its
 * saber_multiply_half multiplies half of an image by s, which it transforms in `room`. */
#ifndef RINGMUL_RING_SABER_ONE_SHOT_H
#define RINGMUL_RING_SABER_ONE_SHOT_H

#include "base/stack.h"
#include "ring/saber/codec.h"
#include "ring/saber/ring.h"

#define SABER_NIBBLE_BITS 4

/* A secret packed at 4 bits or, if that is null, as coefficients. */
typedef struct {
    const int16_t *small;
    const uint8_t *nibbles;
} saber_secret;

static inline const int16_t *saber_secret_coefficients(saber_secret s, saber_poly *room) {
    if (!s.nibbles) {
        return s.small;
    }
    saber_unpack_secret(SABER_NIBBLE_BITS)(room->small, s.nibbles);
    return room->small;
}

typedef struct {
    saber_image product;
#ifndef SABER_MULTIPLIES_IN_HALVES
    saber_prepared secret;
#endif
} saber_scratch;

/* room = a s. `a` may lie in `room`. The caller wipes the scratch. */
static inline void saber_multiply(saber_poly *room, const uint16_t a[SABER_N],
                                  saber_secrecy secrecy, saber_secret s, saber_scratch *scratch) {
    saber_transform_as(secrecy, &scratch->product, a);
#ifdef SABER_MULTIPLIES_IN_HALVES
    saber_multiply_half(&scratch->product, 0, saber_secret_coefficients(s, room), room);
    saber_multiply_half(&scratch->product, 1, saber_secret_coefficients(s, room), room);
#else
    saber_prepare(&scratch->secret, saber_secret_coefficients(s, room));
    saber_dot(&scratch->product, &scratch->secret, 1);
#endif
    saber_finish(room->coefficients, &scratch->product);
}

/* The stack below a product's frame that may hold secrets. Helium's kernels spill nothing. */
#if defined(RINGMUL_BACKEND_HELIUM) && !defined(RINGMUL_SABER_MUL_EXTERNAL)
#define SABER_PRODUCT_REACH 0
#else
#define SABER_PRODUCT_REACH STACK_REACH
#endif

OWN_FRAME MAY_BE_UNUSED static void saber_multiply_once(uint16_t *r, const uint16_t *a,
                                                        const int16_t *s, stack_use *stack) {
    saber_scratch scratch;
    note_frame_reaching(stack, SABER_PRODUCT_REACH);
    saber_multiply((saber_poly *)(void *)r, a, SABER_SECRET_OPERAND, (saber_secret){s, NULL},
                   &scratch);
    wipe_local(&scratch, sizeof scratch);
}

/* The shell of the public products. `stack` comes last, so the arguments keep their registers. */
static inline void saber_multiply_and_wipe(uint16_t *r, const uint16_t *a, const int16_t *s) {
    stack_use stack = STACK_UNUSED;
    saber_multiply_once(r, a, s, &stack);
    wipe_stack(&stack);
}

#endif
