/* NTRU's deterministic encryption. Coefficients are digits, or values in [0, q). */
#ifndef RINGMUL_KEM_NTRU_PKE_H
#define RINGMUL_KEM_NTRU_PKE_H

#include "kem/ntru/codec.h"
#include "kem/ntru/sample.h"

/* A product of digits has coefficients up to 4 N, which may fit in its valid bits. */
enum { EXACT_MASK = (1 << NTRU_VALID_BITS) - 1, DIGITS_FIT = 4 * NTRU_N <= EXACT_MASK };

typedef union {
    sample_space sample;
    ntru_product_space product;
    ntru_inversion_space inversion;
} workspace;

typedef struct {
    workspace space;
    ntru_poly f, g, product, inverse, factor;
} keypair_secrets;

typedef struct {
    workspace space;
    ntru_poly r, m, c;
    uint8_t message[2 * TERNARY_BYTES]; /* r || m */
} message_secrets;

static void multiply(ntru_poly *r, const ntru_poly *a, const ntru_poly *b, workspace *space) {
    ntru_multiply(r->c, a->c, b->c, Q_MASK, &space->product);
}

/* The last digit is 0. */
OWN_FRAME static void digits_to_values(ntru_poly *a) {
    FOR_EACH_PAIR(i) {
        const uint32_t digits = pair_at(a->c + i);
        set_pair(a->c + i, digits + (digits >> 1 & BOTH(1)) * (Q - 3));
    }
}

/* Each half of a - b modulo q. */
static inline uint32_t pair_difference(uint32_t a, uint32_t b) {
    return (a + BOTH(Q) - b) & BOTH(Q_MASK);
}

OWN_FRAME static void reduce_modulo_phi(ntru_poly *a) {
    const uint32_t last = BOTH(a->c[STORED]);
    FOR_EACH_PAIR(i) {
        set_pair(a->c + i, pair_difference(pair_at(a->c + i), last));
    }
    a->c[STORED] = 0;
}

/* From a b to e = 1 - a b modulo Phi. */
static void inverse_error(ntru_poly *a) {
    const uint32_t last = BOTH(a->c[STORED]);
    FOR_EACH_PAIR(i) {
        set_pair(a->c + i, pair_difference(last, pair_at(a->c + i)));
    }
    a->c[STORED] = 0;
    a->c[0]++;
}

/* Adds e^2 modulo 2^(2 bits + 1) to e = 2^bits u. That needs u^2 only modulo 2, where it is
 * u(x^2). The additions leave the bits that are still to be read. */
static void add_own_square(ntru_poly *e, uint32_t bits) {
    uint16_t *c = e->c;
    const uint32_t lowest = 1U << bits;
    const size_t half = STORED >> 1;
    for (size_t i = 0; i < half; i++) {
        c[2 * i] = (uint16_t)(c[2 * i] + ((c[i] & lowest) << bits));
        c[2 * i + 1] = (uint16_t)(c[2 * i + 1] + ((c[half + 1 + i] & lowest) << bits));
    }
    c[STORED] = (uint16_t)(c[STORED] + ((c[half] & lowest) << bits));
}

/* inverse = 1 / product modulo (q, Phi). With e its error, a factor 1 + e + e^2 takes it from 1
 * valid bit to 3, to 7 and past 13. */
static void invert_modulo_q(keypair_secrets *s) {
    ntru_invert(&s->inverse, &s->product, 2, &s->space.inversion);
    for (uint32_t bits = 1; bits < NTRU_Q_BITS; bits = 2 * bits + 1) {
        multiply(&s->factor, &s->product, &s->inverse, &s->space);
        inverse_error(&s->factor);
        if (2 * bits < NTRU_Q_BITS) {
            add_own_square(&s->factor, bits);
        }
        s->factor.c[0]++;
        multiply(&s->inverse, &s->inverse, &s->factor, &s->space);
    }
}

