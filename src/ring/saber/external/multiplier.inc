/* The contract of ring.h over the user's accelerator. An image only collects terms, so that the
 * accelerator gets a whole sum in one call, whichever order the scheme's loops take. */
#include "base/memory.h"
#include "ring/saber/external/frame.h"

#define SABER_MULTIPLIER_NAME "external"
#define SABER_DOT_TERMS 1

struct saber_prepared {
    RINGMUL_ALIGNED uint8_t packed[FRAME_SECRET_BYTES];
};

struct saber_image {
    ringmul_accelerator_term terms[RINGMUL_ACCELERATOR_MAX_TERMS];
    size_t count; /* of the terms that have their secret */
};

static inline void saber_prepare(saber_prepared *out, const int16_t s[SABER_N]) {
    ringmul_frame_pack_secret(out->packed, s);
}

static inline void saber_transform(saber_image *out, const uint16_t a[SABER_N]) {
    copy_bytes(out->terms[0].a, a, sizeof out->terms[0].a);
    out->count = 0;
}

static inline void saber_dot(saber_image *a, const saber_prepared *s, size_t terms) {
    (void)terms;
    copy_bytes(a->terms[0].s, s->packed, sizeof s->packed);
    a->count = 1;
}

static inline void saber_sum_add(saber_image *sum, const saber_image *a, const saber_prepared *s) {
    ringmul_accelerator_term *term = &sum->terms[sum->count++];
    copy_bytes(term->s, s->packed, sizeof term->s);
    copy_bytes(term->a, a->terms[0].a, sizeof term->a);
}

static inline void saber_finish(uint16_t r[SABER_N], saber_image *sum) {
    ringmul_frame_sum(r, sum->terms, sum->count);
}
