/* The only libc functions in use. Compilers expect them even where there is no <string.h>. */
#ifndef RINGMUL_BASE_MEMORY_H
#define RINGMUL_BASE_MEMORY_H

#include <stddef.h>

#ifdef __GNUC__
#define copy_bytes __builtin_memcpy
#define fill_bytes __builtin_memset
/* Keeps a large frame out of its caller's, so that consecutive steps share stack. */
#define OWN_FRAME __attribute__((noinline))
#define MAY_BE_UNUSED __attribute__((unused))
/* For a few instructions that even -Os should not turn into a call. */
#define ALWAYS_INLINE __attribute__((always_inline)) static inline
/* Completes all stores so far. Between steps, it keeps a compiler from merging them until it runs
 * out of registers and spills secrets. */
#define KEEP_IN_MEMORY() __asm__ volatile("" : : : "memory")
#else
#include <string.h>
#define copy_bytes memcpy
#define fill_bytes memset
#define OWN_FRAME
#define ALWAYS_INLINE static inline
#define MAY_BE_UNUSED
#define KEEP_IN_MEMORY() ((void)0)
#endif

#endif
