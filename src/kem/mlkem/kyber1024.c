#define KEM_API(name) ringmul_kyber1024_##name
#define KEM_PARAMETER(name) RINGMUL_KYBER1024_##name
#define RANK 4

#include "kem/mlkem/as_kyber.h"
#include "kem/mlkem/byte_keys.inc"
