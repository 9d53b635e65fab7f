#define SIGN_API(name) ringmul_mldsa87_##name
#define SIGN_PARAMETER(name) RINGMUL_MLDSA87_##name
#define MLDSA_SET 87

#include "sign/mldsa/expanded_keys.inc"
