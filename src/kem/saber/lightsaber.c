#define SABER_API(name) ringmul_lightsaber_##name
#define SABER_PARAMETER(name) RINGMUL_LIGHTSABER_##name
#define SABER_MESSAGE_BITS 3

#include "kem/saber/byte_keys.inc"
