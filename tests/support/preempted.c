/* Two tasks make key exchanges while a fast timer switches between them, as an RTOS would. Each
 * tick spoils the registers that the core has stacked, and the stack below the task's own.
 * The results must be those of a run that nothing interrupts. */
#include <ringmul/ringmul.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SYST_CSR (*(volatile uint32_t *)0xE000E010)
#define SYST_RVR (*(volatile uint32_t *)0xE000E014)
#define VTOR (*(volatile uint32_t *)0xE000ED08)

#if defined(__ARM_FP) && !defined(FORGETS_THE_FPU)
#define IF_FPU_IS_IN_USE(instruction) "tst lr, #16\n it eq\n" instruction "\n"
#else
#define IF_FPU_IS_IN_USE(instruction)
#endif

enum { TASKS = 2, STACK_WORDS = 10 * 1024, SPOILT_WORDS = 48, SYSTICK = 15, DIGEST_BYTES = 32 };

typedef struct {
    uint8_t pk[RINGMUL_KEM_MAX_PUBLIC_KEY_BYTES], sk[RINGMUL_KEM_MAX_SECRET_KEY_BYTES];
    uint8_t ct[RINGMUL_KEM_MAX_CIPHERTEXT_BYTES], ss[3][RINGMUL_KEM_MAX_SHARED_SECRET_BYTES];
    uint8_t masked[RINGMUL_LIGHTSABER_MASKED_KEY_BYTES], digest[DIGEST_BYTES];
    uint32_t seed;
} workspace;

typedef struct {
    __attribute__((aligned(8))) uint32_t stack[STACK_WORDS];
    uint32_t *saved;
    workspace work;
    uint8_t expected[DIGEST_BYTES];
    volatile int done;
} task;

static task tasks[TASKS];
static uint32_t ticks;

static int generate(void *state, uint8_t *out, size_t length) {
    uint32_t *seed = state;
    for (size_t i = 0; i < length; i++) {
        *seed = *seed * 1664525U + 1013904223U;
        out[i] = (uint8_t)(*seed >> 24);
    }
    return 0;
}

static void exchange_keys(workspace *w, uint32_t seed) {
    static const char *const names[] = {"ML-KEM-512", "ntruhps2048509", "LightSaber"};
    int failed = 0;
    memset(w, 0, sizeof *w);
    w->seed = seed;
    for (size_t i = 0; i < 3; i++) {
        const ringmul_kem *kem = ringmul_kem_find(names[i]);
        failed |= kem->keypair(w->pk, w->sk, generate, &w->seed);
        failed |= kem->encaps(w->ct, w->ss[0], w->pk, generate, &w->seed);
        failed |= kem->decaps(w->ss[1], w->ct, w->sk);
        ringmul_sha3_256(w->digest, (const uint8_t *)w, sizeof *w);
    }
    failed |= ringmul_lightsaber_mask_key(w->masked, w->sk, generate, &w->seed);
    failed |= ringmul_lightsaber_masked_decaps(w->ss[2], w->ct, w->masked, generate, &w->seed);
#ifdef KEEPS_DATA_BELOW_SP
    __asm__ volatile("str %0, [sp, #-200]\n movw %0, #2000\n 1: subs %0, #1\n bne 1b\n"
                     "ldr %0, [sp, #-200]"
                     : "+r"(w->seed)
                     :
                     : "cc");
#endif
    w->seed += (uint32_t)failed;
    ringmul_sha3_256(w->digest, (const uint8_t *)w, sizeof *w);
}

static void run_task(task *self) {
    exchange_keys(&self->work, (uint32_t)(self - tasks));
    self->done = 1;
    while (self != tasks || !tasks[1].done) {
    }
    SYST_CSR = 0;
    int same = 1;
    for (size_t i = 0; i < TASKS; i++) {
        same &= memcmp(tasks[i].work.digest, tasks[i].expected, DIGEST_BYTES) == 0;
    }
    printf("%s after %lu ticks\n", same ? "same" : "different", (unsigned long)ticks);
    (void)fflush(stdout);
    _Exit(0);
}

/* The first tick interrupts main, which never runs again. */
__attribute__((used)) static uint32_t *next_task(uint32_t *saved) {
    if (ticks > 0) {
        tasks[(ticks - 1) % TASKS].saved = saved;
        for (volatile uint32_t *word = saved - SPOILT_WORDS; word < saved; word++) {
            *word = ticks;
        }
    }
    SYST_RVR = 12 + ticks % 7; /* uneven, so that the ticks meet every place in a loop */
    return tasks[ticks++ % TASKS].saved;
}

/* clang-format off */
__attribute__((naked)) static void tick(void) {
    __asm__("mrs r0, psp\n"
            IF_FPU_IS_IN_USE("vstmdbeq r0!, {s16-s31}")
            "stmdb r0!, {r4-r11, lr}\n"
            "bl next_task\n"
            "mvn r1, #0\n mov r2, r1\n mov r3, r1\n mov r12, r1\n msr APSR_nzcvq, r1\n"
#ifdef __ARM_FEATURE_DSP
            "msr APSR_g, r1\n"
#endif
#ifdef __ARM_FP
            "vldmia r0, {s0-s15}\n vmsr fpscr, r1\n"
#endif
#ifdef __ARM_FEATURE_MVE
            "vmsr p0, r1\n"
#endif
            "ldmia r0!, {r4-r11, lr}\n"
            IF_FPU_IS_IN_USE("vldmiaeq r0!, {s16-s31}")
            "msr psp, r0\n"
            "bx lr");
}
/* clang-format on */

static void fault(void) {
    printf("different: a fault\n");
    (void)fflush(stdout);
    _Exit(EXIT_FAILURE);
}

int main(void) {
    /* What tick() and then the core take from a task's stack. */
    enum { EXCEPTION_RETURN = 8, R0 = 9, PC = 15, XPSR = 16, FRAME_WORDS = 17 };
    __attribute__((aligned(128))) static void (*vectors[SYSTICK + 1])(void);
    for (uint32_t i = 0; i < TASKS; i++) {
        exchange_keys(&tasks[i].work, i);
        memcpy(tasks[i].expected, tasks[i].work.digest, DIGEST_BYTES);
        uint32_t *frame = tasks[i].saved = tasks[i].stack + STACK_WORDS - FRAME_WORDS;
        frame[EXCEPTION_RETURN] = 0xFFFFFFFD;
        frame[R0] = (uint32_t)(uintptr_t)&tasks[i];
        frame[PC] = (uint32_t)(uintptr_t)run_task & ~1U;
        frame[XPSR] = 1U << 24;
    }
    for (size_t i = 0; i <= SYSTICK; i++) {
        vectors[i] = i == SYSTICK ? tick : fault;
    }
    __asm__ volatile("msr psp, %0" : : "r"(tasks[0].stack + STACK_WORDS / 2) : "memory");
    VTOR = (uint32_t)(uintptr_t)vectors;
    SYST_RVR = 12;
    SYST_CSR = 7; /* counts the core's clock, and interrupts */
    for (;;) {
    }
}
