/* A bitonic network whose comparisons all run upward. So blocks past the last, which would hold
 * only the greatest key, need none. */
#include "ring/ntru/sort.h"

enum { BLOCK = 64 };

/* Merges neighbouring sorted runs of `run` keys. */
static void merge_runs(int32_t *keys, size_t count, size_t run) {
    for (size_t distance = run; distance >= BLOCK; distance >>= 1) {
        for (size_t high = distance; high < count; high = (high + BLOCK) | distance) {
            if (distance == run) {
                ringmul_ntru_block_exchange_mirrored(keys + (high ^ (2 * run - BLOCK)),
                                                     keys + high);
            } else {
                ringmul_ntru_block_exchange(keys + high - distance, keys + high);
            }
        }
    }
    for (size_t start = 0; start < count; start += BLOCK) {
        ringmul_ntru_block_merge(keys + start);
    }
}

void ringmul_ntru_sort(int32_t *keys, size_t count) {
    for (; count & (BLOCK - 1); count++) {
        keys[count] = INT32_MAX;
    }
    for (size_t start = 0; start < count; start += BLOCK) {
        ringmul_ntru_block_sort(keys + start);
    }
    for (size_t run = BLOCK; run < count; run *= 2) {
        merge_runs(keys, count, run);
    }
}
