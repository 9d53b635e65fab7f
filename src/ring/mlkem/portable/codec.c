/* Packing, compression and sampling. Eight fields of any width fill whole bytes, so a compiler
 * that unrolls the loop over them turns every shift into a constant. */
#include "base/constant_time.h"
#include "ring/mlkem/portable/generated/roots.h"
#include "ring/mlkem/ring.h"

enum { GROUP = 8 };

/* Field `index` of a group. It reads no byte that the field does not touch. */
static inline uint32_t field_at(const uint8_t *in, unsigned bits, unsigned index) {
    const unsigned skipped = index * bits & 7;
    in += index * bits >> 3;
    uint32_t word = in[0];
    if (skipped + bits > 8) {
        word |= (uint32_t)in[1] << 8;
    }
    if (skipped + bits > 16) {
        word |= (uint32_t)in[2] << 16;
    }
    return word >> skipped & ((1U << bits) - 1);
}

/* The top bits of the fractional part of a / q, rounded. Up to 5 bits, 32 bits of 1 / q are enough
 * to keep every halfword on its side of a tie. */
static inline uint32_t compressed(int16_t a, unsigned bits) {
    const int32_t rest = bits > 5 ? ((int32_t)a * MLKEM_RECIPROCAL_REST) >> 16 : 0;
    const uint32_t half = UINT32_C(1) << (31 - bits);
    return ((uint32_t)a * MLKEM_RECIPROCAL + (uint32_t)rest + half) >> (32 - bits);
}

static inline void write_fields(uint8_t *out, const int16_t *a, unsigned bits) {
    for (const int16_t *end = a + MLKEM_N; a != end; a += GROUP) {
        uint32_t pending = 0;
        unsigned filled = 0;
        for (unsigned i = 0; i < GROUP; i++) {
            pending |= (bits == 12 ? (uint32_t)a[i] : compressed(a[i], bits)) << filled;
            for (filled += bits; filled >= 8; filled -= 8, pending >>= 8) {
                *out++ = (uint8_t)pending;
            }
        }
        KEEP_IN_MEMORY();
    }
}

void ringmul_mlkem_pack(uint8_t *out, const int16_t *a) {
    write_fields(out, a, 12);
}

#define DEFINE_COMPRESS(bits)                                                                      \
    void ringmul_mlkem_compress##bits(uint8_t *out, int16_t *a) {                                  \
        write_fields(out, a, bits);                                                                \
    }

DEFINE_COMPRESS(1)
DEFINE_COMPRESS(4)
DEFINE_COMPRESS(5)
DEFINE_COMPRESS(10)
DEFINE_COMPRESS(11)

static inline int32_t plain(uint32_t field, unsigned bits) {
    (void)bits;
    return (int32_t)field;
}

/* A compiler that knows a field to be one bit may choose between its two results by a branch. */
static inline int32_t decompressed(uint32_t field, unsigned bits) {
    return (int32_t)(((bits == 1 ? ct_bit(field) : field) * MLKEM_Q + (1U << (bits - 1))) >> bits);
}

/* The ones in the lower half of a field, less those in the upper half. */
static inline int32_t binomial(uint32_t field, unsigned bits) {
    const unsigned eta = bits >> 1;
    const uint32_t lowest = 1U | 1U << eta;
    const uint32_t counts =
        (field & lowest) + (field >> 1 & lowest) + (eta == 3 ? field >> 2 & lowest : 0);
    return (int32_t)(counts & 3) - (int32_t)(counts >> eta);
}

#define DEFINE_READER(name, count, bits, assign, meaning)                                          \
    void ringmul_mlkem_##name(int16_t *restrict a, const uint8_t *in) {                            \
        for (const int16_t *end = a + (count); a != end; a += GROUP, in += (bits)) {               \
            for (unsigned i = 0; i < GROUP; i++) {                                                 \
                a[i] = (int16_t)assign(a[i], meaning(field_at(in, bits, i), bits));                \
            }                                                                                      \
            KEEP_IN_MEMORY();                                                                      \
        }                                                                                          \
    }

#define SET(old, value) (value)
#define ADD(old, value) ((old) + (value))
#define SUBTRACT(old, value) ((old) - (value))

DEFINE_READER(unpack64, 64, 12, SET, plain)
DEFINE_READER(unpack256, MLKEM_N, 12, SET, plain)
DEFINE_READER(noise2, MLKEM_N, 4, SET, binomial)
DEFINE_READER(noise3, MLKEM_N, 6, SET, binomial)
DEFINE_READER(add_noise2, MLKEM_N, 4, ADD, binomial)
DEFINE_READER(decompress10, MLKEM_N, 10, SET, decompressed)
DEFINE_READER(decompress11, MLKEM_N, 11, SET, decompressed)
DEFINE_READER(add_decompressed1, MLKEM_N, 1, ADD, decompressed)
DEFINE_READER(subtract_decompressed4, MLKEM_N, 4, SUBTRACT, decompressed)
DEFINE_READER(subtract_decompressed5, MLKEM_N, 5, SUBTRACT, decompressed)

static inline int16_t *accept(int16_t *end, const uint8_t *in, size_t length) {
    for (const uint8_t *last = in + length; in != last; in += 3) {
        for (unsigned i = 0; i < 2; i++) {
            const uint32_t field = field_at(in, 12, i);
            *end = (int16_t)field;
            end += field < MLKEM_Q;
        }
    }
    return end;
}

int16_t *ringmul_mlkem_accept48(int16_t *end, const uint8_t *in) {
    return accept(end, in, 48);
}

int16_t *ringmul_mlkem_accept168(int16_t *end, const uint8_t *in) {
    return accept(end, in, 168);
}
