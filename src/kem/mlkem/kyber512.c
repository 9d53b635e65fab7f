#define KEM_API(name) ringmul_kyber512_##name
#define KEM_PARAMETER(name) RINGMUL_KYBER512_##name
#define RANK 2

#include "kem/mlkem/as_kyber.h"
#include "kem/mlkem/byte_keys.inc"
