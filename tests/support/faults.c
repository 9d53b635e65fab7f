/* Planted faults: each one must set off a check of the lab or of the tests. */
#include <stddef.h>
#include <stdint.h>

void fault_write_at(uint8_t *out, ptrdiff_t index) {
    out[index] = (uint8_t)~out[index];
}

int fault_read_at(const uint8_t *in, ptrdiff_t index) {
    return in[index];
}

int fault_overflow(int value) {
    return value + 1;
}

void fault_crash(void) {
    __builtin_trap();
}

/* Leaves a copy of up to 1,000 bytes in its frame. */
int fault_leave_on_stack(const uint8_t *secret, size_t length) {
    volatile uint8_t frame[1000];
    frame[0] = 0;
    for (size_t i = 0; i < length; i++) {
        frame[i] = secret[i];
    }
    return frame[0];
}

void fault_branch_on_secret(const uint8_t *secret) {
    for (uint8_t i = 0; i < secret[0]; i++) {
        __asm__ volatile("");
    }
}

/* It has no branch in C, but clang makes one on Thumb-1. */
uint32_t fault_select_in_sight(int32_t secret, uint32_t modulus) {
    return (uint32_t)secret + (modulus & (uint32_t)(secret >> 31));
}

/* Leaves one bit of the secret, in a single byte of its frame. */
void fault_leave_a_bit(const uint8_t *secret) {
    volatile uint8_t verdict = secret[0] & 1;
    (void)verdict;
}

#if defined(__arm__) || defined(__riscv)
void fault_leave_in_core_register(const uint8_t *secret) {
#ifdef __arm__
    __asm__ volatile("mov r12, %0" : : "r"(secret[0]) : "r12");
#else
    __asm__ volatile("mv t2, %0" : : "r"(secret[0]) : "t2");
#endif
}
#endif

/* secret[0] is below 16. */
int fault_index_by_secret(const uint8_t *secret) {
    return secret[secret[0]];
}

void fault_leave_in_vector(const uint8_t *secret) {
#if defined(__x86_64__)
    __asm__ volatile("movdqu (%0), %%xmm9" : : "r"(secret) : "xmm9");
#elif defined(__aarch64__)
    __asm__ volatile("ldr q21, [%0]" : : "r"(secret) : "v21");
#elif defined(__ARM_FEATURE_MVE)
    __asm__ volatile("vldrb.u8 q2, [%0]" : : "r"(secret) : "q2");
#else
    (void)secret;
#endif
}

#ifdef __ARM_FEATURE_MVE
void fault_gather_by_secret(const uint8_t *secret) {
    __asm__ volatile("vldrb.u8 q0, [%0]\n vldrb.u8 q1, [%0, q0]" : : "r"(secret) : "q0", "q1");
}
#endif
