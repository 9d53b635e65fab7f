#define SABER_API(name) ringmul_saber_##name
#define SABER_PARAMETER(name) RINGMUL_SABER_##name
#define SABER_MESSAGE_BITS 4

#include "kem/saber/byte_keys.inc"
