/* Any Cortex-M3 or later under a debugger with semihosting, QEMU included. */
#include "board.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CCR (*(volatile uint32_t *)0xE000ED14)
#define CLIDR (*(volatile uint32_t *)0xE000ED78)
#define CCSIDR (*(volatile uint32_t *)0xE000ED80)
#define CSSELR (*(volatile uint32_t *)0xE000ED84)
#define ICIALLU (*(volatile uint32_t *)0xE000EF50)
#define DCISW (*(volatile uint32_t *)0xE000EF60)
#define CPACR (*(volatile uint32_t *)0xE000ED88)
#define DEMCR (*(volatile uint32_t *)0xE000EDFC)
#define DWT_CTRL (*(volatile uint32_t *)0xE0001000)
#define DWT_CYCCNT (*(volatile uint32_t *)0xE0001004)
#define DWT_LAR (*(volatile uint32_t *)0xE0001FB0)

extern uint8_t data_image[], data_start[], data_end[], end[], stack_end[];

void initialise_monitor_handles(void);
void board_reset(void);
int main(void);

/* Borrows the debugging host's generator. A product must call its hardware generator here. */
int board_random(void *state, uint8_t *out, size_t length) {
    (void)state;
    FILE *source = fopen("/dev/urandom", "rb");
    if (!source) {
        return -1;
    }
    const int unbuffered = setvbuf(source, NULL, _IONBF, 0) == 0; /* leaves no copy on the heap */
    const int filled = unbuffered && fread(out, 1, length, source) == length;
    return fclose(source) == 0 && filled ? 0 : -1;
}

uint32_t board_cycles(void) {
    return DWT_CYCCNT;
}

static void synchronise(void) {
    __asm__ volatile("dsb; isb" ::: "memory");
}

/* A cache holds junk after reset, so each line is invalidated by its set and way. */
static void invalidate_data_cache(void) {
    CSSELR = 0;
    synchronise();
    const uint32_t shape = CCSIDR;
    const uint32_t last_set = shape >> 13 & 0x7FFF;
    const uint32_t last_way = shape >> 3 & 0x3FF;
    const uint32_t set_shift = (shape & 7) + 4;
    const int way_shift = __builtin_clz(last_way | 1);
    for (uint32_t set = 0; set <= last_set; set++) {
        for (uint32_t way = 0; way <= last_way; way++) {
            DCISW = way << way_shift | set << set_shift;
        }
    }
}

/* All of these are off after reset. Without the loop cache, a Cortex-M55 or M85 pays for a branch
 * in every turn of a kernel's loop. A core ignores the bits of what it lacks. */
static void turn_caches_on(void) {
    enum { HAS_INSTRUCTION_CACHE = 1, HAS_DATA_CACHE = 2 };
    enum { DATA = 1 << 16, INSTRUCTIONS = 1 << 17, PREDICTION = 1 << 18, LOOPS = 1 << 19 };
    uint32_t wanted = PREDICTION | LOOPS;
    if (CLIDR & HAS_INSTRUCTION_CACHE) {
        ICIALLU = 0;
        wanted |= INSTRUCTIONS;
    }
    if ((CLIDR & HAS_DATA_CACHE) && !(CCR & DATA)) { /* a boot loader may have left data in it */
        invalidate_data_cache();
        wanted |= DATA;
    }
    synchronise();
    CCR |= wanted;
    synchronise();
}

void board_reset(void) {
#if defined(__ARM_FP) || defined(__ARM_FEATURE_MVE)
    CPACR |= 0xFU << 20; /* turns the FPU and Helium on */
    synchronise();
#endif
    turn_caches_on();
    DEMCR |= 1U << 24;    /* powers the trace unit */
    DWT_LAR = 0xC5ACCE55; /* unlocks it, on a Cortex-M7 */
    DWT_CTRL |= 1U;       /* starts the counter */

    memcpy(data_start, data_image, (uintptr_t)data_end - (uintptr_t)data_start);
    memset(data_end, 0, (uintptr_t)end - (uintptr_t)data_end);
    initialise_monitor_handles();
    const int status = main();
    _Exit(fflush(stdout) == 0 ? status : EXIT_FAILURE);
}

static void fault(void) {
    _Exit(EXIT_FAILURE);
}

__attribute__((section(".vectors"), used)) static const struct {
    uint8_t *stack_pointer;
    void (*handlers[7])(void);
} vectors = {stack_end, {board_reset, fault, fault, fault, fault, fault, fault}};