/* From digits to 3 g, or to 3 (x - 1) g for HRSS. */
static void scale_g(ntru_poly *g) {
    for (size_t i = 0; i < NTRU_N; i++) {
        g->c[i] = (uint16_t)(3 * digit_value(g->c[i]) & Q_MASK);
    }
    if (IS_HRSS) {
        uint16_t previous = 0;
        for (size_t i = 0; i < NTRU_N; i++) {
            const uint16_t value = g->c[i];
            g->c[i] = (previous - value) & Q_MASK;
            previous = value;
        }
    }
}

/* Takes the digits of f and g. One inversion of f g serves for h = g / f and for 1 / h. */
static void pke_keypair(uint8_t *pk, uint8_t *sk, keypair_secrets *s) {
    if (IS_HRSS) {
        correlate_positively(&s->f);
        correlate_positively(&s->g);
    }
    pack_ternary(sk, &s->f);
    ntru_invert(&s->inverse, &s->f, 3, &s->space.inversion);
    pack_ternary(sk + SK_F_INVERSE, &s->inverse);

    digits_to_values(&s->f);
    scale_g(&s->g);
    multiply(&s->product, &s->f, &s->g, &s->space);
    invert_modulo_q(s);

    multiply(&s->product, &s->inverse, &s->g, &s->space);
    multiply(&s->product, &s->product, &s->g, &s->space);
    pack_q(pk, &s->product);
    multiply(&s->product, &s->inverse, &s->f, &s->space);
    multiply(&s->product, &s->product, &s->f, &s->space);
    reduce_modulo_phi(&s->product);
    pack_q(sk + SK_H_INVERSE, &s->product);
}

/* From the digits of m to Lift(m). For HRSS that is (x - 1) t, with t = m / (x - 1) modulo
 * (3, Phi). Adding `shift` Phi makes m a multiple of x - 1; then t is minus its running sum. */
OWN_FRAME static void lift(ntru_poly *m) {
    if (!IS_HRSS) {
        digits_to_values(m);
        return;
    }
    const uint32_t shift = ntru_mod3(2U * NTRU_N * ntru_mod3(coefficient_sum(m)));
    /* With 1 added, the sum's residue is 1 - t. It is at most 4 N + 1. */
    uint32_t sum = bulk_lift(m->c, 1, shift, Q_MASK);
    uint16_t previous = ntru_mod3(sum);
    UNROLLED for (size_t i = BULK_LIFT; i < NTRU_N; i++) {
        sum += m->c[i] + shift;
        const uint16_t residue = ntru_mod3(sum);
        m->c[i] = (residue - previous) & Q_MASK;
        previous = residue;
    }
}

/* Takes the digits of r and m, and also packs them as the message. Then c is to be h r. */
static void start_encryption(message_secrets *s) {
    pack_ternary(s->message, &s->r);
    pack_ternary(s->message + TERNARY_BYTES, &s->m);
    digits_to_values(&s->r);
    lift(&s->m);
}

static void finish_encryption(uint8_t *ct, message_secrets *s) {
    FOR_EACH_PAIR(i) { /* packing reduces the sum, and drops its last coefficient */
        set_pair(s->c.c + i, pair_at(s->c.c + i) + pair_at(s->m.c + i));
    }
    pack_q(ct, &s->c);
}

static void pke_encrypt(uint8_t *ct, const uint8_t *pk, message_secrets *s) {
    start_encryption(s);
    unpack_sum_zero(&s->c, pk);
    multiply(&s->c, &s->c, &s->r, &s->space);
    finish_encryption(ct, s);
}

/* Each half, centred modulo q and then reduced modulo 3. */
static inline uint32_t pair_centred_mod3(uint32_t pair) {
    enum { MINUS_Q_MOD_3 = 3 - Q % 3 };
    return pair_mod3(pair + (pair >> (NTRU_Q_BITS - 1) & BOTH(1)) * MINUS_Q_MOD_3);
}

/* Where digits do not fit, each factor gives up Phi. Their product is then between -N and N, and
 * gains N Phi. */
static inline void add_phi_to_fit(ntru_poly *a, int times) {
    for (size_t i = 0; !DIGITS_FIT && i < NTRU_N; i++) {
        a->c[i] = (uint16_t)(a->c[i] + (uint32_t)times) & EXACT_MASK;
    }
}

