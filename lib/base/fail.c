#include "lib/base/fail.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void print_message(const char *format, va_list arguments) {
    fflush(stdout); /* in a log that has both streams, a message must not cut into a line */
    fprintf(stderr, "%s: ", program_invocation_short_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void notice(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
}

void die(enum exit_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    exit((int)status);
}

void die_out_of_memory(void) {
    die(EXIT_FAILED, "out of host memory: close other programs, or use smaller input");
}

static void *checked(void *memory) {
    if (!memory)
        die_out_of_memory();
    return memory;
}

void *allocate(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size));
}

void *with_room(void *array, size_t count, size_t size) {
    const int is_full = (count & (count - 1)) == 0;
    return checked(is_full ? reallocarray(array, count ? 2 * count : 1, size) : array);
}
