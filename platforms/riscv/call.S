/* What C cannot say: reset, a call with chosen registers, a hostile callback, and semihosting. */
#define SAVED s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
#define SCRATCH_BUT_RESULT a1, a2, a3, a4, a5, a6, a7, t0, t1, t2, t3, t4, t5, t6

    .macro function name, section=.text
    .section \section, "ax"
    .balign 16
    .global \name
    .type \name, @function
\name:
    .endm

/* Loads or stores registers at consecutive words, from `start` bytes past `base`. */
    .macro each instruction, base, start, registers:vararg
    .set offset, \start
    .irp register, \registers
    \instruction \register, offset(\base)
    .set offset, offset + 4
    .endr
    .endm

    .bss
    .balign 4
caller_stack_pointer:
    .space 4

    function reset, .reset
    la sp, driver_stack_end
    la t0, trap
    .insn i 0x73, 1, x0, t0, 0x305 /* csrw mtvec, t0, which needs no Zicsr in -march */
    j semihosting_serve

    .balign 4
trap:
    la sp, driver_stack_end
    j semihosting_fault

/* a0: function, a1: arguments, a2: saved_state, which is loaded before the call and stored after. */
    function call_with_state
    addi sp, sp, -64
    each sw, sp, 0, a2, ra, SAVED
    sw sp, caller_stack_pointer, t0
    each lw, a2, 0, sp, SAVED
    mv ra, a0
    mv a7, a1
    each lw, a7, 0, a0, a1, a2, a3, a4, a5, a6, a7
    .irp register, t0, t1, t2, t3, t4, t5, t6
    li \register, 0
    .endr
    jalr ra
    lw ra, caller_stack_pointer
    lw ra, 0(ra)
    each sw, ra, 0, sp, SAVED, a0, SCRATCH_BUT_RESULT
    lw sp, caller_stack_pointer
    each lw, sp, 4, ra, SAVED
    addi sp, sp, 64
    ret

/* Leaves junk in every register that a callee may change. */
    function platform_generate
    addi sp, sp, -16
    sw ra, 0(sp)
    call driver_generate
    .irp register, SCRATCH_BUT_RESULT
    li \register, -0x22
    .endr
    lw ra, 0(sp)
    addi sp, sp, 16
    ret

/* The emulator looks for these three instructions, uncompressed and in one page. */
    function semihost
    .option norvc
    slli zero, zero, 0x1F
    ebreak
    srai zero, zero, 7
    ret
