#define UNROLLS_FIELDS
#include "ring/mldsa/fields.h"

FIELD_FUNCTION void unpack(int32_t *a, const uint8_t *bytes, unsigned bits, int32_t top) {
    for (size_t i = 0; i < MLDSA_N; i += FIELD_GROUP, bytes += (size_t)bits * FIELD_GROUP / 8) {
        unpack_group(a + i, bytes, bits, top);
    }
}

void ringmul_mldsa_unpack_eta2(int32_t *a, const uint8_t *bytes) {
    unpack(a, bytes, 3, 2);
}

void ringmul_mldsa_unpack_eta4(int32_t *a, const uint8_t *bytes) {
    unpack(a, bytes, 4, 4);
}

void ringmul_mldsa_unpack_t1(int32_t *a, const uint8_t *bytes) {
    unpack(a, bytes, 10, 0);
}

void ringmul_mldsa_unpack_t0(int32_t *a, const uint8_t *bytes) {
    unpack(a, bytes, 13, 1 << 12);
}

void ringmul_mldsa_unpack_z17(int32_t *a, const uint8_t *bytes) {
    unpack(a, bytes, 18, INT32_C(1) << 17);
}

void ringmul_mldsa_unpack_z19(int32_t *a, const uint8_t *bytes) {
    unpack(a, bytes, 20, INT32_C(1) << 19);
}
