#define SIGN_API(name) ringmul_mldsa44_##name
#define SIGN_PARAMETER(name) RINGMUL_MLDSA44_##name
#define MLDSA_SET 44

#include "sign/mldsa/byte_keys.inc"
