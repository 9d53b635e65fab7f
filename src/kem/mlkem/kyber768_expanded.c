#define KEM_API(name) ringmul_kyber768_##name
#define KEM_PARAMETER(name) RINGMUL_KYBER768_##name
#define RANK 3

#include "kem/mlkem/as_kyber.h"
#include "kem/mlkem/expanded_keys.inc"
