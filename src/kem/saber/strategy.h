/* How a sum of products is kept, which trades time for stack (Abdulrahman et al., section 4.1).
 *
 *   strategy   secret                      sum
 *   A          prepared once               transformed, finished once
 *   B          prepared once               coefficients
 *   C          prepared for each product   transformed, finished once
 *   D          prepared for each product   coefficients
 *
 * Expanded keys are for speed, so they take strategy A in every build. */
#ifndef RINGMUL_KEM_SABER_STRATEGY_H
#define RINGMUL_KEM_SABER_STRATEGY_H

#include "base/memory.h"
#include "ring/saber/one_shot.h"

#if defined(EXPANDED_KEYS) || defined(RINGMUL_SABER_STRATEGY_A) || defined(RINGMUL_SABER_STRATEGY_B)
#define KEEPS_PREPARED_SECRET
#endif
#if defined(EXPANDED_KEYS) || defined(RINGMUL_SABER_STRATEGY_A) || defined(RINGMUL_SABER_STRATEGY_C)
#define KEEPS_TRANSFORMED_SUM
#endif

/* The memory of one term. Between terms it is spare room for a polynomial, packed or not. */
typedef union {
    saber_poly spare;
    saber_image image;
#if !defined(KEEPS_PREPARED_SECRET) && defined(KEEPS_TRANSFORMED_SUM)
    struct {
        saber_image image;
        saber_prepared secret;
    } both;
#elif !defined(KEEPS_PREPARED_SECRET)
    saber_scratch scratch;
#endif
} term_space;

#ifdef KEEPS_PREPARED_SECRET
typedef saber_prepared kept_secret;
#else
typedef struct {
    uint8_t nibbles[SABER_PACKED_BYTES(SABER_NIBBLE_BITS)];
} kept_secret;
#endif

static inline void keep_secret(kept_secret *kept, const int16_t s[SABER_N]) {
#ifdef KEEPS_PREPARED_SECRET
    saber_prepare(kept, s);
#else
    saber_pack_secret(SABER_NIBBLE_BITS)(kept->nibbles, s);
#endif
}

/* add_term sets sum = a s if it is the first, else sum += a s. It overwrites `room`, in which `a`
 * may lie. finish_sum gives the sum in [0, 8192). */
#ifdef KEEPS_TRANSFORMED_SUM

typedef saber_image running_sum;

static inline void add_term(running_sum *sum, int first, const uint16_t a[SABER_N],
                            saber_secrecy secrecy, const kept_secret *s, term_space *term,
                            saber_poly *room) {
    saber_transform_as(secrecy, first ? sum : &term->image, a);
#ifdef KEEPS_PREPARED_SECRET
    const saber_prepared *prepared = s;
    (void)room;
#else
    saber_prepared *prepared = &term->both.secret;
    saber_prepare(prepared, saber_secret_coefficients((saber_secret){NULL, s->nibbles}, room));
#endif
    if (first) {
        saber_dot(sum, prepared, 1);
    } else {
        saber_sum_add(sum, &term->image, prepared);
    }
}

static inline void finish_sum(uint16_t r[SABER_N], running_sum *sum) {
    saber_finish(r, sum);
}

#else

typedef saber_poly running_sum;

static inline void add_term(running_sum *sum, int first, const uint16_t a[SABER_N],
                            saber_secrecy secrecy, const kept_secret *s, term_space *term,
                            saber_poly *room) {
    saber_poly *product = first ? sum : room;
#ifdef KEEPS_PREPARED_SECRET
    saber_transform_as(secrecy, &term->image, a);
    saber_dot(&term->image, s, 1);
    saber_finish(product->coefficients, &term->image);
#else
    saber_multiply(product, a, secrecy, (saber_secret){NULL, s->nibbles}, &term->scratch);
#endif
    if (!first) {
        ringmul_saber_add_multiple(sum->coefficients, product->coefficients, 1);
    }
}

static inline void finish_sum(uint16_t r[SABER_N], running_sum *sum) {
    copy_bytes(r, sum, sizeof *sum);
}

#endif

#endif
