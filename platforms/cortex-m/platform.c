/* The driver on QEMU's MPS2 and MPS3 boards. */
#include "../semihosting.h"

/* r4-r11, then s16-s31 where they exist. */
enum { CORE_SAVED = 8, FIRST_CORE_SAVED = 4, FIRST_FLOAT_BIT = 16, STACK_POINTER_BIT = 13 };
#if defined(__ARM_FP) || defined(__ARM_FEATURE_MVE)
#define FLOAT_SAVED 16
#else
#define FLOAT_SAVED 0
#endif

/* Shared with call.S. */
typedef struct {
    uint32_t *stack_pointer;
    uint32_t registers[CORE_SAVED + FLOAT_SAVED];
    uint32_t scratch[18]; /* s0-s15, FPSCR and P0 after the call, where they exist */
} saved_state;

/* r1-r3, r12, lr, APSR and r0 after the call. */
enum { CORE_SCRATCH = 7 };
__attribute__((used)) uint32_t core_registers_left[CORE_SCRATCH];

void call_with_state(driver_function function, const intptr_t *arguments, saved_state *state);
void reset(void);

extern uint32_t driver_stack_end[];

intptr_t platform_call(driver_function function, const intptr_t arguments[DRIVER_ARGUMENTS],
                       uint32_t *stack_end, driver_reply *reply) {
    /* All but four arguments go on the stack, which leaves it aligned to 8 bytes and no more. */
    uint32_t *const stack_pointer =
        (stack_end ? stack_end : unmeasured_stack + DRIVER_STACK_WORDS) - 2;
    for (size_t i = 4; i < DRIVER_ARGUMENTS; i++) {
        stack_pointer[i - 4] = (uint32_t)arguments[i];
    }

    saved_state state = {stack_pointer, {0}, {0}};
    for (uint32_t i = 0; i < CORE_SAVED + FLOAT_SAVED; i++) {
        state.registers[i] = canary(i);
    }
    call_with_state(function, arguments, &state);
    for (uint32_t i = 0; i < CORE_SAVED + FLOAT_SAVED; i++) {
        const uint32_t bit =
            i < CORE_SAVED ? FIRST_CORE_SAVED + i : FIRST_FLOAT_BIT + i - CORE_SAVED;
        reply->damaged_registers |= (uint32_t)(state.registers[i] != canary(i)) << bit;
    }
    reply->damaged_registers |= (uint32_t)(state.stack_pointer != stack_pointer)
                                << STACK_POINTER_BIT;
    __builtin_memcpy(reply->registers, state.scratch, sizeof state.scratch);
    __builtin_memcpy(reply->registers + sizeof state.scratch, core_registers_left,
                     sizeof core_registers_left);
    return (intptr_t)core_registers_left[CORE_SCRATCH - 1];
}

void reset(void) {
#if FLOAT_SAVED
    *(volatile uint32_t *)0xE000ED88 |= 0xFU << 20; /* CPACR: turns the FPU and Helium on */
    __asm__ volatile("dsb; isb" ::: "memory");
#endif
    semihosting_serve();
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack_pointer;
    driver_function handlers[7];
} vectors = {driver_stack_end,
             {reset, semihosting_fault, semihosting_fault, semihosting_fault, semihosting_fault,
              semihosting_fault, semihosting_fault}};
