#include "driver.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, length) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, length) ((void)0)
#endif

static const uint32_t paint = 0x5AC3A53C;

static __attribute__((aligned(64))) uint8_t memory[DRIVER_MEMORY_BYTES];
static __attribute__((aligned(64))) uint32_t stack[DRIVER_STACK_WORDS + DRIVER_ARGUMENT_WORDS];
static driver_request request;
static driver_reply reply;

typedef struct {
    const uint8_t *next;
    size_t left;
} random_supply;

static random_supply supply;

int driver_generate(void *state, uint8_t *out, size_t length) {
    random_supply *source = state;
    const uint32_t draw = reply.draws++;
    if (draw < DRIVER_LOGGED_DRAWS) {
        reply.draw_lengths[draw] = (uint32_t)length;
    }
    if (length > source->left) {
        return -1;
    }
    /* A failing draw writes too, so that the library has something to wipe. */
    __builtin_memcpy(out, source->next, length);
    source->next += length;
    source->left -= length;
    return draw == request.failing_draw ? request.failure_status : 0;
}

static intptr_t resolve(const driver_argument *argument) {
    if (argument->kind == ARGUMENT_INTEGER) {
        return argument->value;
    }
    if (argument->kind == ARGUMENT_GENERATOR) {
        return (intptr_t)platform_generate;
    }
    uint8_t *start = memory + argument->value;
    ASAN_UNPOISON_MEMORY_REGION(start, argument->length);
    if (argument->kind == ARGUMENT_BUFFER) {
        return (intptr_t)start;
    }
    supply.next = start;
    supply.left = argument->length;
    return (intptr_t)&supply;
}

static intptr_t call(uint32_t *stack_end) {
    intptr_t arguments[DRIVER_ARGUMENTS];
    ASAN_POISON_MEMORY_REGION(memory, request.memory_bytes);
    for (size_t i = 0; i < DRIVER_ARGUMENTS; i++) {
        arguments[i] = resolve(&request.arguments[i]);
    }
    reply.draws = 0;
    const intptr_t result =
        platform_call(driver_functions[request.function], arguments, stack_end, &reply);
    ASAN_UNPOISON_MEMORY_REGION(memory, request.memory_bytes);
    return result;
}

static intptr_t call_on_painted_stack(void) {
    for (size_t i = 0; i < DRIVER_STACK_WORDS; i++) {
        stack[i] = paint;
    }
    const intptr_t result = call(stack + DRIVER_STACK_WORDS);
    uint32_t untouched = 0;
    while (untouched < DRIVER_STACK_WORDS && stack[untouched] == paint) {
        untouched++;
    }
    reply.stack_bytes = 4 * (DRIVER_STACK_WORDS - untouched);
    return result;
}

static void serve(void) {
    __builtin_memset(&reply, 0, sizeof reply);
    intptr_t result = 0;
    for (uint32_t i = 0; i < request.repeats; i++) {
        result = request.reports_stack ? call_on_painted_stack() : call(NULL);
    }
    reply.status = (int32_t)result;
    if (request.returns_text && result != 0) {
        const char *text = (const char *)result;
        for (size_t i = 0; i < DRIVER_TEXT_BYTES && text[i] != 0; i++) {
            reply.text[i] = text[i];
        }
    }
}

/* Between the files' byte order and ours. */
static void order_words(void *words, size_t bytes) {
    for (uint32_t *word = words; __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ && bytes > 0; bytes -= 4) {
        *word = __builtin_bswap32(*word);
        word++;
    }
}

static int send_all(const void *data, size_t length) {
    return platform_send(data, length) == length;
}

int driver_run(void) {
    for (;;) {
        const size_t received = platform_receive(&request, sizeof request);
        if (received != sizeof request) {
            return received != 0;
        }
        order_words(&request, sizeof request);
        if (request.memory_bytes > sizeof memory ||
            platform_receive(memory, request.memory_bytes) != request.memory_bytes) {
            return 1;
        }
        serve();
        const size_t stack_bytes = reply.stack_bytes;
        const uint8_t *deepest = (const uint8_t *)(stack + DRIVER_STACK_WORDS) - stack_bytes;
        order_words(&reply, offsetof(driver_reply, text));
        if (!send_all(&reply, sizeof reply) || !send_all(memory, request.memory_bytes) ||
            !send_all(deepest, stack_bytes)) {
            return 1;
        }
    }
}
