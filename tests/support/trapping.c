/* Key exchanges at odd addresses, on a core that traps unaligned access. */
#include <ringmul/ringmul.h>

#define CCR (*(volatile uint32_t *)0xE000ED14)

enum { UNALIGN_TRP = 8 };

/* newlib's own would trap. */
void *memcpy(void *out, const void *in, size_t length) {
    for (size_t i = 0; i < length; i++) {
        ((volatile uint8_t *)out)[i] = ((const uint8_t *)in)[i];
    }
    return out;
}

static int count(void *state, uint8_t *out, size_t length) {
    for (size_t i = 0; i < length; i++) {
        out[i] = (*(uint8_t *)state)++;
    }
    return 0;
}

int main(void) {
    static const char *const names[] = {"ML-KEM-512", "LightSaber", "ntruhps2048509"};
    static RINGMUL_ALIGNED uint8_t memory[5][4096];
    uint8_t *pk = memory[0] + 1, *sk = memory[1] + 1, *ct = memory[2] + 1;
    uint8_t *sent = memory[3] + 1, *received = memory[4] + 1;
    uint8_t counter = 0;
    int failed = 0;
    CCR |= UNALIGN_TRP;
    for (size_t i = 0; i < 3; i++) {
        const ringmul_kem *kem = ringmul_kem_find(names[i]);
        failed |= kem->keypair(pk, sk, count, &counter);
        failed |= kem->encaps(ct, sent, pk, count, &counter);
        failed |= kem->decaps(received, ct, sk);
        for (size_t k = 0; k < kem->shared_secret_bytes; k++) {
            failed |= sent[k] ^ received[k];
        }
    }
    CCR &= ~(uint32_t)UNALIGN_TRP;
    return failed != 0;
}
