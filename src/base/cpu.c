#include "base/cpu.h"

#ifdef __x86_64__
#include <cpuid.h>

static int has_all(unsigned word, unsigned bits) {
    return (word & bits) == bits;
}

static int detect(void) {
    enum { SAVES_XMM_AND_YMM = 6 };
    unsigned a = 0;
    unsigned b = 0;
    unsigned c = 0;
    unsigned d = 0;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !has_all(c, bit_OSXSAVE | bit_AVX | bit_POPCNT)) {
        return 0;
    }
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return has_all(a, SAVES_XMM_AND_YMM) && __get_cpuid_count(7, 0, &a, &b, &c, &d) &&
           has_all(b, bit_AVX2 | bit_BMI | bit_BMI2);
}
#elif defined(__linux__) && __STDC_HOSTED__
#include <sys/auxv.h>

static int detect(void) {
    enum { SHA3_BIT = 17 }; /* HWCAP_SHA3, which older C libraries do not name */
    return (int)(getauxval(AT_HWCAP) >> SHA3_BIT & 1);
}
#else
/* Elsewhere the compiler's flags decide; those for Apple's CPUs include SHA-3. */
static int detect(void) {
    return 0;
}
#endif

int ringmul_cpu_answer = CPU_NOT_ASKED;

int ringmul_cpu_ask(void) {
    const int answer = detect() ? CPU_HAS_EXTENSION : CPU_LACKS_EXTENSION;
    __atomic_store_n(&ringmul_cpu_answer, answer, __ATOMIC_RELAXED);
    return answer;
}
