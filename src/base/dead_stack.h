/* wipe_dead_stack(lowest) clears the registers that a callee may change, and then the stack from
 * `lowest` up to the frame of the function that it stands in. C cannot say either.
 * `lowest` lies 192 bytes or more below that frame.
 *
 * The stack pointer moves down meanwhile, so that interrupts and stack limits work as for a call.
 * The registers go first, as an interrupt would copy them to the stack. */
#ifndef RINGMUL_BASE_DEAD_STACK_H
#define RINGMUL_BASE_DEAD_STACK_H

#include "base/registers.h"

/* SafeStack keeps arrays on a second stack, which this cannot reach. */
#ifdef __has_feature
#if __has_feature(safe_stack)
#define HAS_SECOND_STACK
#endif
#endif

#if defined(__GNUC__) && !defined(_WIN32) && !defined(__CYGWIN__) && !defined(HAS_SECOND_STACK) && \
    (defined(COMPILES_FOR_CORTEX_M) || defined(__riscv) ||                                         \
     (defined(__LP64__) && (defined(__x86_64__) || defined(__aarch64__))))
#define WIPES_DEAD_STACK

#ifdef __ARM_FEATURE_DSP
#define CLEAR_STICKY_FLAGS "msr APSR_nzcvqg, r2\n"
#elif defined(__thumb2__)
#define CLEAR_STICKY_FLAGS "msr APSR_nzcvq, r2\n"
#else
#define CLEAR_STICKY_FLAGS ""
#endif

#ifdef __riscv_32e
#define RISCV_UPPER_NAMES ""
#define RISCV_UPPER_CLOBBERS
#else
#define RISCV_UPPER_NAMES ", a6, a7, t3, t4, t5, t6"
#define RISCV_UPPER_CLOBBERS "a6", "a7", "t3", "t4", "t5", "t6",
#endif

/* At or just below the caller's frame, in a function that is not inlined. */
__attribute__((always_inline)) static inline uintptr_t own_frame(void) {
#ifdef COMPILES_FOR_CORTEX_M
    uintptr_t stack_pointer; /* the frame's address would cost a frame */
    __asm__ volatile("mov %0, sp" : "=r"(stack_pointer));
    return stack_pointer;
#else
    return (uintptr_t)__builtin_frame_address(0);
#endif
}

__attribute__((always_inline)) static inline void wipe_dead_stack(uintptr_t lowest) {
    clear_vector_registers();
#if defined(COMPILES_FOR_CORTEX_M) && defined(__ARM_FEATURE_MVE)
    /* Scalar instructions fill the second cycles of the vector ones. P0 holds predicates, and bits
     * 27 to 31 of FPSCR hold saturation and carries. */
    register uintptr_t start __asm__("r0") = lowest;
    __asm__ volatile("vmov.i32 q0, #0\n movs r2, #0\n"
                     "vmov.i32 q1, #0\n mov r12, sp\n"
                     "vmov.i32 q2, #0\n sub r1, r12, r0\n"
                     "vmov.i32 q3, #0\n" CLEAR_STICKY_FLAGS "vmsr p0, r2\n"
                     "vmrs r3, fpscr\n"
                     "bic r3, r3, #0xF8000000\n"
                     "vmsr fpscr, r3\n"
                     "mov sp, r0\n"
                     "dlstp.8 lr, r1\n"
                     "1: vstrb.8 q0, [r0], #16\n"
                     "letp lr, 1b\n"
                     "mov sp, r12"
                     : "+r"(start)
                     :
                     : "r1", "r2", "r3", "r12", "lr", "d0", "d1", "d2", "d3", "d4", "d5", "d6",
                       "d7", "cc", "memory");
#elif defined(COMPILES_FOR_CORTEX_M)
    register uintptr_t end __asm__("r0") = lowest;
    __asm__ volatile(".syntax unified\n"
                     "movs r1, #0\n movs r2, #0\n movs r3, #0\n mov lr, r1\n" CLEAR_STICKY_FLAGS
                     "mov r12, sp\n"
                     "adds r0, #40\n"
                     "1: push {r1, r2, r3, lr}\n"
                     "push {r1, r2, r3, lr}\n"
                     "cmp sp, r0\n"
                     "bhs 1b\n"
                     "subs r0, #40\n"
                     "2: push {r1, r2}\n" /* the last 8 to 32 bytes */
                     "cmp sp, r0\n"
                     "bhi 2b\n"
                     "mov sp, r12"
                     : "+r"(end)
                     :
                     : "r1", "r2", "r3", "r12", "lr", "cc", "memory");
#elif defined(__riscv)
    register uintptr_t end __asm__("a0") = lowest;
    __asm__ volatile(".irp name, a2, a3, a4, a5, t0, t1, t2" RISCV_UPPER_NAMES "\n"
                     "li \\name, 0\n .endr\n"
                     "mv a1, sp\n"
                     "1: addi sp, sp, -32\n"
                     ".irp at, 0, 4, 8, 12, 16, 20, 24, 28\n sw zero, \\at(sp)\n .endr\n"
                     "bltu a0, sp, 1b\n"
                     "mv sp, a1"
                     :
                     : "r"(end)
                     : "a1", "a2", "a3", "a4", "a5", "t0", "t1", "t2",
                       RISCV_UPPER_CLOBBERS "memory");
#elif defined(__aarch64__)
    /* DC ZVA zeroes a block of 64 bytes at once, where DCZID_EL0 reads 4. It needs normal memory,
     * so bare-metal code, whose MMU may be off, keeps to stores. */
    register uintptr_t next __asm__("x0") = lowest & ~(uintptr_t)63;
    __asm__ volatile(".irp n, 2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17\n mov x\\n, #0\n .endr\n"
                     "mov x1, sp\n"
                     "mov sp, x0\n"
#if defined(__linux__) || defined(__APPLE__)
                     "mrs x2, dczid_el0\n"
                     "cmp x2, #4\n"
                     "b.ne 2f\n"
                     "sub x2, x1, #128\n"
                     "1: dc zva, x0\n"
                     "add x3, x0, #64\n"
                     "dc zva, x3\n"
                     "add x0, x0, #128\n"
                     "cmp x0, x2\n"
                     "b.lo 1b\n"
#endif
                     "2: stp xzr, xzr, [x0], #16\n"
                     "cmp x0, x1\n"
                     "b.lo 2b\n"
                     "mov sp, x1"
                     : "+r"(next)
                     :
                     : "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12",
                       "x13", "x14", "x15", "x16", "x17", "cc", "memory");
#else
    uintptr_t start = lowest & ~(uintptr_t)63;
    __asm__ volatile(".irp name, eax, esi, r8d, r9d, r10d, r11d\n xor %%\\name, %%\\name\n .endr\n"
                     "mov %%rsp, %%rdx\n"
                     "mov %%rsp, %%rcx\n"
                     "sub %%rdi, %%rcx\n"
                     "mov %%rdi, %%rsp\n"
                     "rep stosb\n"
                     "mov %%rdx, %%rsp"
                     : "+D"(start)
                     :
                     : "rax", "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11", "cc", "memory");
#endif
}

#endif

#endif
