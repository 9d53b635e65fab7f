#include "base/constant_time.h"
#include "ring/ntru/sort.h"

void ringmul_ntru_exchange_runs(int32_t *low, int32_t *high, size_t bytes, size_t run_bytes) {
    const size_t whole_runs = 0 - (run_bytes >> 2);
    for (size_t done = 0; done < bytes >> 2; done++) {
        const size_t i = done + (done & whole_runs);
        const uint32_t a = (uint32_t)low[i];
        const uint32_t b = (uint32_t)high[i];
        /* b < a is the sign of b - a where their signs agree, and that of b elsewhere. */
        const uint32_t difference = b - a;
        const uint32_t less = difference ^ ((a ^ b) & (difference ^ b));
        const uint32_t change = (a ^ b) & ct_sign_mask(less);
        low[i] = (int32_t)(a ^ change);
        high[i] = (int32_t)(b ^ change);
    }
}

/* The loop above also takes short runs. */
void ringmul_ntru_exchange_singles(int32_t *low, int32_t *high, size_t bytes) {
    ringmul_ntru_exchange_runs(low, high, bytes, sizeof *low);
}

void ringmul_ntru_exchange_pairs(int32_t *low, int32_t *high, size_t bytes) {
    ringmul_ntru_exchange_runs(low, high, bytes, 2 * sizeof *low);
}
