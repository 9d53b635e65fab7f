/* The words in which stubs say what a routine needs and what it leaves. A `need` that may fail is
 * an alarm. */
#ifndef RINGMUL_TESTS_EVA_STUBS_H
#define RINGMUL_TESTS_EVA_STUBS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __FRAMAC__
#include <__fc_builtin.h>
#else
int Frama_C_interval(int min, int max);
int Frama_C_interval_split(int min, int max);
long long Frama_C_abstract_min(long long value);
long long Frama_C_abstract_max(long long value);
#endif

/* Eva follows each value apart. */
#define each_of Frama_C_interval_split

typedef struct {
    int32_t low, high;
} range;

void need(int condition);
void need_to_read(const void *bytes, size_t length);
void need_to_write(void *bytes, size_t length);
void need_apart(const void *a, size_t a_length, const void *b, size_t b_length);
void need_within_a_clause(int found);
void need_coefficients(const int16_t *a, size_t count, int32_t low, int32_t high);
/* Nothing has written to them since leave_undefined. */
void need_untouched(const int16_t *a, size_t count);

/* What Eva knows of all the coefficients, which must be initialised. */
range range_of(const int16_t *a, size_t count);
int is_within(range values, int32_t low, int32_t high);

void leave_bytes(void *bytes, size_t length);
void leave_undefined(void *bytes, size_t length);
void leave_coefficients(int16_t *a, size_t count, int32_t low, int32_t high);

/* Eva prints this, which shows that a case was followed to its end. */
void Frama_C_show_each_reached(const char *function, int status);

#endif
