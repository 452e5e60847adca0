#include "lib/dwarf/methods.h"

#include <ctype.h>
#include <stdlib.h>

#include "lib/base/text.h"
#include "lib/dwarf/preprocessed.h"

static bool is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

/* The next whole word that is `name`, or NULL. */
static const char *find_word(const char *text, const char *from, const char *name) {
    while ((from = strstr(from, name)) &&
           ((from > text && is_in_name(from[-1])) || is_in_name(from[strlen(name)])))
        from++;
    return from;
}

/* The same, before a parenthesis. */
static const char *find_function(const char *text, const char *from, const char *name) {
    while ((from = find_word(text, from, name)) &&
           from[strlen(name) + strspn(from + strlen(name), " \n")] != '(')
        from++;
    return from;
}

static bool is_declared_for_device(const char *text, const char *name) {
    for (const char *at = text; (at = find_function(text, at, name)); at++) {
        const char *start = at;
        while (start > text && !strchr(";{}", start[-1]))
            start--;
        if (memmem(start, (size_t)(at - start), "device", strlen("device")) ||
            memmem(start, (size_t)(at - start), "constexpr", strlen("constexpr")))
            return true;
    }
    return false;
}

static const char *after_match(const char *open, char close) {
    const char *at = open + 1;
    for (size_t depth = 1; *at && depth > 0; at++)
        depth += (size_t)((*at == *open) - (*at == close));
    return at;
}

/* Those of every function of this name. The caller frees it. */
static char *bodies_of(const char *text, const char *name) {
    char *bodies = text_of("%s", "");
    for (const char *at = text; (at = find_function(text, at, name)); at++) {
        const char *open = after_match(strchr(at, '('), ')');
        open += strcspn(open, "{;),");
        if (*open == '{')
            extend(&bodies, "%.*s", (int)(after_match(open, '}') - open), open);
    }
    return bodies;
}

static bool has_atomic(const char *body) {
    return matches(body, "[Aa]tomic|fetch_(add|sub|and|or|xor|min|max)|compare_exchange");
}

/* Sets is_atomic also where the atomic is in another method that this one calls. */
static void mark_atomic(const char *own_text, const struct part *whole,
                        struct member_function *method) {
    char *const body = bodies_of(own_text, method->name);
    size_t members = 0;
    bool needs_more =
        find_word(body, body, "this") || whole->kind != PART_CLASS || whole->has_hidden_methods;
    method->is_atomic = has_atomic(body);
    for (size_t m = 0; m < whole->method_count; m++)
        if (find_function(body, body, whole->methods[m].name)) {
            char *const called = bodies_of(own_text, whole->methods[m].name);
            method->is_atomic = method->is_atomic || has_atomic(called);
            needs_more = true;
            free(called);
        }
    FOR_PARTS (part, whole) {
        needs_more = needs_more || !*part->name || part->is_vtable;
        if (*part->name && find_word(body, body, part->name))
            members++, method->only_member = part;
    }
    if (!method->is_atomic || needs_more || members != 1)
        method->only_member = NULL;
    free(body);
}

static void mark_all(const char *text, const char *own_text, const struct part *whole) {
    for (size_t m = 0; m < whole->method_count; m++) {
        whole->methods[m].is_host_only = !is_declared_for_device(text, whole->methods[m].name);
        mark_atomic(own_text, whole, &whole->methods[m]);
    }
    FOR_PARTS (part, whole)
        mark_all(text, own_text, part);
}

void mark_methods(const char *preprocessed, const struct part *whole) {
    char *const text = users_text(preprocessed);
    mark_all(preprocessed, has_atomic(text) ? text : "", whole);
    free(text);
}
