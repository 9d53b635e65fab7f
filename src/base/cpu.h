/* Optional instructions, for the two targets where they are found at run time. */
#ifndef RINGMUL_BASE_CPU_H
#define RINGMUL_BASE_CPU_H

enum { CPU_NOT_ASKED, CPU_LACKS_EXTENSION, CPU_HAS_EXTENSION };

/* Threads may race to ask: all store the same answer, and nothing else is published with it. */
extern int ringmul_cpu_answer __attribute__((visibility("hidden")));
int ringmul_cpu_ask(void) __attribute__((visibility("hidden"), cold));

static inline int cpu_has_extension(void) {
    const int answer = __atomic_load_n(&ringmul_cpu_answer, __ATOMIC_RELAXED);
    return (answer == CPU_NOT_ASKED ? ringmul_cpu_ask() : answer) == CPU_HAS_EXTENSION;
}

#ifdef __x86_64__
/* With BMI1, BMI2 and POPCNT. */
static inline int ringmul_cpu_has_avx2(void) {
    return cpu_has_extension();
}
#else
static inline int ringmul_cpu_has_sha3(void) {
#ifdef __ARM_FEATURE_SHA3
    return 1;
#else
    return cpu_has_extension();
#endif
}
#endif

#endif
