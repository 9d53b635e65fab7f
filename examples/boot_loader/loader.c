/* Starts the image in flash if its signature is valid. */
#include "program.h"

#include <ringmul/mldsa.h>

#define VTOR (*(volatile uintptr_t *)0xE000ED08)
#define CPACR (*(volatile uint32_t *)0xE000ED88)

/* The key is part of the loader. Never read it from flash that may be blank: anyone can sign for a
 * public key that is all zeros or all ones. */
static const uint8_t public_key[] = {
#include "public_key.inc"
};
_Static_assert(sizeof public_key == RINGMUL_MLDSA65_PUBLIC_KEY_BYTES,
               "PUBLIC_KEY must hold a raw ML-DSA-65 public key");

extern const uint8_t image_start[], image_end[], image_signature[];

/* Its own frame, so that no floating-point register is touched before the FPU is on. */
__attribute__((noinline)) static void verify_and_start(void) {
    const size_t length = (uintptr_t)image_end - (uintptr_t)image_start;
    if (ringmul_mldsa65_verify(image_signature, RINGMUL_MLDSA65_SIGNATURE_BYTES, image_start,
                               length, NULL, 0, public_key) != RINGMUL_OK) {
        stop("The image is refused.", 0);
    }
    const vector_table *image = (const vector_table *)(uintptr_t)image_start;
    VTOR = (uintptr_t)image;
    __asm__ volatile("dsb; isb; msr msp, %0; bx %1"
                     :
                     : "r"(image->stack_pointer), "r"(image->handlers[0])
                     : "memory");
}

void reset(void) {
#if defined(__ARM_FP) || defined(__ARM_FEATURE_MVE)
    CPACR |= 0xFU << 20;
    __asm__ volatile("dsb; isb" ::: "memory");
#endif
    verify_and_start();
}
