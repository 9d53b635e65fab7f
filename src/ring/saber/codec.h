/* Between bytes and coefficients: packing, rounding and sampling.
 *
 * Packed data is one bit stream, coefficient 0 and its lowest bit first, at any alignment.
 * There is one kernel for each width, named through the macros below, so a program links only the
 * widths of its parameter sets. Packed bytes never overlap the coefficients. */
#ifndef RINGMUL_RING_SABER_CODEC_H
#define RINGMUL_RING_SABER_CODEC_H

#include "ring/saber/generated/codec.h"
#include "ring/saber/poly.h"

#define SABER_CODEC_PASTE(name, bits) ringmul_saber_##name##bits
#define SABER_CODEC(name, bits) SABER_CODEC_PASTE(name, bits)

#define saber_unpack(bits) SABER_CODEC(unpack, bits)
typedef void saber_unpacker(uint16_t *out, const uint8_t *in);

/* A secret is in two's complement: 13 bits in a key, 4 bits in working memory. */
#define saber_unpack_secret(bits) SABER_CODEC(unpack_secret, bits)
#define saber_pack_secret(bits) SABER_CODEC(pack_secret, bits)

/* The centred binomial sampler. */
#define saber_sample(bits) SABER_CODEC(sample, bits)

/* Packs the top `bits` bits of in + offset, taken modulo 2^13 for 10 bits and else modulo 2^10. */
#define saber_round(bits) SABER_CODEC(round, bits)
typedef void saber_rounder(uint8_t *out, const uint16_t *in, uint32_t offset);

#endif
