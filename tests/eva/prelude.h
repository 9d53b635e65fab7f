/* Comes before every file that Eva reads, and stands in for what only a compiler understands. */
#include <stdint.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */
#define __builtin_memcpy memcpy
#define __builtin_memset memset
/* Without `volatile`, the library's inline assembly is empty, and only hides a value. */
#define __asm__(...)
/* NOLINTEND(bugprone-reserved-identifier) */

/* The one conversion that is meant to wrap. Anywhere else, a wrap is an alarm. */
/*@ assigns \result \from value; */
static inline uint32_t ct_sign_mask(uint32_t value);
