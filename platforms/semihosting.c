#include "semihosting.h"

enum { SYS_OPEN = 0x01, SYS_WRITE = 0x05, SYS_READ = 0x06, SYS_EXIT_EXTENDED = 0x20 };
enum { MODE_READ_BINARY = 1, MODE_WRITE_BINARY = 5, APPLICATION_EXIT = 0x20026 };
enum { FAULT_STATUS = 99 };

__attribute__((aligned(64))) uint32_t unmeasured_stack[DRIVER_STACK_WORDS + DRIVER_ARGUMENT_WORDS];
static uint32_t requests;
static uint32_t replies;

static uint32_t open_file(const char *name, uint32_t name_length, uint32_t mode) {
    const uint32_t arguments[] = {(uint32_t)name, mode, name_length};
    return semihost(SYS_OPEN, arguments);
}

static size_t transfer(uint32_t operation, uint32_t file, const void *data, size_t length) {
    const uint32_t arguments[] = {file, (uint32_t)data, length};
    return length - semihost(operation, arguments);
}

static void stop(int status) {
    const uint32_t arguments[] = {APPLICATION_EXIT, (uint32_t)status};
    semihost(SYS_EXIT_EXTENDED, arguments);
}

size_t platform_receive(void *data, size_t length) {
    return transfer(SYS_READ, requests, data, length);
}

size_t platform_send(const void *data, size_t length) {
    return transfer(SYS_WRITE, replies, data, length);
}

void semihosting_serve(void) {
    requests = open_file("requests", sizeof "requests" - 1, MODE_READ_BINARY);
    replies = open_file("replies", sizeof "replies" - 1, MODE_WRITE_BINARY);
    stop(driver_run());
}

void semihosting_fault(void) {
    stop(FAULT_STATUS);
}
