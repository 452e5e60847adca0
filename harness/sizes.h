/* Sizes on a command line. Bad ones end the program. */
#ifndef COALESCE_HARNESS_SIZES_H
#define COALESCE_HARNESS_SIZES_H

#include <stddef.h>

/* So that n times any record's bytes, several times over, fits 64 bits. */
#define LARGEST_SIZE ((size_t)1 << 48)

/* 1000003, 6M (6,000,000) or 2^20. */
size_t parse_size(const char *option, const char *text);

/* Adds a list such as 1000003,6M,2^20..2^26 to `sizes`. A range doubles; repeats are dropped. */
void parse_sizes(const char *option, const char *text, size_t **sizes, size_t *count);

#endif
