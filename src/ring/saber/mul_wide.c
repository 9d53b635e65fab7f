#define SABER_FULL_SIZE_SECRETS

#include "ring/saber/one_shot.h"

void ringmul_saber_mul_wide(uint16_t *r, const uint16_t *a, const uint16_t *b) {
    saber_multiply_and_wipe(r, a, (const int16_t *)b);
}
