#define SABER_API(name) ringmul_firesaber_##name
#define SABER_PARAMETER(name) RINGMUL_FIRESABER_##name
#define SABER_MESSAGE_BITS 6

#include "kem/saber/expanded_keys.inc"
