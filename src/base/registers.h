/* Clears the vector registers that a callee may change. Kernels leave their last values there, and
 * compilers move data through them even in plain C. dead_stack.h clears Helium's, with which it
 * stores its zeros. */
#ifndef RINGMUL_BASE_REGISTERS_H
#define RINGMUL_BASE_REGISTERS_H

#include <stdint.h>

#if defined(__GNUC__) && defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#define COMPILES_FOR_CORTEX_M
#endif

static inline void clear_vector_registers(void) {
#if defined(__GNUC__) && defined(__x86_64__) && defined(__SSE2__)
#ifdef __AVX__
#define CLEAR_VECTORS "vzeroall"
#else
#define CLEAR_VECTORS                                                                              \
    ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n pxor %%xmm\\n, %%xmm\\n\n .endr"
#endif
    __asm__ volatile(CLEAR_VECTORS
                     :
                     :
                     : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8",
                       "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "memory");
#elif defined(__GNUC__) && defined(__aarch64__) && defined(__ARM_NEON)
    /* Whoever used v8 to v15 has restored their low halves, which clears the high ones. */
    __asm__ volatile(".irp n, 0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
                     "movi v\\n\\().2d, #0\n .endr"
                     :
                     :
                     : "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v16", "v17", "v18", "v19",
                       "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30",
                       "v31", "memory");
#elif defined(COMPILES_FOR_CORTEX_M) && defined(__ARM_FP) && !defined(__ARM_FEATURE_MVE)
    /* Only if CONTROL.FPCA says that the task has used the FPU. Otherwise this would give it a
     * floating-point context, or spoil the registers of the one task that owns them. */
    uint32_t control;
    __asm__ volatile("mrs %0, control" : "=r"(control));
    if (control & 4) {
        __asm__ volatile(".irp n, 0,1,2,3,4,5,6,7\n vmov d\\n, %0, %0\n .endr"
                         :
                         : "r"(0)
                         : "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "memory");
    }
#endif
}

#endif
