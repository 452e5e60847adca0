/* What the cmocka tests share. */
#ifndef COALESCE_TESTS_SUPPORT_H
#define COALESCE_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef skip /* the name of one of our types */

#include "lib/base/cleanup.h"
#include "lib/base/files.h"
#include "lib/base/text.h"
#include "lib/csv/row.h"
#include "tests/dice.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_has(text, part)                                                                     \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("'%s' is not in:\n%s", part, text);                                           \
    } while (0)

struct outcome {
    int status; /* -1 after a crash */
    char text[1 << 14];
};

/* Runs code that may end the program in a child, and collects all that it prints. */
struct outcome in_child(void (*body)(const void *), const void *argument);

/* A path in the scratch folder, with no file at it. */
struct phrase fresh_path(const char *name);

/* A timed row of an experiment that the product does not have. */
struct row made_up_row(const char *variant, const char *baselines, size_t n, double ms);

#endif