static inline void unpack_f(ntru_poly *f, const uint8_t *sk) {
    unpack_ternary(f, sk);
    digits_to_values(f);
}

static inline void unpack_f_inverse(ntru_poly *inverse, const uint8_t *sk) {
    unpack_ternary(inverse, sk + SK_F_INVERSE);
    add_phi_to_fit(inverse, -1);
}

/* From c f to its residue modulo 3, as a factor for 1 / f. */
static void centre_modulo_3(ntru_poly *a) {
    FOR_EACH_PAIR(i) {
        set_pair(a->c + i, pair_centred_mod3(pair_at(a->c + i)));
    }
    a->c[STORED] = (uint16_t)pair_centred_mod3(a->c[STORED]);
    add_phi_to_fit(a, -1);
}

/* From that product to its digits modulo (3, Phi). */
static void reduce_to_digits(ntru_poly *a) {
    add_phi_to_fit(a, NTRU_N);
    const uint32_t minus_last = BOTH(2 * a->c[STORED]);
    FOR_EACH_PAIR(i) {
        set_pair(a->c + i, pair_mod3(pair_at(a->c + i) + minus_last)); /* at most 12 N */
    }
    a->c[STORED] = 0;
}

/* Zero if the digits 1 and 2 each make half of the weight. */
static uint32_t weight_fault(const ntru_poly *m) {
    uint32_t sums = 0;
    uint32_t ones = 0;
    FOR_EACH_PAIR(i) {
        sums += pair_at(m->c + i);
        ones += pair_at(m->c + i) & BOTH(1);
    }
    const uint32_t half = NTRU_WEIGHT >> 1;
    return (BOTH(ones) >> 16 ^ half) | (BOTH(sums) >> 16 ^ 3 * half); /* BOTH adds the halves */
}

/* Turns values into digits. Zero if each was 0, 1 or -1. The last is 0. */
static uint32_t values_to_digits(ntru_poly *a) {
    uint32_t fault = 0;
    FOR_EACH_PAIR(i) {
        const uint32_t values = pair_at(a->c + i);
        const uint32_t odd = values & BOTH(1);
        const uint32_t negative = odd & values >> 1;
        fault |= values - odd + 2 * negative;
        set_pair(a->c + i, odd + negative);
    }
    return fault & BOTH(Q_MASK);
}

/* m = (c f, centred modulo q) / f, not yet reduced. Packs it, and takes it off c, which leaves h r.
 * Zero if ct and m are well formed. */
static uint32_t take_m(const uint8_t *ct, message_secrets *s) {
    reduce_to_digits(&s->m);
    pack_ternary(s->message + TERNARY_BYTES, &s->m);
    const uint32_t fault = unused_bits(ct) | (IS_HRSS ? 0 : weight_fault(&s->m));
    lift(&s->m);
    FOR_EACH_PAIR(i) {
        set_pair(s->c.c + i, pair_difference(pair_at(s->c.c + i), pair_at(s->m.c + i)));
    }
    s->c.c[STORED] = (uint16_t)pair_difference(s->c.c[STORED], s->m.c[STORED]);
    return fault;
}

/* r = c / h, not yet reduced. Packs it. Zero if it is ternary. */
static uint32_t take_r(message_secrets *s) {
    reduce_modulo_phi(&s->r);
    const uint32_t fault = values_to_digits(&s->r);
    pack_ternary(s->message, &s->r);
    return fault;
}

/* Recovers the message. Zero if ct is its encryption, which needs no second encryption to tell. */
static uint32_t pke_decrypt(const uint8_t *ct, const uint8_t *sk, message_secrets *s) {
    unpack_sum_zero(&s->c, ct);
    unpack_f(&s->r, sk);
    multiply(&s->m, &s->c, &s->r, &s->space);
    centre_modulo_3(&s->m);
    unpack_f_inverse(&s->r, sk);
    ntru_multiply(s->m.c, s->m.c, s->r.c, EXACT_MASK, &s->space.product);
    const uint32_t fault = take_m(ct, s);
    unpack_q(&s->r, sk + SK_H_INVERSE);
    multiply(&s->r, &s->c, &s->r, &s->space);
    return fault | take_r(s);
}

#endif
