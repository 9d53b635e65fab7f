/* Routines on two shares, at [r0] and [r0, #4]. Each but `sound` has one fault. */
    .syntax unified
    .thumb

    .macro routine name
    .text
    .global leakage_\name
    .type leakage_\name, %function
leakage_\name:
    ldr r1, [r0]
    ldr r3, [r0, #8]
    .endm

    .macro end
    movs r0, #0
    bx lr
    .endm

    routine sound
    ldr r2, [r0, #4]
    end

    routine value
    ldr r2, [r0, #4]
    eor r3, r1, r2
    end

    routine register
    ldr r1, [r0, #4]
    end

    routine fpu
    ldr r2, [r0, #4]
    vmov s5, r1
    vmov s5, r2
    end

    routine read_bus
    ldr r1, [r0]
    str r3, [sp, #-4]
    ldr r2, [r0, #4]
    end

    routine write_bus
    ldr r2, [r0, #4]
    ldr r3, [r0, #8]
    str r1, [sp, #-4]
    ldr r3, [r0, #8]
    str r2, [sp, #-8]
    end

    routine turn
    ldr r2, [r0, #4]
    str r1, [sp, #-4]
    end

    routine memory
    ldr r2, [r0, #4]
    str r2, [r0]
    end

    routine halves
    ldr r2, [r0, #4]
    pkhbt r3, r1, r2, lsl #16
    end

    routine rare_branch
    ldr r2, [r0, #4]
    cmp r1, #77
    it eq
    moveq r3, #1
    end

    routine unknown
    rbit r3, r1
    end

    routine branch
    ldr r2, [r0, #4]
    cmp r1, r2
    beq 1f
    nop
1:  end

    routine address
    ldr r2, [r0, #4]
    eors r2, r1
    uxtb r2, r2
    ldrb r2, [r0, r2]
    end
