#include "ring/saber/codec.h"

#include "base/constant_time.h"

/* Eight coefficients fill whole bytes at any width. Unrolled over one such group, every shift and
 * index below is a constant. */
enum { GROUP = 8 };

#if (defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 8)) && !defined(__OPTIMIZE_SIZE__)
#define UNROLLED _Pragma("GCC unroll 8")
#else
#define UNROLLED
#endif

/* Value `index` of a group. It spans at most three bytes, as bits <= 13. */
static inline uint32_t read_field(const uint8_t *group, unsigned index, unsigned bits) {
    const uint8_t *bytes = group + (index * bits >> 3);
    const unsigned shift = index * bits & 7;
    uint32_t window = bytes[0];
    if (shift + bits > 8) {
        window |= (uint32_t)bytes[1] << 8;
    }
    if (shift + bits > 16) {
        window |= (uint32_t)bytes[2] << 16;
    }
    return window >> shift & ((1U << bits) - 1);
}

static inline uint32_t as_unsigned(uint32_t field, unsigned bits) {
    (void)bits;
    return field;
}

static inline int32_t as_signed(uint32_t field, unsigned bits) {
    const int32_t sign = 1 << (bits - 1);
    return ((int32_t)field ^ sign) - sign;
}

/* Counts both halves at once, in their own bits. */
static inline int32_t as_binomial(uint32_t field, unsigned bits) {
    const unsigned half = bits >> 1;
    uint32_t counts = 0;
    UNROLLED
    for (unsigned bit = 0; bit < half; bit++) {
        counts += field >> bit & (1U | 1U << half);
    }
    return (int32_t)(counts & ((1U << half) - 1)) - (int32_t)(counts >> half);
}

#define DEFINE_READER(name, bits, type, convert)                                                   \
    void SABER_CODEC(name, bits)(type out[], const uint8_t *in) {                                  \
        for (size_t first = 0; first < SABER_N; first += GROUP, in += (bits)) {                    \
            UNROLLED                                                                               \
            for (unsigned i = 0; i < GROUP; i++) {                                                 \
                out[first + i] = (type)convert(read_field(in, i, bits), bits);                     \
            }                                                                                      \
        }                                                                                          \
    }

DEFINE_READER(unpack, 1, uint16_t, as_unsigned)
DEFINE_READER(unpack, 3, uint16_t, as_unsigned)
DEFINE_READER(unpack, 4, uint16_t, as_unsigned)
DEFINE_READER(unpack, 6, uint16_t, as_unsigned)
DEFINE_READER(unpack, 10, uint16_t, as_unsigned)
DEFINE_READER(unpack, 13, uint16_t, as_unsigned)
DEFINE_READER(unpack_secret, 4, int16_t, as_signed)
DEFINE_READER(unpack_secret, 13, int16_t, as_signed)
DEFINE_READER(sample, 6, int16_t, as_binomial)
DEFINE_READER(sample, 8, int16_t, as_binomial)
DEFINE_READER(sample, 10, int16_t, as_binomial)

/* Packs bits `dropped` to `dropped + bits - 1` of in + offset. */
static inline void pack(uint8_t *out, const uint16_t in[SABER_N], uint32_t offset, unsigned dropped,
                        unsigned bits) {
    for (size_t first = 0; first < SABER_N; first += GROUP) {
        /* Opaque, or GCC vectorises this loop and leaves the secret `in` among its spills. */
        uint32_t pending = ct_opaque(0);
        unsigned pending_bits = 0;
        UNROLLED
        for (unsigned i = 0; i < GROUP; i++) {
            pending |= ((in[first + i] + offset) >> dropped & ((1U << bits) - 1)) << pending_bits;
            for (pending_bits += bits; pending_bits >= 8; pending_bits -= 8) {
                *out++ = (uint8_t)pending;
                pending >>= 8;
            }
        }
    }
}

void ringmul_saber_pack_secret4(uint8_t *out, const int16_t *in) {
    pack(out, (const uint16_t *)in, 0, 0, 4);
}

void ringmul_saber_pack_secret13(uint8_t *out, const int16_t *in) {
    pack(out, (const uint16_t *)in, 0, 0, 13);
}

#define DEFINE_ROUNDER(bits, modulus_bits)                                                         \
    void saber_round(bits)(uint8_t *out, const uint16_t *in, uint32_t offset) {                    \
        pack(out, in, offset, (modulus_bits) - (bits), bits);                                      \
    }

DEFINE_ROUNDER(1, 10)
DEFINE_ROUNDER(3, 10)
DEFINE_ROUNDER(4, 10)
DEFINE_ROUNDER(6, 10)
DEFINE_ROUNDER(10, 13)

void ringmul_saber_add_multiple(uint16_t *sum, const uint16_t *a, int32_t factor) {
    for (size_t i = 0; i < SABER_N; i++) {
        sum[i] = (uint16_t)((sum[i] + a[i] * (uint32_t)factor) & (SABER_Q - 1));
    }
}
