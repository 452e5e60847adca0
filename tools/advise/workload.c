#include "tools/advise/workload.h"

#include <stdlib.h>

#include "harness/sizes.h"
#include "lib/base/program.h"
#include "lib/base/text.h"

static char *trimmed(char *text) {
    text += strspn(text, " ");
    for (size_t length = strlen(text); length > 0 && text[length - 1] == ' ';)
        text[--length] = '\0';
    return text;
}

/* strsep at a comma, but for one in m(1,2). */
static char *next_member(char **list) {
    char *const first = *list, *end = first;
    for (bool is_inside = false; *end && (*end != ',' || is_inside); end++)
        is_inside = *end == '(' || (is_inside && *end != ')');
    *list = *end ? end + 1 : NULL;
    *end = '\0';
    return first;
}

static void set_order(struct kernel *kernel, const char *value) {
    const char near[] = "near:";
    if (strncmp(value, near, strlen(near)) == 0) {
        kernel->order = ORDER_LOCAL;
        kernel->window = parse_size("order=near:N", value + strlen(near));
    } else {
        kernel->order =
            choice_of("order", value, (const char *[]){"sequential", "near:N", "random", NULL});
    }
}

static unsigned parse_multiply_adds(const char *value) {
    char *end = NULL;
    const unsigned long count = strtoul(value, &end, 10);
    if (end == value || *end || count > MOST_MULTIPLY_ADDS)
        die(EXIT_BAD_INPUT, "fma takes a whole number from 0 to %d, not '%s'", MOST_MULTIPLY_ADDS,
            value);
    return (unsigned)count;
}

static void apply_setting(struct kernel *kernel, const struct record *record, char *setting) {
    enum { READ, WRITE, ORDER, FMA, WEIGHT };
    const char *const keys[] = {"read", "write", "order", "fma", "weight", NULL};
    const int key = choice_of("a kernel's setting", trimmed(strsep(&setting, "=")), keys);
    char *value = trimmed(setting ? setting : (char[]){""}), *end = NULL;
    if (key == ORDER) {
        set_order(kernel, value);
    } else if (key == FMA) {
        kernel->usage.multiply_adds = parse_multiply_adds(value);
    } else if (key == WEIGHT) {
        kernel->weight = strtod(value, &end);
        if (*end || !(kernel->weight > 0 && kernel->weight < 1e12))
            die(EXIT_BAD_INPUT, "weight takes a number above 0, such as 0.3, not '%s'", value);
    } else {
        for (char *name; value && (name = trimmed(next_member(&value)));)
            if (*name)
                mark_member(record, name, key == READ ? USE_READ : USE_WRITE, &kernel->usage);
    }
}

static void check_name(const struct workload *workload, const char *name) {
    const char *const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
    if (!*name || name[strspn(name, allowed)] || strlen(name) > 64)
        die(EXIT_BAD_INPUT,
            "--kernel starts with a name of up to 64 letters, digits, _ - or . and a "
            "colon, as in 'cull:read=position'; not '%s'",
            name);
    bool taken = false;
    for (size_t k = 0; k < workload->count; k++)
        taken = taken || same(workload->kernels[k].name, name);
    if (taken)
        die(EXIT_BAD_INPUT, "the kernel name '%s' is taken; choose another", name);
}

static void add_kernel(struct workload *workload, const struct record *record, const char *text) {
    char *rest = text_of("%s", text); /* the name stays in it */
    struct kernel kernel = {.name = trimmed(strsep(&rest, ":")), .weight = 1};
    check_name(workload, kernel.name);
    for (char *setting; (setting = strsep(&rest, ";"));)
        if (*trimmed(setting))
            apply_setting(&kernel, record, setting);
    if (memcmp(kernel.usage.fields, (struct usage){0}.fields, sizeof kernel.usage.fields) == 0)
        die(EXIT_BAD_INPUT, "the kernel '%s' touches nothing; add read=MEMBERS or write=MEMBERS",
            kernel.name);
    workload->kernels[workload->count++] = kernel;
}

struct workload parse_workload(const struct record *record, const char *const texts[], size_t count,
                               size_t n) {
    struct workload workload = {.n = n};
    for (size_t k = 0; k < count; k++)
        add_kernel(&workload, record, texts[k]);
    return workload;
}

struct pass pass_of_kernel(const struct kernel *kernel, const struct coalesce_layout *layout,
                           size_t n) {
    const size_t cached_bytes = (size_t)4 << 20; /* the smallest L2 of a GPU that this runs on */
    return (struct pass){.layout = layout,
                         .usage = &kernel->usage,
                         .n = n,
                         .random = kernel->order != ORDER_SEQUENTIAL,
                         .nearby = kernel->order == ORDER_LOCAL &&
                                   kernel->window <=
                                       cached_bytes / at_least(coalesce_record_bytes(layout), 1)};
}
