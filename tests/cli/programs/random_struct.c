/* random_struct SEED: prints a C header with a random `struct subject`, and a macro SCALARS(X) that
 * names each scalar, for the compiler's own offsetof to be asked about. STATEMENTS is random C++ on
 * the records i and j of `p`. */
#include <stdlib.h>

#include "lib/base/files.h"
#include "lib/base/text.h"
#include "tests/dice.h"

struct type {
    const char *name;
    const char *paths[256]; /* what follows a member's name */
    size_t count;
    bool is_number[256], is_packed;
};

static struct type types[32];
static size_t type_count;
static uint64_t dice;

/* nvcc and gcc disagree about an aligned member of a packed struct, so there is none. */
static void add_member(struct type *whole, unsigned number, bool packed) {
    const struct type *const type =
        &types[roll(&dice, 3) ? roll(&dice, (unsigned)type_count) : type_count - 1];
    const unsigned rank = roll(&dice, 3) ? 0 : 1 + roll(&dice, 2);
    const unsigned rows = rank > 0 ? 1 + roll(&dice, 3) : 1,
                   across = rank > 1 ? 1 + roll(&dice, 3) : 1;
    if (whole->count + type->count * rows * across > 100)
        return;
    printf("    %s m%u%s%s%s;\n", type->name, number, rank > 0 ? phrase("[%u]", rows).text : "",
           rank > 1 ? phrase("[%u]", across).text : "",
           roll(&dice, 10) || packed ? "" : " __attribute__((aligned(16)))");
    for (size_t k = 0; k < type->count * rows * across; k++)
        whole->is_number[whole->count + k] = type->is_number[k % type->count];
    for (size_t k = 0; k < type->count * rows * across; k++)
        whole->paths[whole->count++] = text_of(
            ".m%u%s%s%s", number, rank > 0 ? phrase("[%zu]", k / type->count / across).text : "",
            rank > 1 ? phrase("[%zu]", k / type->count % across).text : "",
            type->paths[k % type->count]);
}

static void add_struct(const char *name, unsigned members) {
    struct type whole = {.name = name, .paths = {".first"}, .count = 1, .is_number = {true}};
    const bool packed = whole.is_packed = roll(&dice, 3) == 0;
    printf("%s%s {\n    char first;\n", packed ? "#pragma pack(push, 1)\n" : "", name);
    for (unsigned m = 0; m < members; m++)
        add_member(&whole, m, packed);
    printf("};\n%s", packed ? "#pragma pack(pop)\n" : "");
    types[type_count++] = whole;
}

/* With its indices as expressions that no compiler can work out. */
static struct phrase random_number(const struct type *subject) {
    unsigned k = roll(&dice, (unsigned)subject->count);
    while (!subject->is_number[k])
        k--;
    struct phrase path = {""};
    for (const char *c = subject->paths[k] + 1; *c; c++)
        path = phrase("%s%s%c", path.text, *c == ']' && roll(&dice, 2) ? " + zero" : "", *c);
    return path;
}

static void print_statement(const struct type *subject) {
    const struct phrase a = random_number(subject), b = random_number(subject);
    /* A reference to a wider member of a packed struct is undefined on the raw pointer too. */
    const struct phrase member =
        subject->is_packed ? phrase("first") : phrase("%.*s", (int)strcspn(a.text, "."), a.text);
    switch (roll(&dice, 14)) {
    case 0: printf("p[i].%s = (int)p[j].%s & 63;", a.text, b.text); break;
    case 1: printf("p[i].%s += (int)(p[i].%s + 1) & 7;", a.text, b.text); break;
    case 2: printf("(p + j)->%s++;", a.text); break;
    case 3: printf("p[i] = p[j];"); break;
    case 4: printf("std::swap(p[i], p[j]);"); break;
    case 5: printf("{ auto &r = p[i]; r.%s = 9; r.%s += 1; }", a.text, b.text); break;
    case 6: printf("{ subject copy = p[i]; copy.%s = 5; p[j] = copy; }", a.text); break;
    case 7: printf("(&p[i] + (j - i))[0].%s = &p[i] - p > j;", a.text); break;
    case 8: printf("if (p[i].%s < p[j].%s) (*(p + i)).first ^= 3;", a.text, b.text); break;
    case 9:
        printf("{ auto &m = p[i].%s; p[j] = p[i]; m = p[(j + 1) %% n].%s; }", member.text,
               member.text);
        break;
    case 10:
        printf("std::reverse(p + std::min(i, j), p + std::min(std::min(i, j) + 4, n));");
        break;
    case 11:
        printf("p[i].first ^= (&p[i] < p + j) + 2 * (&p[j] == p + i) + 4 * (p + 0 == nullptr);");
        break;
    case 12: printf("[](auto &r) { r.%s = 2; }(p[j]);", a.text); break;
    default: printf("p[i].%s = p[j].%s;", member.text, member.text);
    }
}

int main(int argc, char **argv) {
    dice = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
    puts("#pragma once\n#include <stdbool.h>\n#include <stdint.h>\n"
         "enum colour { RED, GREEN };\ntypedef double real;");
    const char *const scalars[] = {"char", "uint8_t", "short",  "unsigned",   "float",
                                   "real", "int64_t", "void *", "enum colour"};
    for (size_t i = 0; i < COUNT_OF(scalars); i++)
        types[type_count++] =
            (struct type){scalars[i], {""}, 1, {i + 2 < COUNT_OF(scalars)}, false};
    add_struct("struct inner", 1 + roll(&dice, 3));
    add_struct("struct middle", 1 + roll(&dice, 3));
    add_struct("struct subject", 3 + roll(&dice, 8));

    printf("#define SCALARS(X)");
    for (size_t k = 0; k < types[type_count - 1].count; k++)
        printf(" X(%s)", types[type_count - 1].paths[k] + 1);
    printf("\n#define STATEMENTS");
    for (int k = 0; k < 40; k++) {
        printf(" \\\n    ");
        print_statement(&types[type_count - 1]);
    }
    putchar('\n');
    return finish_output(EXIT_DONE);
}
