/* What C cannot say: a call with chosen registers, a hostile callback, and semihosting.
 * The core instructions are Thumb-1, for every Cortex-M. */
    .syntax unified
    .thumb

#if defined(__ARM_FP) || defined(__ARM_FEATURE_MVE)
#define WITH_FLOAT(...) __VA_ARGS__
#else
#define WITH_FLOAT(...)
#endif

#ifdef __ARM_FEATURE_MVE
#define WITH_HELIUM(...) __VA_ARGS__
#else
#define WITH_HELIUM(...)
#endif

    .macro function name
    .text
    .balign 4
    .global \name
    .type \name, %function
\name:
    .endm

    .set JUNK, 0xFFFFFFDE

    .bss
    .balign 4
caller_stack_pointer:
    .space 4

    .macro high_to_low
    mov r4, r8
    mov r5, r9
    mov r6, r10
    mov r7, r11
    .endm

    .macro low_to_high
    mov r8, r4
    mov r9, r5
    mov r10, r6
    mov r11, r7
    .endm

/* Junk in the flags and in s0-s15 and P0, from r1. */
    .macro spoil_state
#ifdef __ARM_FEATURE_DSP
    msr APSR_nzcvqg, r1
#else
    msr APSR_nzcvq, r1
#endif
    .irp register, d0, d1, d2, d3, d4, d5, d6, d7
    WITH_FLOAT(vmov \register, r1, r1)
    .endr
    WITH_HELIUM(vmsr p0, r1)
    .endm

/* r0: function, r1: arguments, r2: saved_state, which is loaded before the call and stored after.
 * The lab cuts its traces at the call instruction here. */
    function call_with_state
    push {r4-r7, lr}
    high_to_low
    push {r4-r7}
    WITH_FLOAT(vpush {d8-d15})
    push {r2}
    ldr r3, =caller_stack_pointer
    mov r4, sp
    str r4, [r3]
    mov r12, r0
    mov r0, r1
    ldr r1, =JUNK
    spoil_state
    adds r1, r2, #4
    adds r1, #16
    ldmia r1!, {r4-r7}
    low_to_high
    WITH_FLOAT(vldmia r1, {d8-d15})
    ldmia r2!, {r3-r7}
    mov sp, r3
    ldmia r0, {r0-r3}
    blx r12

    /* The flags must last until they are read, and the dead stack must stay as it is. So r0 waits
     * in the place of the fifth argument. */
    str r0, [sp]
    ldr r0, =core_registers_left
    stmia r0!, {r1-r3}
    mov r1, r12
    mov r2, lr
    mrs r3, APSR
    stmia r0!, {r1-r3}
    ldr r1, [sp]
    str r1, [r0]
    mov r3, sp
    ldr r1, =caller_stack_pointer
    ldr r1, [r1]
    mov sp, r1
    pop {r2}
    stmia r2!, {r3-r7}
    high_to_low
    stmia r2!, {r4-r7}
    WITH_FLOAT(vstmia r2!, {d8-d15})
    WITH_FLOAT(vstmia r2!, {d0-d7})
    WITH_FLOAT(vmrs r1, fpscr)
    WITH_FLOAT(stmia r2!, {r1})
    WITH_HELIUM(vmrs r1, p0)
    WITH_HELIUM(str r1, [r2])
    WITH_FLOAT(vpop {d8-d15})
    pop {r4-r7}
    low_to_high
    pop {r4-r7, pc}

/* Leaves junk in every register that a callee may change: r1-r3, r12, lr, flags, s0-s15, P0. */
    function platform_generate
    push {r4, lr}
    bl driver_generate
    ldr r1, =JUNK
    mov r2, r1
    mov r3, r1
    mov r12, r1
    mov lr, r1
    spoil_state
    pop {r4, pc}
    .ltorg

    function semihost
    bkpt 0xAB
    bx lr
