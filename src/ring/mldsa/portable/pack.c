#define UNROLLS_FIELDS
#include "ring/mldsa/fields.h"

FIELD_FUNCTION void pack(uint8_t *bytes, const int32_t *a, unsigned bits, int32_t top) {
    for (size_t i = 0; i < MLDSA_N; i += FIELD_GROUP, bytes += (size_t)bits * FIELD_GROUP / 8) {
        pack_group(bytes, a + i, bits, top);
    }
}

void ringmul_mldsa_pack_t1(uint8_t *bytes, const int32_t *a) {
    pack(bytes, a, 10, 0);
}

void ringmul_mldsa_pack_t0(uint8_t *bytes, const int32_t *a) {
    pack(bytes, a, 13, 1 << 12);
}

void ringmul_mldsa_pack_z17(uint8_t *bytes, const int32_t *a) {
    pack(bytes, a, 18, INT32_C(1) << 17);
}

void ringmul_mldsa_pack_z19(uint8_t *bytes, const int32_t *a) {
    pack(bytes, a, 20, INT32_C(1) << 19);
}
