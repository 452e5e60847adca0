/* Exit statuses, messages, and allocation that cannot come back empty. */
#ifndef COALESCE_LIB_BASE_FAIL_H
#define COALESCE_LIB_BASE_FAIL_H

#include <stddef.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum exit_status { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_BAD_INPUT = 2, EXIT_INTERRUPTED = 130 };

/* Both print one line to standard error, after the program's name. */
PRINTF_LIKE(1) void notice(const char *format, ...);
PRINTF_LIKE(2) _Noreturn void die(enum exit_status status, const char *format, ...);

_Noreturn void die_out_of_memory(void);

/* Zeroed memory. */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);

/* Makes room for one more item in an array that holds `count` and has grown only this way. */
__attribute__((returns_nonnull)) void *with_room(void *array, size_t count, size_t size);

/* The count goes up after the item is made, so that the item may mention it. */
#define APPEND(array, count, ...)                                                                  \
    ((array) = with_room(array, count, sizeof *(array)), (array)[count] = (__VA_ARGS__), (count)++)

#endif
