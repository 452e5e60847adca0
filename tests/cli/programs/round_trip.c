/* Compiled with a header from random_struct and one emitted for it. Prints what offsetof says about
 * each scalar, and fails unless every scalar survives the way into the layout and back. */
#include <stdio.h>
#include <stdlib.h>

#include "emitted.h"

enum { N = 300, GUARD = 0x5A };

int main(void) {
    static struct subject before[N], after[N];
    static _Alignas(16) unsigned char memory[768 * SUBJECT_RECORD_BYTES + 1];
    for (size_t byte = 0; byte < sizeof before; byte++)
        ((unsigned char *)before)[byte] = (unsigned char)(byte * 2654435761U >> 13);
    memory[subject_bytes(N)] = GUARD;
    const subject_view view = subject_make_view(memory, N);
    subject_from_structs(view, before);
    subject_to_structs(view, after);

    int wrong =
        memory[subject_bytes(N)] != GUARD || subject_get_first(view, N - 1) != before[N - 1].first;
#define X(path)                                                                                    \
    printf("%s %zu %zu\n", #path, offsetof(struct subject, path), sizeof before->path);            \
    for (size_t i = 0; i < N; i++)                                                                 \
        wrong |=                                                                                   \
            memcmp((char *)&before[i] + offsetof(struct subject, path),                            \
                   (char *)&after[i] + offsetof(struct subject, path), sizeof before->path) != 0;
    SCALARS(X)
    printf("total: %zu bytes,\n", sizeof(struct subject));
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
