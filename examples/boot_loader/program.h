/* What the loader and the application share: a vector table, and a debugger to report to. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include <stdint.h>

extern uint8_t stack_end[];

void reset(void);

static void ask_debugger(uintptr_t request, uintptr_t argument) {
    register uintptr_t first __asm__("r0") = request;
    register uintptr_t second __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(first) : "r"(second) : "memory");
}

/* Prints a line, and stops the emulator with status 0 or 1. */
__attribute__((noreturn)) static void stop(const char *line, int succeeded) {
    enum { WRITE = 4, EXIT = 0x18, FINISHED = 0x20026, FAILED = 0x20023 };
    ask_debugger(WRITE, (uintptr_t)line);
    ask_debugger(WRITE, (uintptr_t)"\n");
    for (;;) {
        ask_debugger(EXIT, succeeded ? FINISHED : FAILED);
    }
}

static void fault(void) {
    stop("fault", 0);
}

typedef struct {
    uint8_t *stack_pointer;
    void (*handlers[3])(void);
} vector_table;

__attribute__((section(".vectors"), used)) static const vector_table vectors = {
    stack_end, {reset, fault, fault}};

#endif
