#include "base/memory.h"
#include "base/registers.h"

#include <ringmul/common.h>

void ringmul_wipe(void *memory, size_t length) {
#ifdef __GNUC__
    fill_bytes(memory, 0, length);
    /* The compiler must assume that this reads the zeros, even across link-time optimisation. */
    __asm__ volatile("" : : "r"(memory) : "memory");
#else
    for (volatile uint8_t *byte = memory; length > 0; length--) {
        *byte++ = 0;
    }
#endif
#if defined(__x86_64__) || defined(__aarch64__)
    clear_vector_registers(); /* a caller's own copies of a secret pass through them */
#endif
}
