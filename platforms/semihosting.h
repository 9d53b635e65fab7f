/* The driver on an emulated board, whose files are the emulator's. */
#ifndef RINGMUL_PLATFORMS_SEMIHOSTING_H
#define RINGMUL_PLATFORMS_SEMIHOSTING_H

#include "driver.h"

/* The board's trap into the emulator. */
uint32_t semihost(uint32_t operation, const uint32_t *arguments);

/* Both stop the emulator: one with driver_run's status, the other with that of a fault. */
void semihosting_serve(void);
void semihosting_fault(void);

/* The value that saved register `index` has before a call, and must have after it. */
static inline uint32_t canary(uint32_t index) {
    return 0x9E3779B9U * (index + 1);
}

/* Where a call runs whose stack is not to be reported. */
extern uint32_t unmeasured_stack[DRIVER_STACK_WORDS + DRIVER_ARGUMENT_WORDS];

#endif
